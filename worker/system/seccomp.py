"""A blocklist of system calls, as a classic BPF program (seccomp(2)).

An allowlist would break whenever the C library or a parser took up another harmless call.
"""

import ctypes
import errno
import mmap
import os
import struct
import sys
from collections.abc import Iterable
from functools import cache

assert sys.platform == "linux"

import fcntl

from .syscall import call
from .syscall_numbers import ARCHITECTURES, CONDITIONAL, FIRST_RECENT, FORBIDDEN

Instruction = tuple[int, int, int, int]
"""An operation, how far to jump if true and if false, and an operand."""
Program = list[Instruction]

_INSTRUCTION = struct.Struct("=HBBI")
_PR_SET_SECCOMP, _MODE_FILTER = 22, 2
_LOAD, _RETURN = 0x20, 0x06
_EQUALS, _AT_LEAST, _HAS_ANY_BIT = 0x15, 0x35, 0x45
# Offsets in `struct seccomp_data`. Each argument is two little-endian words.
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16
_MAP_GROWSDOWN = 0x100

_ALLOW: Program = [(_RETURN, 0, 0, 0x7FFF0000)]


def _fail(code: int) -> Program:
    return [(_RETURN, 0, 0, 0x00050000 | code)]


_DENY = _fail(errno.EPERM)


def restrict(lifeline: int, may_open: bool) -> None:
    """Raises `OSError` where the kernel has no seccomp, or the architecture is one that we do not know."""
    install(fixed_rules(may_open) + assemble(_rules(_own_conditions(os.getpid(), lifeline)) + _ALLOW))


def install(code: bytes) -> None:
    buffer, instructions = ctypes.create_string_buffer(code), len(code) // _INSTRUCTION.size
    call(
        "prctl",
        _PR_SET_SECCOMP,
        _MODE_FILTER,
        struct.pack("HP", instructions, ctypes.addressof(buffer)),
        0,
        0,
    )


def assemble(program: Program) -> bytes:
    return b"".join(_INSTRUCTION.pack(*each) for each in program)


@cache
def fixed_rules(may_open: bool) -> bytes:
    """The rules that are the same for every process. A template assembles them once, for all its forks."""
    program = [_load(_ARCHITECTURE), (_EQUALS, 1, 0, _architecture()[1]), *_DENY, _load(_NUMBER)]
    # Libraries fall back on older calls when told that a recent one is missing. This also covers x32.
    program += _when(_AT_LEAST, FIRST_RECENT, _fail(errno.ENOSYS))
    return assemble(program + _rules(dict.fromkeys(FORBIDDEN, _DENY) | _conditions(may_open)))


def _architecture() -> tuple[int, int]:
    machine = os.uname().machine
    if machine not in ARCHITECTURES or struct.calcsize("P") != 8:
        raise OSError(errno.ENOSYS, machine)
    return ARCHITECTURES[machine]


def _rules(verdicts: dict[str, Program]) -> Program:
    column, program = _architecture()[0], []
    for name, verdict in verdicts.items():
        if (number := (FORBIDDEN.get(name) or CONDITIONAL[name])[column]) is not None:
            program += _when(_EQUALS, number, verdict)
    return program


def _conditions(may_open: bool) -> dict[str, Program]:
    writing = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
    harmless = (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC)
    # Without Landlock, nothing could keep a worker to the fonts. Nor does it see a pipe in /proc/self/fd.
    reading = _ALLOW if may_open else _DENY
    return {
        "open": _deny_if(1, _HAS_ANY_BIT, writing) + reading,
        "openat": _deny_if(2, _HAS_ANY_BIT, writing) + reading,
        # RLIMIT_DATA counts neither stacks nor shared anonymous memory.
        "mmap": _deny_if(3, _HAS_ANY_BIT, _MAP_GROWSDOWN)
        + _when(_HAS_ANY_BIT, mmap.MAP_SHARED, _when(_HAS_ANY_BIT, mmap.MAP_ANONYMOUS, _DENY))
        + _ALLOW,
        # Nor does it count memory that has been filled and then made read-only.
        **dict.fromkeys(("mprotect", "pkey_mprotect"), _allow_if(2, _HAS_ANY_BIT, mmap.PROT_WRITE) + _DENY),
        "ioctl": _fail(errno.ENOTTY),
        # Other commands lock the document, send signals, or disarm the lifeline.
        "fcntl": _allow_only(1, harmless),
        # Limits may be read. The pointer to new ones must be null in both of its words.
        "prlimit64": [_load(_ARGUMENTS + 8 * 2 + 4), *_when(_AT_LEAST, 1, _DENY), *_allow_only(2, [0])],
    }


def _own_conditions(pid: int, lifeline: int) -> dict[str, Program]:
    """A worker may signal only itself, and may not let go of its lifeline."""
    signalling = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")
    return {
        "close": _deny_if(0, _EQUALS, lifeline) + _ALLOW,
        **dict.fromkeys(("dup2", "dup3"), _deny_if(1, _EQUALS, lifeline) + _ALLOW),
        **dict.fromkeys(signalling, _allow_only(0, [pid])),
    }


def _deny_if(argument: int, test: int, operand: int) -> Program:
    return [_load(_ARGUMENTS + 8 * argument), *_when(test, operand, _DENY)]


def _allow_if(argument: int, test: int, operand: int) -> Program:
    return [_load(_ARGUMENTS + 8 * argument), *_when(test, operand, _ALLOW)]


def _allow_only(argument: int, values: Iterable[int]) -> Program:
    allowances = [each for value in values for each in _when(_EQUALS, value, _ALLOW)]
    return [_load(_ARGUMENTS + 8 * argument), *allowances, *_DENY]


def _when(test: int, operand: int, then: Program) -> Program:
    return [(test, 0, len(then), operand), *then]


def _load(offset: int) -> Instruction:
    return _LOAD, 0, 0, offset
