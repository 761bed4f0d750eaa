"""Processes on Linux and macOS."""

import os
import signal
import socket
import subprocess
import sys
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress

from ... import _IMPORT_LOCK

assert sys.platform != "win32"

# The host may have asked to die of SIGPIPE.
_QUIETLY = getattr(socket, "MSG_NOSIGNAL", 0)


class PosixChild:
    """A process at the other end of a socket. It leads a session of its own, out of Ctrl-C's reach."""

    pid: int

    def __init__(self) -> None:
        self._resources = ExitStack()
        self._lent: list[int] = []
        _children.add(self)

    def includes(self, pid: int) -> bool:
        """A worker command may be a launcher, whose child does the work."""
        with suppress(OSError):
            if os.getsid(pid) == self.pid:
                return True
        with _IMPORT_LOCK:
            import psutil  # slow to import, and needed only for a launcher that starts another session

        with suppress(psutil.Error):
            return psutil.Process(self.pid) in psutil.Process(pid).parents()
        return False

    def lend(self, descriptor: int) -> int:
        """Have a descriptor go with the next bytes sent."""
        self._lent = [descriptor]
        return descriptor

    @contextmanager
    def lifeline(self) -> Iterator[int | None]:
        """Lend one end of a pipe. The other stays open until the process is reaped or the broker dies."""
        theirs, ours = os.pipe()
        self._resources.callback(os.close, ours)
        try:
            yield self.lend(theirs)
        finally:
            os.close(theirs)

    def send(self, data: bytes) -> None:
        if self._lent:
            rights = (socket.SOL_SOCKET, socket.SCM_RIGHTS, self._lent.pop().to_bytes(4, sys.byteorder))
            data = data[self._socket.sendmsg([data], [rights], _QUIETLY) :]
        if data:
            self._socket.sendall(data, _QUIETLY)

    def receive(self) -> bytes:
        return self._socket.recv(65536)

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            self._send_kill()
        # This frees a thread that waits on the socket, whoever else may have inherited the other end.
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def wait(self, seconds: float) -> None:
        """Give a process that has closed its channel the time to end by itself."""

    def reap(self) -> int | None:
        with self._resources:
            return self._wait_for_status()

    def disown(self) -> None:
        """In a fork of the host: let go of the process without touching it."""
        self._resources.close()

    @contextmanager
    def _connecting(self) -> Iterator[int]:
        """Gives the socket's other end, for the new process."""
        self._socket, theirs = socket.socketpair()
        self._resources.enter_context(self._socket)
        try:
            with theirs:
                self._socket.setblocking(True)
                theirs.setblocking(True)
                yield theirs.fileno()
        except BaseException:
            self._resources.close()
            raise

    def _send_kill(self) -> None:
        raise NotImplementedError

    def _wait_for_status(self) -> int | None:
        raise NotImplementedError


class SpawnedChild(PosixChild):
    """A new program, with the socket as its standard streams."""

    _process: subprocess.Popen[bytes] | None = None

    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        super().__init__()
        with self._connecting() as channel:
            self._process = subprocess.Popen(
                command,
                env=environment,
                stdin=channel,
                stdout=channel,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        self.pid = self._process.pid

    def wait(self, seconds: float) -> None:
        assert self._process
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)

    def disown(self) -> None:
        if self._process:
            self._process.returncode = 0
        super().disown()

    def _send_kill(self) -> None:
        os.killpg(self.pid, signal.SIGKILL)

    def _wait_for_status(self) -> int | None:
        return self._process.wait() if self._process else None


_children: weakref.WeakSet[PosixChild] = weakref.WeakSet()


def _disown_all() -> None:
    for child in list(_children):
        child.disown()


os.register_at_fork(after_in_child=_disown_all)
