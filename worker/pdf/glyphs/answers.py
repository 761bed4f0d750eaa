"""Asking PDFium about many characters at once, in a loop that never returns to Python."""

import ctypes
from collections.abc import Callable, Sequence
from itertools import repeat
from struct import Struct
from typing import Any

from .. import pdfium

_AT_ONCE = 128


class Answers:
    """A call that writes a few numbers for each index, and the room that it writes them into."""

    def __init__(self, call: Callable[..., Any], layout: str, offsets: Sequence[int] = (0,)) -> None:
        """`layout` is one answer's, as `struct` writes it. The call's pointers take `offsets` in it."""
        self._call = call
        self._answer = Struct(layout)
        room = (ctypes.c_double * (_AT_ONCE * self._answer.size // 8))()
        self._view = memoryview(room).cast("B")
        self._places = [
            [ctypes.byref(room, at) for at in range(offset, len(self._view), self._answer.size)]
            for offset in offsets
        ]

    def of(self, text: ctypes.c_void_p, indexes: Sequence[int]) -> list[Any]:
        return list(self._answer.iter_unpack(self.packed(text, indexes)))

    def packed(self, text: ctypes.c_void_p, indexes: Sequence[int]) -> bytes:
        if len(indexes) > _AT_ONCE:
            starts = range(0, len(indexes), _AT_ONCE)
            return b"".join([self.packed(text, indexes[start : start + _AT_ONCE]) for start in starts])
        if not all(map(self._call, repeat(text), indexes, *self._places)):
            raise pdfium.unreadable()
        return self._view[: len(indexes) * self._answer.size].tobytes()

    def one(self, packed: bytes, place: int) -> Any:
        return self._answer.unpack_from(packed, place * self._answer.size)
