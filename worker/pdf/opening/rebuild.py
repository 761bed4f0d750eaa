"""A new cross-reference table for a damaged file (ISO 32000-2, 7.5.8), appended to a copy in memory.

qpdf and PDFium can each rebuild a table, but not always with the same objects, and neither says what it
lost. qpdf also repairs the page tree as it goes. With our table both read the same file.
"""

import re
import struct
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

import pikepdf

from ....protocol.patterns import compile_lazily
from ..writing import references, write_object, write_stream
from . import body, damage
from .body import Data, Written

_REFERENCE = rb"\d{1,10}\s+\d{1,5}\s+R"
_STRING = rb"<[^<>]*+>|\((?>[^()\\]++|\\.|\((?>[^()\\]++|\\.)*+\))*+\)"
_DICTIONARY = rb"<<(?>[^<>(]++|%b|%%b)*+>>" % _STRING
_NESTED_DICTIONARY = _DICTIONARY % (_DICTIONARY % (_DICTIONARY % b"(?!)"))
_TRAILER = compile_lazily(rb"trailer\s*(%b)" % _NESTED_DICTIONARY, re.DOTALL)
_TRAILER_ENTRY = compile_lazily(
    rb"/(Root|Info|Encrypt|ID)\s*(%b|%b|\[(?>\s++|%b)*+\])" % (_REFERENCE, _NESTED_DICTIONARY, _STRING),
    re.DOTALL,
)
_PASSWORD_HANDLER = re.compile(rb"/Filter\s*/Standard\b")
_EMPTY_CATALOG = b"<</Type/Catalog/Pages<</Type/Pages/Kids[]/Count 0>>>>"
_LAST_NUMBER = 4_000_000  # PDFium has a limit of its own, a little higher
_ROW = struct.Struct(">BII")


class Unrecoverable(Exception):
    """The catalog is gone, or what is needed to decrypt the file."""


class Rebuilt(NamedTuple):
    data: bytes
    is_lossy: bool


class _TableEntry(NamedTuple):
    """A row of a cross-reference stream: 1, offset and generation, or 2, object stream and index."""

    kind: int
    place: int
    detail: int


def with_own_table(data: Data) -> Iterator[bytes]:
    """The file with a new ending for each place where its own table may stand, whole but not found."""
    origin = damage.header_offset(data)
    if damage.is_cut_short(data):
        return
    last = max(data.rfind(b"\nxref", 0), data.rfind(b"\rxref", 0)) + 1 - origin
    for table in dict.fromkeys((damage.declared_table(data), last)):
        if table is not None and table > 0:
            candidate = data[origin : data.rfind(b"startxref", 0)] + _ending(table)
            if not damage.skips_a_revision(candidate):
                yield candidate


def rebuild(data: Data, parse: Callable[[bytes], pikepdf.Pdf]) -> Rebuilt:
    """`parse` opens a file with the password, which object streams may need."""
    return _Rebuilder(data[damage.header_offset(data) :]).finish(parse)


class _Rebuilder:
    """Of two objects with one number, the later in the file counts."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._written = list(body.objects(data, 0))
        self._entries: dict[int, _TableEntry] = {}
        self._trailer: dict[bytes, bytes] = {}
        self._referred_to: set[int] = set()
        self._is_lossy = False

    def finish(self, parse: Callable[[bytes], pikepdf.Pdf]) -> Rebuilt:
        self._read_trailers()
        members = self._read_object_streams(parse)
        self._list(members)
        if b"Root" not in self._trailer:
            self._is_lossy = True
            self._trailer[b"Root"] = self._find_catalog(parse)
        self._note_references(b" ".join(self._trailer.values()))
        # A parser would read an object that is gone as null, without a word.
        is_lossy = self._is_lossy or not self._referred_to - {0} <= self._entries.keys()
        return Rebuilt(self._with_table(self._trailer), is_lossy or self._has_lost_the_title())

    def _has_lost_the_title(self) -> bool:
        """Whether no trailer names the information dictionary, though an unused object may be it."""
        if b"Info" in self._trailer:
            return False
        titled = {written.number for written in self._written if b"/Title" in written.value}
        packed = {number for number, entry in self._entries.items() if entry.kind == 2}
        return not titled | packed <= self._referred_to

    def _read_trailers(self) -> None:
        end, is_closed = 0, False
        for written in self._written:
            self._read_gap(self._data[end : written.start])
            if is_closed := written.has_type(b"/XRef"):
                self._trailer.update(_TRAILER_ENTRY.findall(written.value))
            else:
                self._note_references(written.value)
            end = written.end
        self._is_lossy |= not _ends_whole(self._data, end, is_closed)
        self._read_gap(self._data[end:])
        if b"Encrypt" not in self._trailer and any(_PASSWORD_HANDLER.search(w.value) for w in self._written):
            raise Unrecoverable

    def _read_gap(self, gap: bytes) -> None:
        """Tables and trailers stand between objects. An `endobj` there is what is left of an object."""
        self._is_lossy |= b"endobj" in gap
        trailers = _TRAILER.findall(gap)
        self._is_lossy |= len(trailers) < gap.count(b"trailer")
        for trailer in trailers:
            self._trailer.update(_TRAILER_ENTRY.findall(trailer))

    def _note_references(self, written: bytes) -> None:
        self._referred_to.update(number for number, _ in references(written))

    def _list(self, members: dict[int, list[int]]) -> None:
        """`members` has the numbers of the objects in each object stream, by the stream's offset."""
        self._entries = {}
        for written in self._written:
            self._entries[written.number] = _TableEntry(1, written.start, written.generation)
            for index, number in enumerate(members.get(written.start, ())):
                self._entries[number] = _TableEntry(2, written.number, index)

    def _read_object_streams(self, parse: Callable[[bytes], pikepdf.Pdf]) -> dict[int, list[int]]:
        latest = {written.number: written for written in self._written}
        streams = [written for written in latest.values() if written.has_type(b"/ObjStm")]
        if not streams:
            return {}
        self._list({})
        with self._parse_without_catalog(parse) as qpdf:
            return {written.start: self._members(qpdf, written) for written in streams}

    def _members(self, qpdf: pikepdf.Pdf, written: Written) -> list[int]:
        numbers, content = body.unpack(qpdf, (written.number, written.generation))
        self._note_references(content)
        self._is_lossy |= numbers is None
        return numbers or []

    def _find_catalog(self, parse: Callable[[bytes], pikepdf.Pdf]) -> bytes:
        with self._parse_without_catalog(parse) as qpdf:
            for number, (kind, _, detail) in reversed(self._entries.items()):
                generation = detail if kind == 1 else 0
                found = qpdf.get_object(number, generation) if 0 < number < _LAST_NUMBER else None
                if isinstance(found, pikepdf.Dictionary) and found.get("/Type") == pikepdf.Name.Catalog:
                    return b"%d %d R" % (number, generation)
        raise Unrecoverable

    def _parse_without_catalog(self, parse: Callable[[bytes], pikepdf.Pdf]) -> pikepdf.Pdf:
        return parse(self._with_table(self._trailer | {b"Root": _EMPTY_CATALOG}))

    def _with_table(self, trailer: dict[bytes, bytes]) -> bytes:
        entries = {number: entry for number, entry in self._entries.items() if 0 < number < _LAST_NUMBER}
        own, offset = max(entries, default=0) + 1, len(self._data) + 1
        entries[own] = _TableEntry(1, offset, 0)
        numbers = sorted(entries)
        rows = b"".join(_ROW.pack(*entries[number]) for number in numbers)
        dictionary = b"/Type/XRef/W[1 4 4]/Size %d/Index[%b]" % (own + 1, _runs(numbers))
        dictionary += b"".join(b"/%b %b" % entry for entry in trailer.items())
        table = write_object((own, 0), write_stream(rows, dictionary))
        return b"".join((self._data, b"\n", table, _ending(offset)))


def _ends_whole(data: bytes, last_object_end: int, is_table: bool) -> bool:
    """A revision is whole once its trailer is written, even without the `startxref` after it."""
    if not damage.is_cut_short(data):
        return is_table or _TRAILER.search(data, last_object_end) is not None
    if data.find(b"startxref", last_object_end) >= 0:
        return False
    if is_table:
        return not damage.begins_a_revision(data, last_object_end)
    return _TRAILER.search(data, last_object_end) is not None


def _runs(numbers: list[int]) -> bytes:
    """The first number and the length of each run of consecutive numbers."""
    runs = (list(run) for _, run in groupby(enumerate(numbers), key=lambda each: each[1] - each[0]))
    return b" ".join(b"%d %d" % (run[0][1], len(run)) for run in runs)


def _ending(table: int) -> bytes:
    return b"\nstartxref\n%d\n%%%%EOF\n" % table
