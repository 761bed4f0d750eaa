"""Confinement on Linux."""

import os
import signal
import sys
from collections.abc import Iterator

from ...protocol.messages import Protection
from .posix import lower_limit, prepare_to_die

assert sys.platform == "linux"

import fcntl
import resource


def confine(memory_bytes: int, lifeline: int | None) -> Iterator[Protection]:
    assert lifeline is not None
    _die_when_closed(lifeline)
    yield "orphan_guard"
    prepare_to_die()
    # Unlike RLIMIT_AS, this leaves out the mapped input.
    if lower_limit(resource.RLIMIT_DATA, memory_bytes):
        yield "memory_limit"


def _die_when_closed(lifeline: int) -> None:
    """The kernel sends the signal, so it works while native code holds the interpreter (fcntl(2))."""
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
