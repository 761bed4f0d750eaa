"""Random bytes for qpdf that need no file.

qpdf asks for a few whenever it checks an AES-256 password. Left alone it opens /dev/urandom for them, or
loads a library on Windows, which a confined worker cannot. pikepdf does not wrap `setRandomDataProvider`.
"""

import ctypes
import os
import sys
from pathlib import Path

from pikepdf import _core

_Provide = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)


def _provide(provider: int, target: int, length: int) -> None:
    ctypes.memmove(target, os.urandom(length), length)


# A C++ object begins with a pointer to its virtual functions. `provideRandomData` follows one destructor or
# two, by the compiler, and no destructor is ever called.
_functions = (_Provide * 3)(*[_Provide(_provide)] * 3)
_provider = ctypes.c_void_p(ctypes.addressof(_functions))


def _install() -> None:
    if sys.platform == "win32":
        libraries = Path(_core.__file__).parent.parent.glob("pikepdf*/qpdf*.dll")
        name = "?setRandomDataProvider@QUtil@@YAXPEAVRandomDataProvider@@@Z"
    else:
        libraries = [Path(_core.__file__)]  # a library's symbols include those of the libraries that it needs
        name = "_ZN5QUtil21setRandomDataProviderEP18RandomDataProvider"
    for library in libraries:
        if set_provider := getattr(ctypes.CDLL(str(library)), name, None):
            set_provider(ctypes.byref(_provider))


_install()
