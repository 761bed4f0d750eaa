"""The handle that the broker lends, as memory."""

import mmap
import os


class Mapping(mmap.mmap):
    """A read-only file with an offset of its own. The handle's offset is the host's, and stays put."""

    def seekable(self) -> bool:  # type: ignore[override, unused-ignore]
        return True


class Input:
    """Owns a read-only descriptor of a file that is not empty."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.data = Mapping(descriptor, 0, access=mmap.ACCESS_READ)

    def close(self) -> None:
        self.data.close()
        os.close(self.descriptor)
