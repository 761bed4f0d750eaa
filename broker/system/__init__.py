"""What differs by operating system: a `Child` process, and a read-only descriptor of a file."""

import sys

if sys.platform == "win32":
    from .windows import Child, spawn
    from .windows_files import (
        change_time,
        describe_entry,
        duplicate,
        open_path,
        private_copy,
        read_at,
        reopen,
    )
elif sys.platform == "darwin":
    from .macos import Child, spawn
    from .posix_files import change_time, describe_entry, duplicate, open_path, private_copy, read_at, reopen
else:
    from .linux import Child, spawn
    from .linux import ForkedChild as ForkedChild
    from .linux_files import private_copy, reopen
    from .posix_files import change_time, describe_entry, duplicate, open_path, read_at

# On Windows some programs cannot save over a file that a process has open, so closing waits for the worker.
OPEN_FILES_ARE_BUSY = sys.platform == "win32"

__all__ = [
    "OPEN_FILES_ARE_BUSY",
    "Child",
    "change_time",
    "describe_entry",
    "duplicate",
    "open_path",
    "private_copy",
    "read_at",
    "reopen",
    "spawn",
]
