"""What a worker is kept from doing, and by which means."""

from typing import Literal, get_args

# Each names a thing that a worker has tried and been refused.
Protection = Literal[
    "read_file",
    "write_file",
    "change_document",
    "create_socket",
    "start_program",
    "signal_process",
    "reserve_memory",
]
PROTECTIONS: tuple[Protection, ...] = get_args(Protection)

# Each names a facility of the system that accepted its settings. That does not show what it enforces.
Mechanism = Literal[
    "memory_watch",
    "memory_limit",
    "orphan_guard",
    "landlock",
    "seccomp",
    "seatbelt",
    "job",
    "no_privileges",
    "untrusted_integrity",
    "no_child_processes",
]
