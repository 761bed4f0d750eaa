"""Processes and descriptors on Linux."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress

from . import posix

assert sys.platform == "linux"

import fcntl

_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")


class Child(posix.PosixChild):
    _statm: int | None = None

    def contain(self, pid: int, memory_bytes: int) -> set[str]:
        """Add the broker's share of the protections to the process that answered, and name them."""
        with suppress(OSError):
            self._statm = os.open(f"/proc/{pid}/statm", os.O_RDONLY)
            self._resources.callback(os.close, self._statm)
            return {"memory_watch"}
        return set()

    def memory(self) -> int:
        """Resident bytes, less those that a file backs (proc_pid_statm(5))."""
        if self._statm is None:
            return 0
        _, resident, file_backed, *_ = os.pread(self._statm, 256, 0).split()
        return (int(resident) - int(file_backed)) * _PAGE_BYTES


def reopen(descriptor: int) -> int | None:
    """The same file with an offset of its own, if the descriptor is read-only."""
    if posix.is_read_only(descriptor):
        with suppress(OSError):
            return os.open(f"/proc/self/fd/{descriptor}", os.O_RDONLY)
    return None


def private_copy(chunks: Iterable[bytes], *, in_memory: bool) -> int:
    """What the caller holds in memory stays off the disk, in a sealed file that nobody can change."""
    if not (in_memory and hasattr(os, "memfd_create")):
        return posix.private_copy(chunks, in_memory=False)
    with open(os.memfd_create("midashi", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING), "wb") as file:
        file.writelines(chunks)
        file.flush()
        seals = fcntl.F_SEAL_WRITE | fcntl.F_SEAL_GROW | fcntl.F_SEAL_SHRINK | fcntl.F_SEAL_SEAL
        fcntl.fcntl(file, fcntl.F_ADD_SEALS, seals)
        # Before Linux 6.7, a sealed file cannot be mapped shared through a writable descriptor.
        with suppress(OSError):
            return os.open(f"/proc/self/fd/{file.fileno()}", os.O_RDONLY)
        return os.dup(file.fileno())
