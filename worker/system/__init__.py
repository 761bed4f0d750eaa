"""What differs by operating system.

`Channel` carries bytes and handles from the broker, and `tie_to_broker` makes the process die with it.
`confine` turns on every mechanism that the system has, and yields the names of those that took hold.
`allow_mapping` keeps the input out of the memory limit. `start_program` and `reach_process` are harmless
attempts at what is forbidden.
"""

import sys

if sys.platform == "win32":
    from .windows import (
        Channel,
        allow_mapping,
        can_fork,
        confine,
        font_folders,
        reach_process,
        read_at,
        start_program,
        tie_to_broker,
    )
elif sys.platform == "darwin":
    from .macos import allow_mapping, can_fork, confine, font_folders, tie_to_broker
    from .posix import Channel, reach_process, read_at, start_program
else:
    from .linux import allow_mapping, can_fork, confine, font_folders, tie_to_broker
    from .posix import Channel, reach_process, read_at, start_program

__all__ = [
    "Channel",
    "allow_mapping",
    "can_fork",
    "confine",
    "font_folders",
    "reach_process",
    "read_at",
    "start_program",
    "tie_to_broker",
]
