"""Decoding a stream, stopped at its limit while it inflates."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import pikepdf
from pikepdf import Array, Dictionary, Name, Object, Stream, StreamDecodeLevel
from pikepdf.settings import set_qpdf_limits

from ...protocol.limits import PdfLimits
from . import lzw
from .diagnostics import UNFINISHED_FLATE, Diagnostics
from .limitation import Limitation, Quota
from .objects import Ref, integer, ref_of

# What qpdf raises for a file's faults. Its C++ exceptions arrive as the built-in ones.
QPDF_ERRORS = (pikepdf.PdfError, pikepdf.DataDecodingError, RuntimeError)

_LZW = (Name.LZWDecode, Name.LZW)
_FLATE = Name.FlateDecode
_FLATE_RATIO = 1032  # the most that deflate can expand
_FLATE_HEADER_BYTES = 2
# An empty stored block, as a flush writes it, and an empty block that is marked as the last (RFC 1951).
_FLUSH, _LAST_BLOCK = b"\0\0\xff\xff", b"\x03\0"


class Streams:
    """The streams of one document."""

    def __init__(self, limits: PdfLimits, diagnostics: Diagnostics) -> None:
        self._size = Quota(limits, "stream_bytes")
        self._diagnostics = diagnostics
        # Decoding a bad stream again would use up the warnings again.
        self._failed: dict[Ref, Limitation] = {}

    def stored_size(self, stream: Object) -> int:
        self._diagnostics.check()
        # Repair finds a stream's end by itself, so `Length` may be anything.
        if self._diagnostics.recovered:
            return len(stream.read_raw_bytes())
        return max(0, integer(stream, "/Length") or 0)

    def decode(self, stream: Object, room: Quota | None = None) -> bytes:
        """`room` is a quota that the stream must also fit into. The caller charges it."""
        if room and room.limit - room.used < self._size.limit:
            return self.decode_within(stream, room.limit - room.used, room.passed())
        ref = ref_of(stream)
        if ref not in self._failed:
            try:
                return self.decode_within(stream, self._size.limit, self._size.passed())
            except Limitation as limitation:
                self._failed[ref] = limitation
        raise self._failed[ref].with_traceback(None)

    def decode_within(self, stream: Object, most_bytes: int, too_large: Limitation) -> bytes:
        if not (stored := self.stored_size(stream)) and not stream.read_raw_bytes():
            return b""  # which no filter would accept
        try:
            data = (
                stream.read_bytes() if _cannot_pass(stream, stored, most_bytes) else _read(stream, most_bytes)
            )
        except QPDF_ERRORS as error:
            self._diagnostics.check()
            raise too_large if "memory limit" in str(error) else self._undecodable() from None
        if data is None or len(data) > most_bytes:
            raise too_large
        # For a stream that is cut short, qpdf gives the first part and a warning.
        if warnings := self._diagnostics.check():
            if not (self._diagnostics.may_repair and _is_only_unfinished(stream, warnings)):
                raise self._undecodable()
            self._diagnostics.note_repair()
        return data

    def _undecodable(self) -> Limitation:
        message = "The page's content does not decode whole: the file is damaged."
        return Limitation("content_undecodable", f"{message} {self._diagnostics.advice}")


def _cannot_pass(stream: Object, stored_bytes: int, most_bytes: int) -> bool:
    """True of most streams, and changing qpdf's bounds would take longer than decoding one."""
    plain_flate = stream.get("/Filter") == _FLATE and "/DecodeParms" not in stream
    return plain_flate and stored_bytes * _FLATE_RATIO <= most_bytes


def _read(stream: Object, most_bytes: int) -> bytes | None:
    """None where LZW data would expand past the bound. For any other filter qpdf raises."""
    with _filters_stop_at(max(most_bytes, 1)):  # to qpdf, 0 is no bound
        for codes, parameters in _inputs_of(_LZW, stream):
            early = (
                0 if isinstance(parameters, Dictionary) and integer(parameters, "/EarlyChange") == 0 else 1
            )
            if lzw.expands_past(codes, most_bytes, early):
                return None
        return stream.read_bytes(StreamDecodeLevel.specialized)


def _is_only_unfinished(stream: Object, warnings: list[str]) -> bool:
    """Whether a producer left out only the end of its Flate data: the last, empty block, or the checksum."""
    if not all(UNFINISHED_FLATE in warning for warning in warnings):
        return False
    return all(_ends_between_blocks(data) for data, _ in _inputs_of((_FLATE, Name.Fl), stream))


def _ends_between_blocks(flate: bytes) -> bool:
    """The line end before `endstream` may have been taken for data."""
    for data in dict.fromkeys((flate, flate.rstrip(b"\r\n"))):
        inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        with suppress(zlib.error):
            inflater.decompress(data[_FLATE_HEADER_BYTES:])
            if inflater.eof or (
                data.endswith(_FLUSH) and not inflater.decompress(_LAST_BLOCK) and inflater.eof
            ):
                return True
    return False


def _inputs_of(names: tuple[Name, ...], stream: Object) -> Iterator[tuple[bytes, Object | None]]:
    """What each of the stream's filters with one of these names is given, and its parameters."""
    filters, parameters = _as_list(stream.get("/Filter")), _as_list(stream.get("/DecodeParms"))
    for place, name in enumerate(filters):
        if name in names:
            data = _apply(stream.read_raw_bytes(), filters[:place], parameters[:place])
            yield data, parameters[place] if place < len(parameters) else None


def _apply(data: bytes, filters: list[Object], parameters: list[Object]) -> bytes:
    if not filters:
        return data
    with pikepdf.new() as scratch:
        stream = Stream(scratch, data)
        stream.Filter = Object.parse(b"[%b]" % b" ".join(name.unparse(True) for name in filters))
        if parameters:
            written = (each.unparse(True) if isinstance(each, Dictionary) else b"null" for each in parameters)
            stream.DecodeParms = Object.parse(b"[%b]" % b" ".join(written))
        return stream.read_bytes(StreamDecodeLevel.specialized)


def _as_list(value: Object | None) -> list[Object]:
    return [] if value is None else list(value) if isinstance(value, Array) else [value]


def stop_filters_at(size: int) -> dict[str, int]:
    """Bound every filter that qpdf can bound, for the whole process. Returns the earlier bounds."""
    size = min(size, 2**32 - 1)
    return set_qpdf_limits(
        flate_max_memory=size, run_length_max_memory=size, png_max_memory=size, tiff_max_memory=size
    )


@contextmanager
def _filters_stop_at(size: int) -> Iterator[None]:
    earlier = stop_filters_at(size)
    try:
        yield
    finally:
        stop_filters_at(earlier["flate_max_memory"])
