"""What differs by operating system: a `Child` process, and ways to get a read-only descriptor."""

import sys

if sys.platform == "win32":
    from .windows import Child, first_bytes, open_path, private_copy, reopen
elif sys.platform == "darwin":
    from .macos import Child, reopen
    from .posix import first_bytes, open_path, private_copy
else:
    from .linux import Child, private_copy, reopen
    from .posix import first_bytes, open_path

__all__ = ["Child", "first_bytes", "open_path", "private_copy", "reopen"]
