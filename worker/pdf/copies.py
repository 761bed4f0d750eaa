"""Objects of the file written out again, decrypted but not decoded, for the stage."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import pikepdf
from pikepdf import Stream

from .objects import integer

# What one page's fonts may come to. Past that, PDFium reads them from the file.
MOST_BYTES = 64 * 2**20
MOST_OBJECTS = 20_000
_LAST_NUMBER = 1_000_000  # PDFium has a limit of its own, a little higher

_REFERENCE = re.compile(rb"(?<!\d)(\d{1,9})\s+(\d{1,5})\s+R\b")

# An object's number and generation.
Id = tuple[int, int]


class Copy(NamedTuple):
    written: bytes
    refers_to: list[Id]


def copy_all(qpdf: pikepdf.Pdf, roots: Iterable[Id], earlier: dict[Id, Copy]) -> dict[Id, Copy] | None:
    """These objects and all that they refer to. None if one is missing, or if they are too much."""
    copies: dict[Id, Copy] = {}
    room = MOST_BYTES
    pending = list(roots)
    while pending:
        if (each := pending.pop()) in copies:
            continue
        if len(copies) == MOST_OBJECTS or not 0 < each[0] < _LAST_NUMBER:
            return None
        if (copy := earlier.get(each) or _copy(qpdf, each, room)) is None:
            return None
        copies[each] = copy
        room -= len(copy.written)
        pending += copy.refers_to
    return copies


def _copy(qpdf: pikepdf.Pdf, each: Id, room: int) -> Copy | None:
    with pikepdf.explicit_conversion():
        obj = qpdf.get_object(each)
    if obj is None:
        return None
    if not isinstance(obj, Stream):
        written = obj.unparse(True)
        return Copy(write_object(each, written), references(written))
    if (integer(obj, "/Length") or 0) > room:
        return None
    entries = obj.stream_dict.unparse(True)[2:-2]
    return Copy(write_object(each, write_stream(obj.read_raw_bytes(), entries)), references(entries))


def references(written: bytes) -> list[Id]:
    return [(int(number), int(generation)) for number, generation in _REFERENCE.findall(written)]


def write_object(each: Id, body: bytes) -> bytes:
    return b"%d %d obj\n%b\nendobj\n" % (*each, body)


def write_stream(data: bytes, entries: bytes = b"") -> bytes:
    return b"<<%b/Length %d>>\nstream\n%b\nendstream" % (entries, len(data), data)
