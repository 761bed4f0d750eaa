"""Linux system calls that the standard library does not wrap."""

import ctypes
import os
import sys

assert sys.platform == "linux"

from .posix import libc

Argument = int | bytes | ctypes.Array[ctypes.c_char]


def syscall(number: int, *arguments: Argument) -> int:
    return call("syscall", number, *arguments)


def call(function: str, *arguments: Argument) -> int:
    """These functions are variadic and read whole words, of which a C `int` would fill only half."""
    words = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(libc, function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
