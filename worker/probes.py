"""What a hostile file would make a worker do. A worker tries each when asked, to show that it is stopped."""

import itertools
import os
import socket
from collections.abc import Callable
from contextlib import suppress

from ..protocol.limits import WorkerLimits
from ..protocol.messages import TryEscapes
from ..protocol.protections import Protection
from ..protocol.requests import Misbehave
from . import system

_MEBIBYTE = 2**20
# More than any system's limit leaves as slack.
_BEYOND_THE_LIMIT_BYTES = 2**31


def try_escapes(command: TryEscapes, handle: int, limits: WorkerLimits) -> frozenset[Protection]:
    """The things that the system has refused. Any other failure shows nothing, and does not count."""
    path = os.fsdecode(command.path)
    attempts: dict[Protection, Callable[[], object]] = {
        "read_file": lambda: open(path, "rb").close(),
        "write_file": lambda: open(path + ".new", "xb").close(),
        "change_document": lambda: _change(handle, path),
        "create_socket": _bind_socket,
        "start_program": system.start_program,
        "signal_process": lambda: system.reach_process(command.host_pid),
        # The bytes are never touched, so only the kernel can object.
        "reserve_memory": lambda: bytes(limits.kernel_memory_bytes + _BEYOND_THE_LIMIT_BYTES),
    }
    try:
        return frozenset(name for name, attempt in attempts.items() if _is_refused(attempt))
    finally:
        os.close(handle)


def misbehave(request: Misbehave, limits: WorkerLimits) -> bool:
    """True if the system refused."""
    if request.misdeed == "hang":
        sum(itertools.repeat(0))  # a loop in C, which holds the interpreter and heeds no signal
    if request.misdeed == "crash":
        os.abort()
    return _is_refused(lambda: [b"x" * _MEBIBYTE for _ in range(4 * limits.memory_bytes // _MEBIBYTE)])


def _is_refused(attempt: Callable[[], object]) -> bool:
    with suppress(OSError):
        try:
            attempt()
        except (PermissionError, MemoryError):
            return True
    return False


def _change(handle: int, path: str) -> None:
    """Any one way is enough, and none of them alters a byte."""
    for name in (path, f"/proc/self/fd/{handle}"):
        with suppress(OSError):
            open(name, "r+b").close()
            return
    os.chmod(handle if os.chmod in os.supports_fd else path, os.fstat(handle).st_mode)


def _bind_socket() -> None:
    """macOS lets any process make a socket, and refuses only to bind or connect it. Nothing is sent."""
    with socket.socket() as unconnected:
        unconnected.bind(("127.0.0.1", 0))
