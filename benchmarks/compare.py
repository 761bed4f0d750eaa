"""midashi against a peer: the same job in turn, and a check that both found the same."""

import json
import statistics
import subprocess
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from .sidecar_client import COMMAND
from .table import Table, milliseconds, times_as
from .tools import Found
from .trial import Memory, Trial, timed

Turn = Callable[[], tuple[float, Found | int | None]]


class Measurement(NamedTuple):
    found: Found
    memory: Memory


class Comparison:
    """One table: a kind of work, on one document after another."""

    def __init__(self, title: str, peer: str, rounds: int, tool: str = "midashi") -> None:
        self._tool, self._peer, self._rounds = tool, peer, rounds
        peaks = f"Peak MiB: host, worker, {peer}"
        self._table = Table(title, "Document", "midashi", peer, "Ratio", "Found", peaks)
        self._ratios: list[float] = []

    def time(self, name: str, *job: str | int) -> None:
        with Trial(self._tool) as ours, Trial(self._peer) as theirs:
            self._row(name, partial(ours.time, *job), partial(theirs.time, *job))

    def time_and_weigh(self, name: str, *job: str | int) -> Measurement:
        with Trial(self._tool) as ours, Trial(self._peer) as theirs:
            memory = ours.memory(*job)
            peaks = f"{memory.peak:.0f}, {memory.worker:.0f}, {theirs.memory(*job).peak:.0f}"
            found = self._row(name, partial(ours.time, *job), partial(theirs.time, *job), peaks)
        return Measurement(found, memory)

    def time_cold(self, path: Path) -> None:
        def ours() -> tuple[float, Found]:
            seconds, record = _cold(COMMAND, "headings", "--json", path)
            return seconds, [(heading["level"], heading["title"]) for heading in record["headings"]]

        script = Path(__file__).with_name("pymupdf_script.py")
        self._row(path.name, ours, lambda: _cold(sys.executable, script, path))

    def print_mean(self) -> None:
        """Of the rows so far."""
        if len(self._ratios) > 1:
            self._table.row(
                "Geometric mean", "", "", times_as(statistics.geometric_mean(self._ratios)), "", ""
            )

    def _row(self, name: str, ours: Turn, theirs: Turn, peaks: str = "") -> Found:
        our_turns, their_turns = zip(*((ours(), theirs()) for _ in range(self._rounds)), strict=True)
        times = [statistics.median(seconds for seconds, _ in turns) for turns in (our_turns, their_turns)]
        self._ratios.append(times[1] / times[0])
        found = our_turns[0][1]
        agreement = agree(found, their_turns[0][1])
        self._table.row(name, *map(milliseconds, times), times_as(self._ratios[-1]), agreement, peaks)
        return found


def agree(ours: Found | int, theirs: Found | int | None) -> str:
    """Levels and titles are compared after NFKC, without white space and in any order."""
    if isinstance(ours, int):
        return f"hits: {ours:,} and {theirs:,}"
    if theirs is None:
        return f"{len(ours):,} headings"
    one, other = _tally(ours), _tally(theirs)
    if one == other:
        return f"the same {one.total():,} headings"
    shared, missing, extra = (tally.total() for tally in (one & other, other - one, one - other))
    return f"DIFFER: {shared:,} shared, {extra:,} ours alone, {missing:,} theirs alone"


def _tally(found: Found) -> Counter[tuple[int, str]]:
    bare = ((level, "".join(unicodedata.normalize("NFKC", title).split())) for level, title in found)
    return Counter(heading for heading in bare if heading[1])


def _cold(*command: str | Path) -> tuple[float, dict]:
    seconds, finished = timed(lambda: subprocess.run(command, capture_output=True))
    return seconds, json.loads(finished.stdout.splitlines()[-1])
