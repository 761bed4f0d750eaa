"""What differs by operating system.

`Channel` carries bytes and handles from the broker. `confine` turns on every protection that the system
has, and yields the names of those that took hold. `allow_mapping` keeps the input out of the memory limit.
"""

import sys

if sys.platform == "win32":
    from .windows import Channel, allow_mapping, confine
elif sys.platform == "darwin":
    from .macos import allow_mapping, confine
    from .posix import Channel
else:
    from .linux import allow_mapping, confine
    from .posix import Channel

__all__ = ["Channel", "allow_mapping", "confine"]
