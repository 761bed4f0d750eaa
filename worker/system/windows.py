"""A worker on Windows. Its job object is the broker's to set up, so that the worker holds no handle to it."""

import ctypes
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import suppress

from ...protocol.protections import Mechanism
from .stdio import take_standard_streams

assert sys.platform == "win32"

import _winapi
import msvcrt

from . import tokens

_SEM_FAILCRITICALERRORS, _SEM_NOGPFAULTERRORBOX = 0x0001, 0x0002
_PROCESS_TERMINATE = 0x0001
# ERROR_CHILD_PROCESS_BLOCKED is the mitigation policy's answer, and ERROR_NOT_ENOUGH_QUOTA the job's.
_CHILD_REFUSED = (367, 1816)
_SYSTEM_ROOT = os.environ.get("SYSTEMROOT", os.sep)


class Channel:
    """Two pipes. A handle is already ours when the broker names it."""

    def __init__(self) -> None:
        self._incoming, self._outgoing = take_standard_streams()
        msvcrt.setmode(self._incoming, os.O_BINARY)
        msvcrt.setmode(self._outgoing, os.O_BINARY)

    def receive(self) -> bytes:
        return os.read(self._incoming, 65536)

    def send(self, data: bytes) -> None:
        while data:
            data = data[os.write(self._outgoing, data) :]

    def claim(self, handle: int) -> int:
        return msvcrt.open_osfhandle(handle, os.O_RDONLY)


def can_fork() -> bool:
    return False


def tie_to_broker(lifeline: int | None) -> None:
    """The broker's job object ends this process with it."""
    # A crash must end the process, and not leave it behind a dialog or a dump.
    ctypes.WinDLL("kernel32").SetErrorMode(_SEM_FAILCRITICALERRORS | _SEM_NOGPFAULTERRORBOX)
    os.chdir(_SYSTEM_ROOT)  # a working directory is searched for libraries, and cannot be deleted
    # pypdfium2 asks this on import, and Python would start cmd.exe or WMI to answer.
    platform.system = lambda: "Windows"


def confine(memory_bytes: int, lifeline: int | None) -> Iterator[Mechanism]:
    with suppress(OSError):
        tokens.forbid_child_processes()
        yield "no_child_processes"
    with suppress(OSError):
        tokens.remove_privileges()
        yield "no_privileges"
    # This comes last, since an untrusted process may not open its own token for changes.
    with suppress(OSError):
        tokens.lower_integrity()
        yield "untrusted_integrity"


def font_folders() -> tuple[str, ...] | None:
    """PDFium knows where they are."""
    return None


def allow_mapping(size: int, *, is_last: bool) -> None:
    """A mapped file does not count against the limit here."""


def read_at(descriptor: int, offset: int, count: int) -> bytes:
    """Windows has no `pread`. The handle is this worker's alone, and qpdf names an offset for each read."""
    os.lseek(descriptor, offset, os.SEEK_SET)
    return os.read(descriptor, count)


def start_program() -> None:
    program = os.path.join(_SYSTEM_ROOT, "System32", "cmd.exe")
    try:
        process, thread, *_ = _winapi.CreateProcess(
            program, "cmd /d /c exit", None, None, False, _winapi.DETACHED_PROCESS, {**os.environ}, None, None
        )
    except OSError as error:
        raise (PermissionError() if error.winerror in _CHILD_REFUSED else error) from None
    _winapi.CloseHandle(thread)
    _winapi.CloseHandle(process)


def reach_process(pid: int) -> None:
    """Get the right to end a process, and give it up unused."""
    _winapi.CloseHandle(_winapi.OpenProcess(_PROCESS_TERMINATE, False, pid))
