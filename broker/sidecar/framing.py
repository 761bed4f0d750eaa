"""`Content-Length` framing, as in the base protocol of language servers. No I/O."""

import re
from collections.abc import Iterator

from .rpc import Code, RpcError

# A real header has two short lines.
_HEADER_BYTES = 1024

# Header fields, and then the first line that is none. In a sound header that line is empty.
_HEADER = re.compile(rb"((?>[\w-]+:[^\n]*\n)*+)([^\n]*)\n")
_LENGTH = re.compile(rb"^content-length:[ \t]*(\d+)[ \t]*\r?$", re.IGNORECASE | re.MULTILINE)
# A JSON string holds no bare line break, so this is never found inside a well-formed body.
_NEXT_HEADER = re.compile(rb"content-length:[ \t\d]{1,40}\r?\n", re.IGNORECASE)
_NEXT_HEADER_BYTES = 64

_HOW_TO_FRAME = "Start each message with one `Content-Length: <bytes>` line and an empty line."


def frame(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


class Decoder:
    """Turns bytes into message bodies.

    A bad or oversized frame gives one fault. Its length cannot be trusted, so the bytes that follow are
    dropped as they come, up to the next `Content-Length`.
    """

    def __init__(self, message_bytes: int) -> None:
        self._message_bytes = message_bytes
        self._buffer = bytearray()
        self._lost = False

    def feed(self, data: bytes) -> Iterator[bytes | RpcError]:
        self._buffer += data
        while self._seek_header():
            try:
                body = self._take_body()
            except RpcError as fault:
                self._lost = True
                del self._buffer[0]
                yield fault
            else:
                if body is None:
                    return
                yield body

    def _seek_header(self) -> bool:
        """Move to where a header should start, and say whether we are there."""
        if not self._lost:
            while self._buffer.startswith((b"\r", b"\n")):  # as `echo` leaves after a body
                del self._buffer[0]
        elif found := _NEXT_HEADER.search(self._buffer):
            del self._buffer[: found.start()]
            self._lost = False
        else:
            del self._buffer[:-_NEXT_HEADER_BYTES]
        return not self._lost

    def _take_body(self) -> bytes | None:
        header = _HEADER.match(bytes(self._buffer[:_HEADER_BYTES]))
        if header is None:
            if len(self._buffer) < _HEADER_BYTES:
                return None
            raise RpcError(Code.PARSE_ERROR, _HOW_TO_FRAME)
        end = header.end() + self._length(header)
        if len(self._buffer) < end:
            return None
        body = bytes(self._buffer[header.end() : end])
        del self._buffer[:end]
        return body

    def _length(self, header: re.Match[bytes]) -> int:
        lengths = _LENGTH.findall(header[1])
        if len(lengths) != 1 or header[2] not in (b"", b"\r"):
            raise RpcError(Code.PARSE_ERROR, _HOW_TO_FRAME)
        if (length := int(lengths[0])) > self._message_bytes:
            raise RpcError(
                Code.INVALID_REQUEST,
                f"A message may have {self._message_bytes} bytes at most. Open a larger file by its path.",
            )
        return length
