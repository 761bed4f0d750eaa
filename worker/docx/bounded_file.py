"""The input as a file for a library that believes the sizes and links that it finds there."""

import io

from ...protocol.errors import Error
from ..input import Bytes


class BoundedFile(io.RawIOBase):
    """Has an offset of its own, and raises `refusal` rather than give out more than `allowance` bytes."""

    def __init__(self, data: Bytes, allowance: float, refusal: Error) -> None:
        self.allowance = allowance
        self._data = data
        self._refusal = refusal
        self._offset = 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        offset += (0, self._offset, len(self._data))[whence]
        if offset < 0:
            raise OSError("seek before the start")
        self._offset = offset
        return offset

    def read(self, size: int = -1) -> bytes:
        start = min(self._offset, len(self._data))
        end = len(self._data) if size < 0 else min(start + size, len(self._data))
        self.allowance -= end - start
        if self.allowance < 0:
            raise self._refusal
        self._offset = end
        return self._data[start:end]
