"""Damage to the end of a file and to its cross-reference table, of the kinds that qpdf does not notice.

Each would pass for a sound file with less in it: an earlier revision, or null in place of an object.
"""

import re
from collections.abc import Set
from difflib import get_close_matches

import pikepdf

from ....protocol.patterns import compile_lazily
from ..objects import integer
from ..writing import Id
from . import body
from .body import Data

_START_OF_TABLE = re.compile(rb"startxref\s{0,64}(\d{0,12})")
# After the last `startxref` and its number: an object or a table, or the first few bytes of one.
_FIRST_FEW = rb"(?:[1-9]\d{0,6}(?: \d{0,5} ?o?b?)?|x|xr|xre)\Z"
_ANOTHER_REVISION = re.compile(
    rb"(?>[\s\0]++|%%%%EOF|%%[^\r\n]*+)*+(?:%b|xref|%b)" % (body.HEADER, _FIRST_FEW)
)
_LISTED_HEADER = compile_lazily(rb"(?>[\s\0]++|%[^\r\n]*+){0,9}+" + body.HEADER)
# An entry that is marked free, but whose generation was never raised.
_FREED = compile_lazily(rb" 00000 f(?<=(\d{10}) 00000 f)")
_OPTIONAL_KEYS = {"/Info", "/Prev", "/XRefStm", "/Encrypt"}
_USUAL_KEYS = {
    *_OPTIONAL_KEYS,
    *["/Size", "/Root", "/ID", "/Type", "/W", "/Index", "/Length", "/Filter", "/DecodeParms"],
}
# With the length of the first revision, in whose last few bytes its `startxref` stands.
_LINEARIZED = re.compile(rb"<<(?=[^>]*/Linearized)[^>]*?/L\s+(\d{1,12})")
_FRONT_BYTES, _ENDING_BYTES = 4096, 64
_DICTIONARY_BYTES = 200
_IN_THE_FILE, _IN_A_STREAM = 1, 2


def header_offset(data: Data) -> int:
    """A table's offsets count from the header, whatever stands before it."""
    return max(0, data.find(b"%PDF-", 0, _FRONT_BYTES))


def declared_table(data: Data) -> int | None:
    """The offset that the last `startxref` gives."""
    found = _last_startxref(data)
    return int(found[1]) if found and found[1] else None


def is_cut_short(data: Data) -> bool:
    """Whether the last revision lacks its `startxref`."""
    found = _last_startxref(data)
    return not found or data.find(b"endobj", found.end()) >= 0 or begins_a_revision(data, found.end())


def begins_a_revision(data: Data, start: int) -> bool:
    return _ANOTHER_REVISION.match(data, start) is not None


def skips_a_revision(data: Data) -> bool:
    """Whether `startxref` leads to a table that is not the latest. A linearized file's is at its front."""
    found, table = _last_startxref(data), declared_table(data)
    if not found or table is None:
        return False
    if table < _FRONT_BYTES and (linearized := _LINEARIZED.search(data, 0, _FRONT_BYTES)):
        table = max(int(linearized[1]) - _ENDING_BYTES, table)
    return data.find(b"startxref", header_offset(data) + table, found.start()) >= 0


def _has_misspelt_key(qpdf: pikepdf.Pdf) -> bool:
    """Whether the trailer has lost a key that it can do without, to one that is nearly the same."""
    keys = set(qpdf.trailer.keys())
    return any(get_close_matches(key, _OPTIONAL_KEYS - keys, cutoff=0.75) for key in keys - _USUAL_KEYS)


def may_hide_objects(qpdf: pikepdf.Pdf, data: Data) -> bool:
    """Whether a damaged entry could be passing for a deleted object, which qpdf reads as null in silence.

    Not so where all the entries of one written table are new and in use. A compressed table does not survive
    damage to a single entry.
    """
    if _has_misspelt_key(qpdf):
        return True
    if qpdf.trailer.get("/Type") == pikepdf.Name.XRef:
        return False
    if "/Prev" in qpdf.trailer:
        return True
    table = data[header_offset(data) + (declared_table(data) or 0) :]
    return table.count(b" 00000 n") + 1 != integer(qpdf.trailer, "/Size")


def has_sound_table(qpdf: pikepdf.Pdf, data: Data, most_bytes: int) -> bool:
    """Whether each entry leads to its object, and in a file of `most_bytes`, each object has its entry."""
    if _has_misspelt_key(qpdf):
        return False
    origin, table = header_offset(data), qpdf.get_xref_table()
    offsets = {each: entry.offset or 0 for each, entry in table.items() if entry.type == _IN_THE_FILE}
    packed = [(e.obj_stream_number, e.obj_stream_index) for e in table.values() if e.type == _IN_A_STREAM]
    if len(set(packed)) < len(packed) or any((stream, 0) not in offsets for stream in dict(packed)):
        return False
    unplaced = {each for each, offset in offsets.items() if not _stands_at(data, origin + offset, *each)}
    # Producers list numbers that they do not use at offset 0, or at the offset of another object.
    if unplaced and not {offsets.pop(each) for each in unplaced} <= {0, *offsets.values()}:
        return False
    size = max(integer(qpdf.trailer, "/Size") or 0, max(table, default=(0, 0))[0] + 1)
    if len(data) > most_bytes or not (unplaced or len(table) + 1 < size):
        return True
    if _omits_an_object_stream(qpdf, data, offsets, table.keys(), used={stream for stream, _ in packed}):
        return False
    return not _omits_an_object(data, table.keys(), unplaced, is_revised="/Prev" in qpdf.trailer)


def _stands_at(data: Data, offset: int, number: int, generation: int) -> bool:
    usual = b"%d %d obj" % (number, generation)
    if data[offset : offset + len(usual)] == usual:
        return True
    found = _LISTED_HEADER.match(data, offset) if header_offset(data) < offset < len(data) else None
    return found is not None and (int(found[1]), int(found[2])) == (number, generation)


def _omits_an_object_stream(
    qpdf: pikepdf.Pdf, data: Data, offsets: dict[Id, int], listed: Set[Id], used: Set[int | None]
) -> bool:
    """Whether the table lists an object stream, but not one of the objects in it."""
    origin = header_offset(data)
    for each, offset in offsets.items():
        start = origin + offset
        if (
            each[0] not in used
            and b"/ObjStm" in data[start : start + _DICTIONARY_BYTES].partition(b"stream")[0]
        ):
            numbers, _ = body.unpack(qpdf, each)
            if numbers and listed.isdisjoint((number, 0) for number in numbers):
                return True
    return False


def _omits_an_object(data: Data, listed: Set[Id], unplaced: Set[Id], is_revised: bool) -> bool:
    """An object that a later revision has deleted is rightly left out."""
    origin, numbers = header_offset(data), {number for number, _ in listed}
    latest_revision = data.rfind(b"startxref", 0, data.rfind(b"startxref", 0)) if is_revised else 0
    deleted = set()
    for written in body.objects(data, origin):
        if written.has_type(b"/XRef"):
            continue
        if (written.number, written.generation) in unplaced:
            return True
        if written.number not in numbers:
            if written.start > latest_revision:
                return True
            deleted.add(written.start - origin)
    return bool(deleted) and not deleted.isdisjoint(map(int, _FREED.findall(data)))


def _last_startxref(data: Data) -> re.Match[bytes] | None:
    at = data.rfind(b"startxref", 0)
    return _START_OF_TABLE.match(data, at) if at >= 0 else None
