"""Processes on macOS."""

import ctypes
import sys

from ...protocol.protections import Mechanism
from . import posix

assert sys.platform == "darwin"

_RUSAGE_INFO_V0 = 0
_libproc = ctypes.CDLL(None)


class _ResourceUsage(ctypes.Structure):
    """`struct rusage_info_v0` from sys/resource.h."""

    _fields_ = (
        ("uuid", ctypes.c_uint8 * 16),
        ("user_time", ctypes.c_uint64),
        ("system_time", ctypes.c_uint64),
        ("pkg_idle_wkups", ctypes.c_uint64),
        ("interrupt_wkups", ctypes.c_uint64),
        ("pageins", ctypes.c_uint64),
        ("wired_size", ctypes.c_uint64),
        ("resident_size", ctypes.c_uint64),
        ("phys_footprint", ctypes.c_uint64),
        ("proc_start_abstime", ctypes.c_uint64),
        ("proc_exit_abstime", ctypes.c_uint64),
    )


class Child(posix.SpawnedChild):
    _watched: int | None = None

    def contain(self, pid: int, memory_bytes: int) -> set[Mechanism]:
        self._watched = pid
        return {"memory_watch"} if self.memory() else set()

    def memory(self) -> int:
        """The footprint counts compressed memory, and leaves out clean pages of mapped files."""
        usage = _ResourceUsage()
        if self._watched is None or _libproc.proc_pid_rusage(
            self._watched, _RUSAGE_INFO_V0, ctypes.byref(usage)
        ):
            return 0
        return int(usage.phys_footprint)


spawn = Child
