"""What Linux and macOS have in common."""

import ctypes
import errno
import faulthandler
import os
import select
import signal
import socket
import sys
from contextlib import suppress

from ...protocol.replies import OUT_OF_MEMORY_STATUS
from .stdio import take_standard_streams

assert sys.platform != "win32"

import resource

libc = ctypes.CDLL(None, use_errno=True)


class Channel:
    """A Unix socket, over which descriptors come with the bytes."""

    def __init__(self) -> None:
        incoming, outgoing = take_standard_streams()
        os.close(outgoing)
        self._socket = socket.socket(fileno=incoming)
        self._descriptors: list[int] = []

    def receive(self) -> bytes:
        data, descriptors, _, _ = socket.recv_fds(self._socket, 65536, 1)
        self._descriptors += descriptors
        return data

    def has_data(self, within_seconds: float = 0) -> bool:
        return bool(select.select([self._socket], [], [], within_seconds)[0])

    def send(self, data: bytes) -> None:
        self._socket.sendall(data)

    def claim(self, handle: int) -> int:
        """The descriptor that came with the latest command. Its number in the broker means nothing here."""
        if not self._descriptors:
            raise OSError(errno.EMFILE, os.strerror(errno.EMFILE))
        return self._descriptors.pop()

    def move_to(self, descriptor: int) -> None:
        """In a fork: leave the template's socket for one of its own."""
        self._socket.close()
        self._socket = socket.socket(fileno=descriptor)


def read_at(descriptor: int, offset: int, count: int) -> bytes:
    """The descriptor's offset is shared with the host and with other workers, and stays put."""
    return os.pread(descriptor, count, offset)


def start_program() -> None:
    os.waitpid(os.posix_spawn("/bin/sh", ["sh", "-c", ""], {}), 0)


def reach_process(pid: int) -> None:
    """Signal 0 is checked like any other, and not delivered."""
    os.kill(pid, 0)


def lower_limit(kind: int, value: int) -> bool:
    """Set a resource limit for good. One that is lower already stays."""
    current, _ = resource.getrlimit(kind)
    value = value if current == resource.RLIM_INFINITY else min(value, current)
    with suppress(OSError, ValueError):
        resource.setrlimit(kind, (value, value))
        return True
    return False


def prepare_to_die() -> None:
    """Leave no core dump, and tell an abort for lack of memory from a crash."""
    lower_limit(resource.RLIMIT_CORE, 0)
    libc.signal(signal.SIGABRT, _on_abort)


def exit_on_crash() -> None:
    """Exit with the signal's number in place of dying of it, after which macOS would write a crash report."""
    global _exits_on_abort
    _exits_on_abort = True
    for number in (
        signal.SIGILL,
        signal.SIGTRAP,
        signal.SIGFPE,
        signal.SIGBUS,
        signal.SIGSEGV,
        signal.SIGSYS,
    ):
        libc.signal(number, libc._exit)
    # Its handlers pass each signal on to these, on a stack of their own, which an overflow needs.
    faulthandler.enable(2, all_threads=False)


def _abort(signal_number: int) -> None:
    # PDFium aborts without a word when an allocation fails. A handler set through the `signal` module
    # would run too late, and could not see errno.
    if ctypes.get_errno() == errno.ENOMEM:
        os._exit(OUT_OF_MEMORY_STATUS)
    if _exits_on_abort:
        os._exit(signal_number)
    signal.signal(signal_number, signal.SIG_DFL)
    signal.raise_signal(signal_number)


_exits_on_abort = False
_on_abort = ctypes.CFUNCTYPE(None, ctypes.c_int, use_errno=True)(_abort)


def start_watchdog(lifeline: int) -> None:
    """A shell that kills our process group, and so itself, when the lifeline closes.

    A thread could not do that while native code holds the interpreter.
    """
    arguments = ["/bin/sh", "-c", "read line; kill -s KILL 0"]
    os.posix_spawn(arguments[0], arguments, {}, file_actions=[(os.POSIX_SPAWN_DUP2, lifeline, 0)])
    os.close(lifeline)
