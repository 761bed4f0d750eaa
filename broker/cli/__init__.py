"""The `midashi` command. Each subcommand imports only what it needs, since a cold start counts."""

import atexit
import errno
import gc
import os
import sys
from collections.abc import Sequence

from .console import CommandError, Status, prepare_streams, say

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    try:
        _collect_less()
        prepare_streams()
        status = _run(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except KeyboardInterrupt:
        _drop_output()  # its reader may have stopped, as a pager does
        return Status.INTERRUPTED
    except CommandError as error:
        say(str(error))
        return error.status
    except OSError as error:
        status = Status.PIPE_CLOSED if error.errno in _CLOSED_PIPE else Status.FAILED
        if status is Status.FAILED:
            say(str(error.filename or "Cannot write the output"), f"{error.strerror}.")
        _drop_output()
    return status


def _collect_less() -> None:
    """Looking for cycles among fresh imports, and again at exit, finds none and slows a cold start."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _run(argv: Sequence[str]) -> int:
    if argv and argv[0] in ("headings", "sections", "passages", "preview", "serve"):
        from ..pool.launch import prestart

        prestart()
    from .arguments import parse

    options = parse(argv)
    status: int = options.run(options)
    return status


def _drop_output() -> None:
    """Keep the interpreter from trying again, at exit, to write what could not be written."""
    with open(os.devnull, "wb") as nowhere:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(nowhere.fileno(), stream.fileno())
