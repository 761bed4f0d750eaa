"""Confinement on Linux. Landlock guards paths, and seccomp guards what can be done without a path."""

import ctypes
import os
import signal
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress

from ...protocol.protections import Mechanism

assert sys.platform == "linux"

import fcntl
import resource

from . import landlock, seccomp
from .fonts import FONT_FOLDERS, READABLE_FOLDERS
from .posix import lower_limit, prepare_to_die
from .syscall import call

_PR_SET_DUMPABLE, _PR_SET_NO_NEW_PRIVS = 4, 38
_CAPABILITY_VERSION_3 = 0x20080522


def can_fork() -> bool:
    """A program that calls the worker's `main` may have started threads, which a fork would lose."""
    with suppress(OSError):
        return len(os.listdir("/proc/self/task")) == 1
    return False


def tie_to_broker(lifeline: int | None) -> None:
    """The kernel sends the signal, so it works while native code holds the interpreter (fcntl(2))."""
    assert lifeline is not None
    os.chdir("/")  # so that no folder is kept busy, and no relative path leads to the user's files
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    # A template must be able to learn how its forks ended, whatever the host has chosen for itself.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    with suppress(OSError):  # `confine` will find the same, and go on without
        seccomp.fixed_rules(landlock.is_available())
        landlock.ruleset(READABLE_FOLDERS)


def confine(memory_bytes: int, lifeline: int | None) -> Iterator[Mechanism]:
    assert lifeline is not None
    yield "orphan_guard"
    prepare_to_die()
    # Unlike RLIMIT_AS, this leaves out the mapped input.
    if lower_limit(resource.RLIMIT_DATA, memory_bytes):
        yield "memory_limit"
    with suppress(OSError):
        _drop_privileges()
    has_landlock = False
    with suppress(OSError):
        landlock.restrict(READABLE_FOLDERS)
        has_landlock = True
        yield "landlock"
    with suppress(OSError):
        seccomp.restrict(lifeline, has_landlock)
        yield "seccomp"


def font_folders() -> tuple[str, ...] | None:
    """Without Landlock a worker can open no font, so a template must not list any for it either."""
    return FONT_FOLDERS if landlock.is_available() else ()


def allow_mapping(size: int, *, is_last: bool) -> None:
    """A mapped file does not count against the limit here."""


def _drop_privileges() -> None:
    call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    # RLIMIT_CORE does not stop a dump that the kernel pipes to a crash reporter.
    call("prctl", _PR_SET_DUMPABLE, 0, 0, 0, 0)
    # Root gives up every capability: three empty sets, of two words each (capset(2)).
    header = ctypes.create_string_buffer(struct.pack("=Ii", _CAPABILITY_VERSION_3, 0))
    call("capset", header, bytes(struct.calcsize("=6I")))
