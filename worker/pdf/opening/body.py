"""The objects of a file, found by reading it from front to back without its table (ISO 32000-2, 7.5.3)."""

import mmap
from collections.abc import Iterator
from contextlib import suppress

import pikepdf
from msgspec import Struct

from ....protocol.patterns import compile_lazily
from ..objects import integer
from ..streams import QPDF_ERRORS
from ..writing import Id

Data = bytes | mmap.mmap

# As in "12 0 obj".
HEADER = rb"(\d{1,10})[\s\0]{1,64}(\d{1,5})[\s\0]{0,64}obj"
_HEADER = compile_lazily(rb"(?<!\d)" + HEADER)
# An object that lacks `endobj` ends where a line begins the next.
_END_OF_VALUE = compile_lazily(rb"(?P<stream>stream)(?<![A-Za-z/]stream)(?=\s)|endobj|[\r\n](?=%b)" % HEADER)
_DIRECT_LENGTH = compile_lazily(rb"/Length\s+(\d{1,12}+)(?!\s+\d+\s+R)")
_TYPE = compile_lazily(rb"/Type\s*(/\w+)")
_END_OF_STREAM = compile_lazily(rb"\s{0,64}endstream(?:\s{0,64}endobj)?")
_EMBEDDED_PDF = compile_lazily(rb"\s{1,2}%PDF-")
_END_OF_EMBEDDED_PDF = compile_lazily(rb"%%EOF\s{0,64}(?=endstream)")


class Written(Struct, frozen=True):
    """An object as it stands in the file."""

    number: int
    generation: int
    start: int
    end: int
    value: bytes
    """Of a stream, the dictionary."""

    def has_type(self, name: bytes) -> bool:
        return name in self.value and name in _TYPE.findall(self.value)


def objects(data: Data, start: int) -> Iterator[Written]:
    """Up to the first that has no end. What only looks like an object within a stream is passed over."""
    while (header := _HEADER.search(data, start)) and (stop := _END_OF_VALUE.search(data, header.end())):
        value = data[header.end() : stop.start()]
        end = _stream_end(data, stop.end(), value) if stop["stream"] else stop.end()
        if end is None:
            return
        yield Written(int(header[1]), int(header[2]), header.start(), end, value)
        start = end


def unpack(qpdf: pikepdf.Pdf, each: Id) -> tuple[list[int] | None, bytes]:
    """The numbers of the objects in an object stream (7.5.7), or None if it is damaged, and its content."""
    with suppress(*QPDF_ERRORS, ValueError):
        if isinstance(stream := qpdf.get_object(each), pikepdf.Stream):
            content, count = stream.read_bytes(), integer(stream, "/N") or 0
            numbers = list(map(int, content[: integer(stream, "/First")].split()[: 2 * count : 2]))
            return numbers if len(numbers) == count else None, content
    return None, b""


def _stream_end(data: Data, start: int, dictionary: bytes) -> int | None:
    if length := _DIRECT_LENGTH.search(dictionary):
        line_end = 2 if data[start : start + 2] == b"\r\n" else 1
        if end := _END_OF_STREAM.match(data, start + line_end + int(length[1])):
            return end.end()
    if _EMBEDDED_PDF.match(data, start) and (inner := _END_OF_EMBEDDED_PDF.search(data, start)):
        start = inner.end()
    keyword = data.find(b"endstream", start)
    end = _END_OF_STREAM.match(data, keyword) if keyword >= 0 else None
    return end.end() if end else None
