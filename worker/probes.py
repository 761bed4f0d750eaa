"""What a hostile file would make a worker do. `midashi doctor` asks for each, to see it stopped."""

import itertools
import os
import signal
import socket
import subprocess
from contextlib import suppress

from ..protocol.messages import Probe

_MEBIBYTE = 2**20


def attempt(probe: Probe, document: int) -> bool:
    """True if the system let it happen."""
    try:
        _commit(probe, document)
    except (OSError, MemoryError):
        return False
    return True


def _commit(probe: Probe, document: int) -> None:
    match probe.misdeed, probe.target:
        case "hang", _:
            sum(itertools.repeat(0))  # a loop in C, which holds the interpreter and heeds no signal
        case "crash", _:
            os.abort()
        case "fill_memory", (mebibytes,):
            hoard = [b"x" * _MEBIBYTE for _ in range(int(mebibytes))]
            del hoard
        case "reserve_memory", (mebibytes,):
            bytes(int(mebibytes) * _MEBIBYTE)  # never touched, so only the kernel can object
        case "read_file", (path,):
            open(path, "rb").close()
        case "write_file", (path,):
            open(path, "xb").close()
        case "change_document", (path,):
            _change(document, path)
        case "create_socket", _:
            socket.socket().close()
        case "start_program", command:
            subprocess.run(command, check=False)
        case "signal_process", (pid,):
            os.kill(int(pid), signal.SIGTERM)


def _change(document: int, path: str) -> None:
    """Any one way is enough, and none of them alters a byte."""
    for name in (path, f"/proc/self/fd/{document}"):
        with suppress(OSError):
            open(name, "r+b").close()
            return
    os.chmod(document if os.chmod in os.supports_fd else path, os.fstat(document).st_mode)
