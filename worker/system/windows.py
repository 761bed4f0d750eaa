"""A worker on Windows. Its job object is the broker's to set up, so that the worker holds no handle to it."""

import ctypes
import os
import platform
import sys
from collections.abc import Iterator

from ...protocol.protections import Mechanism
from .streams import take_standard_streams

assert sys.platform == "win32"

import msvcrt

_SEM_FAILCRITICALERRORS, _SEM_NOGPFAULTERRORBOX = 0x0001, 0x0002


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


def confine(memory_bytes: int, lifeline: int | None) -> Iterator[Mechanism]:
    # A crash must end the process, and not leave it behind a dialog or a dump.
    ctypes.WinDLL("kernel32").SetErrorMode(_SEM_FAILCRITICALERRORS | _SEM_NOGPFAULTERRORBOX)
    os.chdir(os.environ.get("SYSTEMROOT", os.sep))  # a working directory cannot be deleted
    # pypdfium2 asks this on import, and Python would start cmd.exe or WMI to answer.
    platform.system = lambda: "Windows"
    return iter(())


def allow_mapping(size: int) -> None:
    """A mapped file does not count against the limit here."""
