"""Objects of the file written out again, decrypted but not decoded, for the stage."""

from collections.abc import Iterable

import pikepdf
from msgspec import Struct
from pikepdf import Stream

from ..objects import integer, is_form
from ..writing import Id, references, write_object, write_stream

# What one page's fonts may come to. Past that, PDFium reads them from the file.
MOST_BYTES = 64 * 2**20
MOST_OBJECTS = 20_000
_LAST_NUMBER = 1_000_000  # PDFium has a limit of its own, a little higher
# Resources often list every Form of the document. Those that a glyph draws are smaller than this.
_SMALL_FORM_BYTES = 4096
_ONE_PIXEL = b"/Subtype/Image/Width 1/Height 1/BitsPerComponent 8/ColorSpace/DeviceGray"


class Copy(Struct, frozen=True):
    written: bytes
    refers_to: list[Id]


def copy_all(
    qpdf: pikepdf.Pdf, roots: Iterable[Id], earlier: dict[Id, Copy], without_pictures: bool
) -> dict[Id, Copy] | None:
    """These objects and all that they refer to. None if one is missing, or if they are too much."""
    copies: dict[Id, Copy] = {}
    room = MOST_BYTES
    pending = list(roots)
    while pending:
        if (each := pending.pop()) in copies:
            continue
        if len(copies) == MOST_OBJECTS or not 0 < each[0] < _LAST_NUMBER:
            return None
        if (copy := earlier.get(each) or _copy(qpdf, each, room, without_pictures)) is None:
            return None
        copies[each] = copy
        room -= len(copy.written)
        pending += copy.refers_to
    return copies


def _copy(qpdf: pikepdf.Pdf, each: Id, room: int, without_pictures: bool) -> Copy | None:
    with pikepdf.explicit_conversion():
        obj = qpdf.get_object(each)
    if obj is None:
        return None
    if not isinstance(obj, Stream):
        written = obj.unparse(True)
        return Copy(write_object(each, written), references(written))
    length = integer(obj, "/Length") or 0
    if without_pictures and obj.get("/Subtype") == pikepdf.Name.Image:
        return Copy(write_object(each, write_stream(b"0", _ONE_PIXEL)), [])
    if without_pictures and is_form(obj) and length > _SMALL_FORM_BYTES:
        return with_content(obj, b"")
    if length > room:
        return None
    entries = obj.stream_dict.unparse(True)[2:-2]
    return Copy(write_object(each, write_stream(obj.read_raw_bytes(), entries)), references(entries))


def with_content(form: pikepdf.Object, content: bytes) -> Copy:
    kept = ((key, form.get(key)) for key in ("/Subtype", "/BBox", "/Matrix", *["/Resources"] * bool(content)))
    entries = b"".join(
        b"%b %b" % (key.encode(), value.unparse()) for key, value in kept if isinstance(value, pikepdf.Object)
    )
    return Copy(write_object(form.objgen, write_stream(content, entries)), references(entries))
