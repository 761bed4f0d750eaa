"""Confinement on macOS."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import suppress

import psutil

from ...protocol.protections import Mechanism

assert sys.platform == "darwin"

import resource

from .posix import exit_on_crash, libc, prepare_to_die, start_watchdog

# malloc reserves address space in large regions, well ahead of using it.
_RESERVED_AHEAD_BYTES = 2**30

# `(deny default)` leaves process information open, and with it the host's arguments and environment.
_PROFILE = b"""
(version 1)
(deny default (with no-log))
(deny process-info* (with no-log))
(allow process-info-pidinfo (target self))
(allow signal (target self))
(allow file-read-metadata)
(allow sysctl-read
    (sysctl-name "hw.activecpu") (sysctl-name "hw.ncpu") (sysctl-name "hw.memsize")
    (sysctl-name "hw.pagesize_compat") (sysctl-name "kern.osrelease") (sysctl-name "kern.osversion")
    (sysctl-name "kern.osproductversion") (sysctl-name "kern.usrstack64") (sysctl-name-prefix "hw.optional."))
(allow file-read-data
    (subpath "/Library/Fonts") (subpath "/System/Library/Fonts")
    (subpath "/usr/lib") (subpath "/System/Library/Frameworks") (subpath "/System/Library/PrivateFrameworks")
    (literal "/dev/urandom"))
"""

_has_watchdog = False
_address_space: int | None = None


def can_fork() -> bool:
    """The system's frameworks are not safe in a fork."""
    return False


def tie_to_broker(lifeline: int | None) -> None:
    global _has_watchdog
    assert lifeline is not None
    os.chdir("/")
    with suppress(OSError):
        start_watchdog(lifeline)
        _has_watchdog = True


def confine(memory_bytes: int, lifeline: int | None) -> Iterator[Mechanism]:
    if _has_watchdog:
        yield "orphan_guard"
    prepare_to_die()
    exit_on_crash()
    with suppress(OSError, ValueError):
        _limit_address_space(memory_bytes)
        yield "memory_limit"
    if _enter_sandbox():
        yield "seatbelt"


def font_folders() -> tuple[str, ...] | None:
    """PDFium knows where they are."""
    return None


def allow_mapping(size: int, *, is_last: bool) -> None:
    """RLIMIT_AS counts a mapped file. Once no larger one can follow, the limit is made a hard one."""
    if _address_space is not None:
        with suppress(OSError, ValueError):
            _set_limit(_address_space + size, is_hard=is_last)


def _limit_address_space(memory_bytes: int) -> None:
    """The limit is enforced from macOS 12, and must exceed the hundreds of GiB that are reserved at start."""
    global _address_space
    limit = psutil.Process().memory_info().vms + memory_bytes + _RESERVED_AHEAD_BYTES
    _set_limit(limit, is_hard=False)
    _address_space = limit


def _set_limit(limit: int, *, is_hard: bool) -> None:
    hard = limit if is_hard else resource.getrlimit(resource.RLIMIT_AS)[1]
    resource.setrlimit(resource.RLIMIT_AS, (limit, hard))


def _enter_sandbox() -> bool:
    enter = getattr(libc, "sandbox_init_with_parameters", None)
    no_parameters, error = (ctypes.c_char_p * 1)(), ctypes.c_char_p()
    return enter is not None and not enter(_PROFILE, ctypes.c_uint64(0), no_parameters, ctypes.byref(error))
