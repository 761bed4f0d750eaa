"""Random bytes for qpdf that need no file.

qpdf asks for a few whenever it checks an AES-256 password. Left alone it opens /dev/urandom for them, which a
confined worker may be unable to do. `QUtil::setRandomDataProvider` is public, but pikepdf does not wrap it.
"""

import ctypes
import os
from contextlib import suppress

from pikepdf import _core

_SET_PROVIDER = "_ZN5QUtil21setRandomDataProviderEP18RandomDataProvider"


@ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)
def _provide(provider: int, target: int, length: int) -> None:
    ctypes.memmove(target, os.urandom(length), length)


# A C++ object is a pointer to its virtual functions: two destructors, never called, and `provideRandomData`.
_functions = (ctypes.c_void_p * 3)(None, None, ctypes.cast(_provide, ctypes.c_void_p))
_provider = ctypes.c_void_p(ctypes.addressof(_functions))

# Windows names the function otherwise, and qpdf needs no file there.
with suppress(AttributeError):
    ctypes.CDLL(_core.__file__)[_SET_PROVIDER](ctypes.byref(_provider))
