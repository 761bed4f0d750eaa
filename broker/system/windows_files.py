"""Read-only descriptors on Windows."""

import ctypes
import os
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from ctypes.wintypes import DWORD

assert sys.platform == "win32"

import msvcrt

from . import kernel32 as k

_CHUNK_BYTES = 2**20


def open_path(path: str) -> int:
    """Unlike `os.open`, this lets users rename or delete the file while it is open."""
    if "\0" in path:
        raise ValueError("embedded null character")
    handle = k.CreateFile(
        path, k.GENERIC_READ, k.FILE_SHARE_READ_WRITE_DELETE, None, k.OPEN_EXISTING, 0, None
    )
    return _as_descriptor(handle)


def read_at(descriptor: int, offset: int, count: int) -> bytes:
    """The offset goes with the read, so several threads may share the descriptor."""
    buffer, length = ctypes.create_string_buffer(count), DWORD()
    place = k.Overlapped(Offset=offset % 2**32, OffsetHigh=offset // 2**32)
    try:
        k.ReadFile(msvcrt.get_osfhandle(descriptor), buffer, count, ctypes.byref(length), ctypes.byref(place))
    except OSError as error:
        if error.winerror != k.ERROR_HANDLE_EOF:
            raise
    return buffer.raw[: length.value]


def duplicate(descriptor: int) -> int:
    """qpdf moves the offset here, so each worker needs one of its own, which `os.dup` would not give."""
    if (reopened := reopen(descriptor)) is not None:
        return reopened
    # A file that has been deleted cannot be opened again, though it can still be read.
    offsets = range(0, os.fstat(descriptor).st_size, _CHUNK_BYTES)
    return private_copy((read_at(descriptor, offset, _CHUNK_BYTES) for offset in offsets), in_memory=False)


def change_time(descriptor: int, status: os.stat_result) -> int:
    """`st_ctime` is the time of creation here."""
    basic = k.FileBasicInfo()
    handle = msvcrt.get_osfhandle(descriptor)
    with suppress(OSError):  # not every file system keeps one
        k.GetFileInformationByHandleEx(handle, k.FILE_BASIC_INFO, ctypes.byref(basic), ctypes.sizeof(basic))
    return int(basic.ChangeTime)


def describe_entry(descriptor: int, status: os.stat_result) -> object:
    """What renaming, linking or deleting the file changes, or setting its attributes."""
    name = ctypes.create_unicode_buffer(2**15)
    with suppress(OSError):
        k.GetFinalPathNameByHandle(msvcrt.get_osfhandle(descriptor), name, len(name), 0)
    return name.value, status.st_nlink, status.st_file_attributes


def reopen(descriptor: int) -> int | None:
    """The same file with an offset of its own, and no right but to read."""
    with suppress(OSError):
        reopened = _reopen(descriptor)
        # Wine goes by the file's name, which another may have taken.
        if os.path.sameopenfile(descriptor, reopened):
            return reopened
        os.close(reopened)
    return None


def private_copy(chunks: Iterable[bytes], *, in_memory: bool) -> int:
    """Windows keeps a temporary file in its cache where it can, and deletes it with its last handle."""
    with tempfile.TemporaryFile(prefix="midashi-") as file:
        file.writelines(chunks)
        file.flush()
        return _reopen(file.fileno())


def _reopen(descriptor: int) -> int:
    original = msvcrt.get_osfhandle(descriptor)
    return _as_descriptor(k.ReOpenFile(original, k.GENERIC_READ, k.FILE_SHARE_READ_WRITE_DELETE, 0))


def _as_descriptor(handle: int) -> int:
    return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)
