"""The command and the environment that start a worker. This module is quick to import: see `prestart`."""

import atexit
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from ..system import Child, spawn

# A frozen application gets this as its only argument, and must then call `midashi.worker.main.main`.
WORKER_ARGUMENT = "--midashi-worker"

_MARK = "MIDASHI_WORKER"
# What an interpreter, the system's loader or PyInstaller needs. The rest may hold the host's secrets.
_KEPT_NAMES = ("PYTHONDONTWRITEBYTECODE", "SYSTEMROOT", "WINDIR")
_KEPT_PATHS = (
    "PATH",
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
    "DYLD_FALLBACK_LIBRARY_PATH",
    "PYTHONHOME",
    "PYTHONPYCACHEPREFIX",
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
    return spawn(command or default_command(), _environment())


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
    for name in _KEPT_PATHS:
        # An empty or relative entry would be looked up in the working directory.
        if folders := list(filter(os.path.isabs, os.environ.get(name, "").split(os.pathsep))):
            kept[name] = os.pathsep.join(folders)
    # With no home folder, Python would look for the user's packages under `~` in the working directory.
    own = {_MARK: "1", "PYTHONNOUSERSITE": "1", "PYTHONPATH": os.pathsep.join(_import_path())}
    return kept | _ALLOCATOR | own


def _import_path() -> list[str]:
    """The host's own, without the working directory: the untrusted files may lie there."""
    folders = [entry for entry in sys.path if os.path.isabs(entry) and not _is_working_directory(entry)]
    above_package = os.path.abspath(os.path.join(__file__, *[os.pardir] * len(__name__.split("."))))
    return [*map(os.fspath, folders), above_package]


def _is_working_directory(folder: str) -> bool:
    with suppress(OSError):  # either may have been deleted
        return os.path.samefile(folder, os.curdir)
    return False
