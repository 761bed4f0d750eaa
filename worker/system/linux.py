"""Confinement on Linux. Landlock guards paths, and seccomp guards what can be done without a path."""

import ctypes
import os
import signal
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress

from ...protocol.messages import Protection
from ..libraries import prepare_for_confinement

assert sys.platform == "linux"

import fcntl
import resource

from . import landlock, seccomp
from .posix import lower_limit, prepare_to_die
from .syscall import call

_PR_SET_DUMPABLE, _PR_SET_NO_NEW_PRIVS = 4, 38
_CAPABILITY_VERSION_3 = 0x20080522
_CAP_DAC_OVERRIDE_AND_READ_SEARCH = 0b110

_LIBRARIES = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/etc/ld.so.cache",
)
_PACKAGE_STORES = ("/nix/store", "/gnu/store", "/home/linuxbrew/.linuxbrew/Cellar")
# Where PDFium looks. Without them it drops the characters of CJK fonts that are not embedded.
_FONTS = ("/usr/share/fonts", "/usr/share/X11/fonts", "/usr/local/share/fonts")
_RANDOMNESS = "/dev/urandom"  # qpdf reads it for AES-256


def confine(memory_bytes: int, lifeline: int | None) -> Iterator[Protection]:
    assert lifeline is not None
    _die_when_closed(lifeline)
    yield "orphan_guard"
    readable = {*prepare_for_confinement(), *_LIBRARIES, *_PACKAGE_STORES, *_FONTS, _RANDOMNESS}
    readable.update(_libraries_on_search_path())
    prepare_to_die()
    # Unlike RLIMIT_AS, this leaves out the mapped input.
    if lower_limit(resource.RLIMIT_DATA, memory_bytes):
        yield "memory_limit"
    with suppress(OSError):
        _drop_privileges()
    with suppress(OSError):
        landlock.restrict(readable)
        yield "landlock"
    with suppress(OSError):
        seccomp.restrict(lifeline)
        yield "seccomp"


def allow_mapping(size: int) -> None:
    """A mapped file does not count against the limit here."""


def _die_when_closed(lifeline: int) -> None:
    """The kernel sends the signal, so it works while native code holds the interpreter (fcntl(2))."""
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _libraries_on_search_path() -> Iterator[str]:
    """Single files, since such a folder may hold anything else too."""
    for folder in filter(os.path.isabs, os.environ.get("LD_LIBRARY_PATH", "").split(":")):
        with suppress(OSError):
            names = (name for name in os.listdir(folder) if name.endswith(".so") or ".so." in name)
            yield from (os.path.join(folder, name) for name in names)


def _drop_privileges() -> None:
    call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    # RLIMIT_CORE does not stop a dump that the kernel pipes to a crash reporter.
    call("prctl", _PR_SET_DUMPABLE, 0, 0, 0, 0)
    # Root keeps only the right to read, which it needs for libraries in another user's folder (capget(2)).
    header = ctypes.create_string_buffer(struct.pack("=Ii", _CAPABILITY_VERSION_3, 0))
    sets = ctypes.create_string_buffer(struct.calcsize("=6I"))
    call("capget", header, sets)
    kept = struct.unpack_from("=I", sets)[0] & _CAP_DAC_OVERRIDE_AND_READ_SEARCH
    call("capset", header, struct.pack("=6I", kept, kept, 0, 0, 0, 0))
