"""The handle that the broker lends, as bytes.

Windows lets nobody save over a file that is mapped. So the file is mapped only to be searched, while it
is being opened or repaired, and whatever is kept reads through the handle.
"""

import mmap
import os
from functools import cached_property

from . import system


class Input:
    """Owns a read-only descriptor of a file that is not empty. It can be sliced like bytes."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self._size = os.fstat(descriptor).st_size

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, span: slice) -> bytes:
        start, stop, _ = span.indices(self._size)
        return system.read_at(self.descriptor, start, max(0, stop - start))

    @cached_property
    def mapped(self) -> mmap.mmap:
        """Keep no reference to it, so that `unmap` takes effect."""
        return mmap.mmap(self.descriptor, 0, access=mmap.ACCESS_READ)

    def unmap(self) -> None:
        vars(self).pop("mapped", None)

    def close(self) -> None:
        self.unmap()
        os.close(self.descriptor)


Bytes = Input | bytes
"""The file's bytes, or those that were made of it by repair or decryption."""
