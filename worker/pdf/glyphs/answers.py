"""Asking PDFium about many characters at once, in a loop that never returns to Python."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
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
        answers: list[Any] = []
        for start in range(0, len(indexes), _AT_ONCE):
            answers += self._some(text, indexes[start : start + _AT_ONCE])
        return answers

    def _some(self, text: ctypes.c_void_p, indexes: Sequence[int]) -> Iterator[Any]:
        if not all(map(self._call, repeat(text), indexes, *self._places)):
            raise pdfium.unreadable()
        return self._answer.iter_unpack(self._view[: len(indexes) * self._answer.size])
