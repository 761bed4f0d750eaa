"""What Linux and macOS have in common."""

import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress

assert sys.platform != "win32"

import fcntl

# The host may have asked to die of SIGPIPE.
_QUIETLY = getattr(socket, "MSG_NOSIGNAL", 0)


class PosixChild:
    """A process in a session of its own, out of Ctrl-C's reach, with a socket as its standard streams."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        with ExitStack() as ours:
            self._socket, theirs = socket.socketpair()
            ours.enter_context(self._socket)
            with theirs:
                self._socket.setblocking(True)
                theirs.setblocking(True)
                self.lifeline, held_open = os.pipe()
                ours.callback(os.close, self.lifeline)
                ours.callback(os.close, held_open)
                self.process = subprocess.Popen(
                    command,
                    env=environment,
                    stdin=theirs.fileno(),
                    stdout=theirs.fileno(),
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
            self._resources = ours.pop_all()
        self.pid = self.process.pid
        self._lent: list[int] = []

    def lend(self, descriptor: int) -> int:
        """Have a descriptor go with the next bytes sent."""
        self._lent = [descriptor]
        return descriptor

    def lend_lifeline(self) -> int | None:
        return self.lend(self.lifeline)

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
            os.killpg(self.pid, signal.SIGKILL)
        # This frees a thread that waits on the socket, whoever else may have inherited the other end.
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def reap(self) -> int:
        with self._resources:
            return self.process.wait()

    def disown(self) -> None:
        """In a fork of the host: let go of the process without touching it."""
        self.process.returncode = 0
        self._resources.close()


def open_path(path: str) -> int:
    # Without O_NONBLOCK, opening a named pipe waits for a writer.
    return os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)


def first_bytes(descriptor: int, count: int) -> bytes:
    return os.pread(descriptor, count, 0)


def is_read_only(descriptor: int) -> bool:
    return fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY


def private_copy(chunks: Iterable[bytes], *, in_memory: bool) -> int:
    """A read-only descriptor of a file that has lost its name before anything is written to it."""
    import tempfile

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
