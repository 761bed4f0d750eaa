"""Landlock leaves a few paths readable, and nothing writable (landlock(7)). It came with Linux 5.13."""

import os
import stat
import struct
import sys
from contextlib import suppress
from functools import cache

assert sys.platform == "linux"

from .syscall import syscall

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = 1
_PATH_BENEATH = 1
_READ_FILE, _READ_DIR = 1 << 2, 1 << 3

# How many kinds of file access each version of the interface knows. A kind that is not named stays allowed.
_FILE_ACCESS_KINDS = {1: 13, 2: 14, 3: 15, 4: 15, 5: 16}
_BIND_AND_CONNECT, _NETWORK_VERSION = 0b11, 4
_ABSTRACT_SOCKETS_AND_SIGNALS, _SCOPE_VERSION = 0b11, 6


def is_available() -> bool:
    with suppress(OSError):
        return _version() > 0
    return False


@cache
def ruleset(readable: tuple[str, ...]) -> int:
    """Raises `OSError` where the kernel has no Landlock. A template makes it once, for all its forks."""
    version = _version()
    handled = struct.pack(
        "=QQQ",
        (1 << _FILE_ACCESS_KINDS[min(version, max(_FILE_ACCESS_KINDS))]) - 1,
        _BIND_AND_CONNECT if version >= _NETWORK_VERSION else 0,
        _ABSTRACT_SOCKETS_AND_SIGNALS if version >= _SCOPE_VERSION else 0,
    )
    descriptor = syscall(_CREATE_RULESET, handled, len(handled), 0)
    for path in readable:
        with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
            _allow_reading(descriptor, path)
    return descriptor


def restrict(readable: tuple[str, ...]) -> None:
    descriptor = ruleset(readable)
    try:
        syscall(_RESTRICT_SELF, descriptor, 0)
    finally:
        os.close(descriptor)  # a worker that kept it could add rules for the template's later forks


def _version() -> int:
    return syscall(_CREATE_RULESET, 0, 0, _ASK_VERSION)


def _allow_reading(ruleset: int, path: str) -> None:
    descriptor = os.open(path, os.O_PATH)
    try:
        access = _READ_FILE | (_READ_DIR if stat.S_ISDIR(os.fstat(descriptor).st_mode) else 0)
        syscall(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", access, descriptor), 0)
    finally:
        os.close(descriptor)
