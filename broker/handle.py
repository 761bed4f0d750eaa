"""The read-only handle that a document is read through, however the caller gave the file."""

import io
import os
import stat
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import IO, Any

from ..protocol.errors import SourceChangedError, UnreadableError
from ..protocol.results import Format
from . import system

File = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | io.IOBase

_CHUNK_BYTES = 2**20
_LIKELY_FORMATS: dict[bytes, Format] = {b"%P": "pdf", b"PK": "docx", b"\xd0\xcf": "docx"}
_FOLDER = "it is a folder. Name a file in it"


class Handle:
    def __init__(self, descriptor: int) -> None:
        self._file = io.FileIO(descriptor)
        self._as_opened = self._fingerprint()
        self.likely_format = _LIKELY_FORMATS.get(system.first_bytes(descriptor, 2))
        """Only a hint of which libraries to load. The worker tells the format."""

    @contextmanager
    def borrowed(self) -> Iterator[int]:
        """A descriptor that stays valid even if another thread closes the document."""
        descriptor = os.dup(self._file.fileno())
        try:
            if self._file.closed:  # so the number may have gone to another file before it was duplicated
                raise CancelledError
            yield descriptor
        finally:
            os.close(descriptor)

    def check_unchanged(self) -> None:
        if self._fingerprint() != self._as_opened:
            raise SourceChangedError("The file changed after it was opened. Open it again.")

    def close(self) -> None:
        self._file.close()

    def _fingerprint(self) -> tuple[int, int] | None:
        try:
            status = os.fstat(self._file.fileno())
        except OSError:  # as when a network share has gone
            return None
        return status.st_size, status.st_mtime_ns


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
        descriptor = _share(file)
        if descriptor is None:
            descriptor = system.private_copy(_chunks(file, abandoned), in_memory=isinstance(file, io.BytesIO))
        return Handle(descriptor)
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
    if type(raw) is io.FileIO and not raw.writable() and _is_regular(raw.fileno()):
        return system.reopen(raw.fileno())
    return None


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
    if isinstance(file, str | os.PathLike) and os.path.isdir(file):
        return _FOLDER
    if isinstance(error, PermissionError):
        return "permission is denied. Check its permissions, and close any program that locks it"
    cause = getattr(error, "strerror", None) or str(error)
    return f"{cause.rstrip('.')}. Check that it can be opened and read"
