"""The command and the environment that start a worker. This module is quick to import: see `prestart`."""

import atexit
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from .system import Child

# A frozen application gets this as its only argument, and must then call `midashi.worker.main.main`.
WORKER_ARGUMENT = "--midashi-worker"

_MARK = "MIDASHI_WORKER"
# What an interpreter, the system's loader or PyInstaller needs. The rest may hold the host's secrets.
_KEPT_NAMES = frozenset(
    {
        "PATH",
        "LD_LIBRARY_PATH",
        "DYLD_LIBRARY_PATH",
        "DYLD_FALLBACK_LIBRARY_PATH",
        "PYTHONHOME",
        "PYTHONDONTWRITEBYTECODE",
        "PYTHONPYCACHEPREFIX",
        "SYSTEMROOT",
        "WINDIR",
    }
)
_KEPT_PREFIX = "_PYI_"
# qpdf makes and frees millions of small objects. Huge pages, and merging freed blocks at once, save it a
# third of its time under glibc. Nothing else reads this.
_ALLOCATOR = {"GLIBC_TUNABLES": "glibc.malloc.mxfast=0:glibc.malloc.hugetlb=1"}

_prestarted: list[Child] = []


def default_command() -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable, WORKER_ARGUMENT]
    return [sys.executable or "python", "-P", "-X", "utf8", "-m", "midashi.worker"]


def launch(command: Sequence[str] | None) -> Child:
    if _MARK in os.environ:
        raise OSError("this process was itself started as a worker, but runs the application instead")
    if command is None:
        with suppress(IndexError):
            return _prestarted.pop()
    return Child(command or default_command(), _environment())


def prestart() -> None:
    """Start the process that the next broker will use, so that it loads while the host does."""
    with suppress(OSError):  # the broker will try again, and say what is wrong
        _prestarted.append(launch(None))
        atexit.register(_end_unused)


def _end_unused() -> None:
    while _prestarted:
        child = _prestarted.pop()
        child.kill()
        child.reap()


def _environment() -> dict[str, str]:
    kept = {
        name: value
        for name, value in os.environ.items()
        if name in _KEPT_NAMES or name.startswith(_KEPT_PREFIX)
    }
    return kept | _ALLOCATOR | {_MARK: "1", "PYTHONPATH": os.pathsep.join(_import_path())}


def _import_path() -> list[str]:
    """The host's own, without the working directory: the untrusted files may lie there."""
    here = None
    with suppress(OSError):  # it may have been deleted
        here = os.getcwd()
    folders = [entry for entry in sys.path if os.path.isabs(entry) and entry != here]
    above_package = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    return [*map(os.fspath, folders), above_package]
