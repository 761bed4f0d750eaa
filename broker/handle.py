"""The read-only handle that a document is read through, however the caller gave the file."""

import io
import os
import stat
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from typing import IO, Any

from ..protocol.errors import SourceChangedError, UnreadableError
from ..protocol.parsers import SIGNATURE_BYTES, parsers_for
from . import failures, system
from .fingerprint import Fingerprint

File = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | io.IOBase

_CHUNK_BYTES = 2**20
_FOLDER = "it is a folder. Name a file in it"


class Handle:
    """Any thread may close it at any time, and the descriptor's number may then go to another file.

    So each use is checked afterwards, and raises `CancelledError` if the handle was closed meanwhile.
    """

    def __init__(self, descriptor: int, *, is_private: bool = False) -> None:
        self._descriptor = descriptor
        self._file = io.FileIO(descriptor)
        try:
            self._fingerprint = None if is_private else Fingerprint(descriptor)
            self.size = os.fstat(descriptor).st_size
            self.parsers = parsers_for(system.read_at(descriptor, 0, SIGNATURE_BYTES))
        except OSError:
            self.close()
            raise

    def duplicate(self) -> int:
        """A descriptor that is the caller's to close."""
        try:
            descriptor = system.duplicate(self._descriptor)
        except OSError:
            self._check_open()
            raise
        if self._file.closed:
            os.close(descriptor)
            raise CancelledError
        return descriptor

    def check_unchanged(self) -> None:
        is_unchanged = self._fingerprint is None or self._fingerprint.matches()
        self._check_open()
        if not is_unchanged:
            raise SourceChangedError("The file changed after it was opened. Open it again.")

    def close(self) -> None:
        self._file.close()

    def _check_open(self) -> None:
        if self._file.closed:
            raise CancelledError


def check_kind(file: object) -> None:
    if isinstance(file, io.TextIOBase):
        raise TypeError("The file is open as text. Open it with mode 'rb'.")
    if not isinstance(file, str | os.PathLike | bytes | bytearray | memoryview) and not hasattr(file, "read"):
        raise TypeError(f"Give a path, bytes or a binary file, not {type(file).__name__}.")


def acquire(file: File, abandoned: Callable[[], bool]) -> Handle:
    """This can wait on a disk or a stream for any length of time, so it has a thread to itself."""
    try:
        if isinstance(file, str | os.PathLike):
            return Handle(_open_regular(os.fsdecode(file)))
        if isinstance(file, bytes | bytearray | memoryview):
            file = io.BytesIO(file)
        if (descriptor := _share(file)) is not None:
            return Handle(descriptor)
        copy = system.private_copy(_chunks(file, abandoned), in_memory=isinstance(file, io.BytesIO))
        return Handle(copy, is_private=True)
    except (OSError, ValueError) as error:
        raise UnreadableError(f"Cannot read the file: {_explain(error, file)}.") from None


def _open_regular(path: str) -> int:
    descriptor = system.open_path(path)
    if not _is_regular(descriptor):
        os.close(descriptor)
        cause = "it is a device, pipe or socket. Save its content to a regular file"
        raise UnreadableError(f"Cannot read the file: {_FOLDER if os.path.isdir(path) else cause}.")
    return descriptor


def _share(file: Any) -> int | None:
    # Other kinds may have a descriptor too, but not of the bytes that they give: a GzipFile, say.
    raw = file.raw if type(file) is io.BufferedReader else file
    if type(raw) is not io.FileIO or raw.writable() or not _is_regular(raw.fileno()):
        return None
    descriptor = system.reopen(raw.fileno())
    if raw.closed and descriptor is not None:  # its number may have gone to another file first
        os.close(descriptor)
        return None
    return descriptor


def _chunks(file: Any, abandoned: Callable[[], bool]) -> Iterator[bytes]:
    """All of the file. One that can seek is left at the offset that it had."""
    offset = file.tell() if hasattr(file, "seekable") and file.seekable() else None
    if offset is not None:
        file.seek(0)
    try:
        while chunk := file.read(_CHUNK_BYTES):
            if abandoned():
                raise CancelledError
            yield chunk
    finally:
        if offset is not None:
            file.seek(offset)


def _is_regular(descriptor: int) -> bool:
    return stat.S_ISREG(os.fstat(descriptor).st_mode)


def _explain(error: Exception, file: File) -> str:
    if isinstance(error, FileNotFoundError):
        return "it does not exist. Check the path"
    if isinstance(error, OSError) and failures.is_shortage(error):
        return f"{error.strerror}. Close other documents, or raise the limit on open files"
    if isinstance(file, str | os.PathLike) and os.path.isdir(file):
        return _FOLDER
    if isinstance(error, PermissionError):
        return "permission is denied. Check its permissions, and close any program that locks it"
    cause = getattr(error, "strerror", None) or str(error)
    return f"{cause.rstrip('.')}. Check that it can be opened and read"
