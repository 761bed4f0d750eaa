"""Messages as length-capped msgpack frames.

A frame is a 4-byte big-endian header and a body. The header's low 31 bits are the body's length, and its top
bit says that the message goes on in the next frame. The two sides take turns, one message each.
A worker acknowledges each command with one byte, so that the broker knows whether a dead worker had read it.
"""

import itertools
import struct
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import msgpack
import msgspec

Message = TypeVar("Message")

HEADER = struct.Struct(">I")
MORE = 1 << 31
LONGEST_FRAME = MORE - 1
RECEIPT = b"\x06"

# A byte of msgpack can cost the host sixty once decoded. So only a few long strings may make a message
# longer than a frame, never many small values.
_LONG_MESSAGE_CONTAINERS = 32
_LONG_MESSAGE_ENTRIES = 32


class ProtocolError(Exception):
    """The other side broke the protocol. The text says how, and quotes nothing that was sent."""


class MessageTooLongError(ProtocolError):
    """The frames of one message add up to more than its receiver allows."""


def encode(message: object, frame_bytes: int) -> Iterator[bytes]:
    plain = msgspec.to_builtins(message, builtin_types=(bytes,))
    body = memoryview(msgpack.packb(plain, unicode_errors="replace"))
    for start in range(0, len(body), frame_bytes):
        piece = body[start : start + frame_bytes]
        yield HEADER.pack(len(piece) | (MORE if start + frame_bytes < len(body) else 0)) + piece


def decode(
    receive: Callable[[], bytes], kind: type[Message], frame_bytes: int, message_bytes: int
) -> Message:
    """Read one message. `receive` gives the next bytes, or none at the end, which is an `EOFError`."""
    body = _read_frames(receive, frame_bytes, max(frame_bytes, message_bytes))
    bounds = _long_message_bounds() if len(body) > frame_bytes else {}
    try:
        plain = msgpack.unpackb(body, use_list=False, ext_hook=_refuse_extension, **bounds)
    except (ValueError, OverflowError):
        raise ProtocolError("a message that is not valid msgpack") from None
    message: Message = convert(plain, kind)
    return message


def convert(plain: object, kind: Any) -> Any:
    """Decoded msgpack as a value of this type."""
    try:
        return msgspec.convert(plain, kind, builtin_types=(bytes,))
    except (ValueError, OverflowError, msgspec.ValidationError):
        raise ProtocolError("a field of the wrong type or out of range") from None


def _read_frames(receive: Callable[[], bytes], frame_bytes: int, message_bytes: int) -> bytearray:
    unread, body = bytearray(), bytearray()

    def take(count: int) -> bytearray:
        while len(unread) < count:
            if not (data := receive()):
                raise EOFError
            unread.extend(data)
        taken = unread[:count]
        del unread[:count]
        return taken

    more = True
    while more:
        more, length = divmod(HEADER.unpack(take(HEADER.size))[0], MORE)
        if not 0 < length <= frame_bytes:
            raise ProtocolError(f"a frame of {length} bytes, where 1 to {frame_bytes} are allowed")
        if len(body) + length > message_bytes:
            raise MessageTooLongError(f"a message of more than {message_bytes} bytes")
        body += take(length)
    if unread:
        raise ProtocolError("bytes after the end of a message")
    return body


def _long_message_bounds() -> dict[str, Any]:
    containers = itertools.count(1)

    def count(container: object) -> object:
        if next(containers) > _LONG_MESSAGE_CONTAINERS:
            raise ProtocolError("more values than one frame can hold")
        return container

    entries = _LONG_MESSAGE_ENTRIES
    return {"list_hook": count, "object_hook": count, "max_array_len": entries, "max_map_len": entries}


def _refuse_extension(code: int, data: bytes) -> None:
    raise ProtocolError("a msgpack extension")
