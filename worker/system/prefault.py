"""A fork shares its memory with the template until it writes to it, and each first write is a page fault.

Those take a third of a first page's time, so a spare with a core to itself takes its copies ahead.
"""

import sys
from collections.abc import Callable
from contextlib import suppress

assert sys.platform == "linux"

from .syscall import call

_MADV_POPULATE_WRITE = 23  # Linux 5.14
# A command that arrives meanwhile waits for one such piece, a tenth of a millisecond.
_PIECE_BYTES = 2**18


def heaps() -> list[range]:
    """The addresses of this process's allocators (proc_pid_maps(5)). A confined one cannot look them up."""
    with suppress(OSError), open("/proc/self/maps", "rb") as maps:
        rows = (line.split() for line in maps)
        spans = (row[0] for row in rows if row[1] == b"rw-p" and row[5:] in ([], [b"[heap]"]))
        return [range(*(int(address, 16) for address in span.split(b"-"))) for span in spans]
    return []


def prefault(spans: list[range], is_needed: Callable[[], bool]) -> None:
    for span in spans:
        for start in span[::_PIECE_BYTES]:
            if is_needed():
                return
            with suppress(OSError):  # the kernel is older, or the memory has been given back
                call("madvise", start, min(_PIECE_BYTES, span.stop - start), _MADV_POPULATE_WRITE)
