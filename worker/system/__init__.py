"""What differs by operating system.

`Channel` carries bytes and handles from the broker. `confine(memory_bytes, lifeline)` turns on every
protection that the system has, and yields the names of those that took hold.
"""

import sys

if sys.platform == "win32":
    from .windows import Channel, confine
elif sys.platform == "darwin":
    from .macos import confine
    from .posix import Channel
else:
    from .linux import confine
    from .posix import Channel

__all__ = ["Channel", "confine"]
