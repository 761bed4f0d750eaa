"""Read-only descriptors, where Linux offers more than macOS."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress

from . import posix_files

assert sys.platform == "linux"

import fcntl


def reopen(descriptor: int) -> int | None:
    """The same file with an offset of its own, if the descriptor is read-only."""
    if posix_files.is_read_only(descriptor):
        with suppress(OSError):
            return os.open(f"/proc/self/fd/{descriptor}", os.O_RDONLY)
    return None


def private_copy(chunks: Iterable[bytes], *, in_memory: bool) -> int:
    """What the caller holds in memory stays off the disk, in a sealed file that nobody can change."""
    if not (in_memory and hasattr(os, "memfd_create")):
        return posix_files.private_copy(chunks, in_memory=False)
    with open(os.memfd_create("midashi", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING), "wb") as file:
        file.writelines(chunks)
        file.flush()
        seals = fcntl.F_SEAL_WRITE | fcntl.F_SEAL_GROW | fcntl.F_SEAL_SHRINK | fcntl.F_SEAL_SEAL
        fcntl.fcntl(file, fcntl.F_ADD_SEALS, seals)
        # Before Linux 6.7, a sealed file cannot be mapped shared through a writable descriptor.
        with suppress(OSError):
            return os.open(f"/proc/self/fd/{file.fileno()}", os.O_RDONLY)
        return os.dup(file.fileno())
