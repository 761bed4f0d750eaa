"""The code that a worker loads only when it has the need or the time, and where that code lies."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import ModuleSpec
from importlib.util import find_spec

from ..protocol.results import Format

_PARSERS = ("pikepdf", "pypdfium2_raw", "lxml")
_THEIR_NEEDS = ("PIL", "_cffi_backend", "cryptography", "msoffcrypto", "olefile", "packaging")
_PACKAGE_FOLDERS = ("site-packages", "dist-packages")
_WORKER = os.path.dirname(os.path.abspath(__file__))


def preload(format: Format) -> None:
    from . import formats  # noqa: F401

    if format == "pdf":
        from .pdf.content import skim
        from .pdf.reader import PdfReader  # noqa: F401

        skim.compile_ahead()
    else:
        from .docx.reader import DocxReader  # noqa: F401


def prepare_for_confinement() -> set[str]:
    """Make later imports work in a confined process. Gives the files and folders that they must read.

    An entry of `sys.path` is not among them unless it is a place for packages: it may hold a user's files.
    """
    specs = {name: spec for name in (*_PARSERS, *_THEIR_NEEDS) if (spec := find_spec(name))}
    if getattr(sys, "frozen", False):
        return {sys.executable, getattr(sys, "_MEIPASS", _WORKER)}
    _cache_bytecode(specs.get("pikepdf"))
    sys.meta_path.insert(0, _Remembered(specs))
    paths = {path for spec in specs.values() for path in _places(spec)}
    return {*paths, *_own_folders(), *_interpreter_folders()}


class _Remembered:
    """Finds modules in folders that can no longer be listed."""

    def __init__(self, specs: dict[str, ModuleSpec]) -> None:
        self._specs = specs

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return self._specs.get(name)


def _places(spec: ModuleSpec) -> Iterator[str]:
    for path in spec.submodule_search_locations or [spec.origin or ""]:
        yield path
        yield f"{path}.libs"  # where a wheel keeps its native libraries


def _own_folders() -> list[str]:
    """In a checkout these are links, so the package's folder does not contain them."""
    package = os.path.dirname(_WORKER)
    return [package, _WORKER, os.path.join(package, "protocol")]


def _interpreter_folders() -> Iterator[str]:
    standard_library = os.path.dirname(os.__file__)
    yield standard_library
    for prefix in {sys.base_prefix, sys.base_exec_prefix}:
        yield os.path.join(prefix, sys.platlibdir)
    yield from (entry for entry in sys.path if os.path.basename(entry) in _PACKAGE_FOLDERS)


def _cache_bytecode(parser: ModuleSpec | None) -> None:
    """A confined worker cannot write bytecode, and some installers write none. Every start would compile."""
    if sys.dont_write_bytecode:
        return
    for spec in (parser, find_spec(".formats", __package__)):
        if spec and spec.origin and spec.cached and _lacks_cache(spec.origin, spec.cached):
            with suppress(ImportError):
                preload("pdf")
                preload("docx")


def _lacks_cache(source: str, cached: str) -> bool:
    return not os.path.exists(cached) and os.access(sys.pycache_prefix or os.path.dirname(source), os.W_OK)
