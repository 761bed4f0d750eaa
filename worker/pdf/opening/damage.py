"""Damage to the end of a file and to its cross-reference table, of the kinds that qpdf does not notice.

Each would pass for a sound file with less in it: an earlier revision, or null in place of an object.
"""

import re
from collections.abc import Set

import pikepdf

from ..copies import Id
from ..objects import integer
from . import body
from .body import Data

_START_OF_TABLE = re.compile(rb"startxref\s{0,64}(\d{0,12})")
# After the last `startxref` and its number: an object or a table, or the first few bytes of one.
_ANOTHER_REVISION = re.compile(
    rb"(?>[\s\0]++|%%%%EOF|%%[^\r\n]*+)*+(?:%b|xref|(?:\d[\d\s]{0,20}(?:ob?)?|x|xr|xre)\Z)" % body.HEADER
)
_LISTED_HEADER = re.compile(rb"(?>[\s\0]++|%[^\r\n]*+){0,9}+" + body.HEADER)
# An entry that is marked free, but whose generation was never raised.
_FREED = re.compile(rb" 00000 f(?<=(\d{10}) 00000 f)")
_FRONT_BYTES = 4096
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
    if not found or table is None or (table < _FRONT_BYTES and b"/Linearized" in data[:_FRONT_BYTES]):
        return False
    return data.find(b"startxref", header_offset(data) + table, found.start()) >= 0


def has_sound_table(qpdf: pikepdf.Pdf, data: Data, most_bytes: int) -> bool:
    """Whether each entry leads to its object, and in a file of `most_bytes`, each object has its entry."""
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
    return not _omits_an_object(data, table.keys(), unplaced, is_revised="/Prev" in qpdf.trailer)


def _stands_at(data: Data, offset: int, number: int, generation: int) -> bool:
    usual = b"%d %d obj" % (number, generation)
    if data[offset : offset + len(usual)] == usual:
        return True
    found = _LISTED_HEADER.match(data, offset) if header_offset(data) < offset < len(data) else None
    return found is not None and (int(found[1]), int(found[2])) == (number, generation)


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
