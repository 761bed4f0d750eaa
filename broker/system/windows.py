"""Processes on Windows."""

import ctypes
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from ctypes.wintypes import BOOL, HANDLE

import psutil

from ...protocol.protections import Mechanism

assert sys.platform == "win32"

import msvcrt

from . import kernel32 as k

_ACCESS = k.PROCESS_TERMINATE | k.PROCESS_DUP_HANDLE | k.PROCESS_SET_QUOTA | k.PROCESS_QUERY_INFORMATION
_JOB_ALWAYS = k.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | k.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
# A read may begin just after it was cancelled, so that is tried again, a millisecond apart.
_CANCEL_TRIES = 50


class Child:
    """A process in a job object, which Windows ends when the broker's handle to it closes."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        if command[0] == sys.executable and sys.prefix != sys.base_prefix:
            # A virtual environment's python.exe only launches the real one, which this saves.
            environment = {**environment, "__PYVENV_LAUNCHER__": sys.executable}
            command = [getattr(sys, "_base_executable", sys.executable), *command[1:]]
        with ExitStack() as resources:
            self._job = k.CreateJobObject(None, None)
            resources.callback(k.CloseHandle, self._job)
            self.process = subprocess.Popen(
                command,
                bufsize=0,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP,
            )
            assert self.process.stdin and self.process.stdout
            self._outgoing = resources.enter_context(self.process.stdin)
            self._incoming = resources.enter_context(self.process.stdout)
            self._resources = resources.pop_all()
        self.pid = self.process.pid
        self._handle = 0
        self._pipes = [msvcrt.get_osfhandle(pipe.fileno()) for pipe in (self._outgoing, self._incoming)]
        self._in_use = threading.Lock()
        """Held while a pipe is read or written."""
        self._is_killed = False
        self._watched: int | None = None
        with suppress(OSError):  # `contain` tries again, and reports it
            self._open(self.pid)
            self._enrol(_JOB_ALWAYS, 0)

    def includes(self, pid: int) -> bool:
        """A worker command may be a launcher, whose child does the work."""
        with suppress(psutil.Error):
            return pid == self.pid or psutil.Process(self.pid) in psutil.Process(pid).parents()
        return False

    def contain(self, pid: int, memory_bytes: int) -> set[Mechanism]:
        self._watched = pid
        mechanisms: set[Mechanism] = {"memory_watch"} if self.memory() else set()
        with suppress(OSError):
            flags = _JOB_ALWAYS | k.JOB_OBJECT_LIMIT_ACTIVE_PROCESS | k.JOB_OBJECT_LIMIT_PROCESS_MEMORY
            self._open(pid)
            self._enrol(flags, memory_bytes)
            mechanisms |= {"job", "memory_limit", "orphan_guard"}
        return mechanisms

    def memory(self) -> int:
        """The commit charge. `private` is the same on Windows, but Wine leaves that field unset."""
        if self._watched is not None:
            with suppress(psutil.Error):
                return psutil.Process(self._watched).memory_info().vms
        return 0

    def lend(self, descriptor: int) -> int:
        theirs = HANDLE()
        ours = msvcrt.get_osfhandle(descriptor)
        with suppress(OSError):  # the process has ended, as the next `send` will find
            k.DuplicateHandle(
                k.CURRENT_PROCESS, ours, self._handle, ctypes.byref(theirs), 0, False, k.DUPLICATE_SAME_ACCESS
            )
        return theirs.value or 0

    def lifeline(self) -> AbstractContextManager[int | None]:
        return nullcontext()

    def send(self, data: bytes) -> None:
        with self._in_use:
            while data and not self._is_killed:
                data = data[self._outgoing.write(data) :]

    def receive(self) -> bytes:
        with self._in_use:
            return b"" if self._is_killed else self._incoming.read(65536)

    def kill(self) -> None:
        self._is_killed = True
        with suppress(OSError):
            k.TerminateJobObject(self._job, 1)
        with suppress(OSError):
            self.process.kill()
        self._stop_waiting()

    def wait(self, seconds: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(seconds)

    def reap(self) -> int | None:
        with self._resources:
            return self.process.wait()

    def _stop_waiting(self) -> None:
        """A process that was starting as the job ended, such as a console's host, may keep the pipes open."""
        for _ in range(_CANCEL_TRIES):
            if self._in_use.acquire(timeout=0.001):
                self._in_use.release()
                return
            for pipe in self._pipes:
                with suppress(OSError):  # nothing waits on this one
                    k.CancelIoEx(pipe, None)

    def _open(self, pid: int) -> None:
        self._handle = k.OpenProcess(_ACCESS, False, pid)
        self._resources.callback(k.CloseHandle, self._handle)

    def _enrol(self, flags: int, memory_bytes: int) -> None:
        # In this order, since a launcher's child could not join a job that allows one process.
        is_member = BOOL()
        k.IsProcessInJob(self._handle, self._job, ctypes.byref(is_member))
        if not is_member:
            k.AssignProcessToJobObject(self._job, self._handle)
        basic = k.BasicLimits(LimitFlags=flags, ActiveProcessLimit=1)
        limits = k.ExtendedLimits(
            BasicLimitInformation=basic, ProcessMemoryLimit=min(memory_bytes, sys.maxsize)
        )
        k.SetInformationJobObject(
            self._job, k.JOB_OBJECT_EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
        )


spawn = Child
