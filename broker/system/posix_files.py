"""Read-only descriptors on Linux and macOS."""

import os
import sys
from collections.abc import Iterable
from contextlib import ExitStack

from ... import _IMPORT_LOCK

assert sys.platform != "win32"

import fcntl


def open_path(path: str) -> int:
    # Without O_NONBLOCK, opening a named pipe waits for a writer.
    return os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)


def reopen(descriptor: int) -> int | None:
    """The offset is shared with the caller, but nothing that reads the file here moves it."""
    return os.dup(descriptor) if is_read_only(descriptor) else None


duplicate = os.dup


def read_at(descriptor: int, offset: int, count: int) -> bytes:
    return os.pread(descriptor, count, offset)


def change_time(descriptor: int, status: os.stat_result) -> int:
    return status.st_ctime_ns


def describe_entry(descriptor: int, status: os.stat_result) -> object:
    """What `rename`, `link`, `unlink`, `chmod` and `chown` change. Only Linux gives the name."""
    return os.path.realpath(f"/proc/self/fd/{descriptor}"), status.st_nlink, status.st_mode, status.st_uid


def is_read_only(descriptor: int) -> bool:
    return fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY


def private_copy(chunks: Iterable[bytes], *, in_memory: bool) -> int:
    """A read-only descriptor of a file that has lost its name before anything is written to it."""
    with _IMPORT_LOCK:
        import tempfile  # the command starts its worker sooner without it

    writable, path = tempfile.mkstemp(prefix="midashi-")
    with ExitStack() as on_failure, open(writable, "wb") as file:
        try:
            descriptor = os.open(path, os.O_RDONLY)
        finally:
            os.unlink(path)
        on_failure.callback(os.close, descriptor)
        file.writelines(chunks)
        file.flush()
        on_failure.pop_all()
    return descriptor
