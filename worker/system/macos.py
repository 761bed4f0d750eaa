"""Confinement on macOS."""

import ctypes
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress

from ...protocol.protections import Mechanism
from ..libraries import prepare_for_confinement

assert sys.platform == "darwin"

import resource

from .posix import libc, prepare_to_die, start_watchdog

# malloc reserves address space in large regions, well ahead of using it.
_RESERVED_AHEAD_BYTES = 2**30
# qpdf and PDFium each map the input.
_MAPPINGS = 2

# The last rule that matches decides. Reading is denied where users keep files, and not everywhere,
# because the places from which the system loads its own libraries change between releases.
_PROFILE = """
(version 1)
(allow default)
(deny network* system-socket file-write* signal)
(deny process-fork process-exec* job-creation lsopen appleevent-send mach-lookup)
(allow signal (target self))
(allow mach-lookup (global-name "com.apple.fonts") (global-name "com.apple.FontObjectsServer"))
(deny file-read-data
    (subpath "/Users") (subpath "/Volumes") (subpath "/private/tmp")
    (subpath "/private/var/tmp") (subpath "/private/var/folders") (subpath "/private/var/root"))
"""

_address_space: int | None = None


def confine(memory_bytes: int, lifeline: int | None) -> Iterator[Mechanism]:
    assert lifeline is not None
    with suppress(OSError):
        start_watchdog(lifeline)
        yield "orphan_guard"
    readable = prepare_for_confinement()
    prepare_to_die()
    with suppress(OSError, ValueError):
        _limit_address_space(memory_bytes)
        yield "memory_limit"
    if _enter_sandbox(readable):
        yield "seatbelt"


def allow_mapping(size: int) -> None:
    """RLIMIT_AS counts a mapped file, so it moves with the size of each document."""
    if _address_space is not None:
        with suppress(OSError, ValueError):
            _set_soft_limit(_address_space + _MAPPINGS * size)


def _limit_address_space(memory_bytes: int) -> None:
    """The limit is enforced from macOS 12, and must exceed the hundreds of GiB that are reserved at start."""
    import psutil

    global _address_space
    limit = psutil.Process().memory_info().vms + memory_bytes + _RESERVED_AHEAD_BYTES
    _set_soft_limit(limit)
    _address_space = limit


def _set_soft_limit(limit: int) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (limit, resource.getrlimit(resource.RLIMIT_AS)[1]))


def _enter_sandbox(readable: Iterable[str]) -> bool:
    """Paths go in as parameters, so that none needs quoting. The sandbox compares resolved paths."""
    enter = getattr(libc, "sandbox_init_with_parameters", None)
    if enter is None:
        return False
    paths = {f"PATH{index}": os.path.realpath(path) for index, path in enumerate(filter(None, readable))}
    profile = _PROFILE + "".join(f'(allow file-read-data (subpath (param "{key}")))\n' for key in paths)
    flat = [os.fsencode(text) for pair in paths.items() for text in pair]
    parameters = (ctypes.c_char_p * (len(flat) + 1))(*flat, None)
    error = ctypes.c_char_p()
    return not enter(profile.encode(), ctypes.c_uint64(0), parameters, ctypes.byref(error))
