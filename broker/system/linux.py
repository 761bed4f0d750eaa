"""Processes on Linux."""

from __future__ import annotations

import os
import select
import signal
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from . import posix

TYPE_CHECKING = False  # the command starts its worker sooner without `typing`
if TYPE_CHECKING:
    from ...protocol.protections import Mechanism

assert sys.platform == "linux"

_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")


class Child(posix.PosixChild):
    _statm: int | None = None

    def contain(self, pid: int, memory_bytes: int) -> set[Mechanism]:
        """Add the broker's share of the confinement to the process that answered, and name it."""
        # Where /proc is not mounted, the kernel's limit alone holds. Any other failure fails the start.
        with suppress(FileNotFoundError, PermissionError):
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


class _SpawnedChild(Child, posix.SpawnedChild):
    pass


def spawn(command: Sequence[str], environment: Mapping[str, str]) -> Child:
    return _SpawnedChild(command, environment)


class ForkedChild(Child):
    """A fork of the template. The template reaps it only when asked to, so until then its ID is its own."""

    def __init__(self, fork: Callable[[int], int], reap: Callable[[int], int | None]) -> None:
        """`fork` takes the new process's end of the socket, and gives its ID."""
        super().__init__()
        self._reap = reap
        self._pidfd: int | None = None
        with self._connecting() as channel:
            self.pid = fork(channel)
        # It came with Linux 5.3, and not every build of Python has it.
        with suppress(AttributeError, OSError):
            self._pidfd = os.pidfd_open(self.pid)
            self._resources.callback(os.close, self._pidfd)

    def _send_kill(self) -> None:
        if self._pidfd is not None:
            signal.pidfd_send_signal(self._pidfd, signal.SIGKILL)
        elif not self._has_hung_up():  # if the template has died, the ID of a dead worker may be another's
            os.kill(self.pid, signal.SIGKILL)

    def _wait_for_status(self) -> int | None:
        if self._pidfd is None:
            self._resources.close()
        else:  # waiting here keeps a slow death from holding up the template
            _poll(self._pidfd, select.POLLIN, None)
        return self._reap(self.pid)

    def _has_hung_up(self) -> bool:
        """A worker that has only closed its socket dies when its lifeline closes, before it is reaped."""
        return _poll(self._socket.fileno(), select.POLLHUP, 0)


def _poll(descriptor: int, event: int, milliseconds: int | None) -> bool:
    """Unlike `select`, this takes a descriptor of any number."""
    poller = select.poll()
    poller.register(descriptor, event)
    return bool(poller.poll(milliseconds))
