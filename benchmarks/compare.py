"""midashi against a peer: the same job in turn, and a check that both found the same headings."""

import json
import statistics
import subprocess
import sys
import sysconfig
import unicodedata
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from .table import Table, milliseconds, verdict
from .tools import Found
from .trial import Memory, Trial, timed

COMMAND = Path(sysconfig.get_path("scripts"), "midashi")
Run = Callable[[], tuple[float, Found | None]]


class Outcome(NamedTuple):
    ratio: float
    found: Found
    memory: Memory


class Comparison:
    """One table: a kind of work, on one document after another."""

    def __init__(self, title: str, peer: str, rounds: int) -> None:
        self._peer, self._rounds = peer, rounds
        peaks = f"Peak MiB: host, worker, {peer}"
        self._table = Table(title, "Document", "midashi", peer, "Ratio", "Target", "Headings", peaks)

    def warm(self, name: str, target: float | None, job: str, *arguments: str | int) -> Outcome:
        ours, theirs = Trial("midashi", job, arguments), Trial(self._peer, job, arguments)
        memory = ours.memory()
        peaks = f"{memory.peak:.0f}, {memory.worker:.0f}, {theirs.memory().peak:.0f}"
        return Outcome(*self._row(name, target, ours.time, theirs.time, peaks), memory)

    def cold(self, path: Path, target: float) -> None:
        def ours() -> tuple[float, Found]:
            seconds, record = _cold(COMMAND, "headings", "--json", path)
            return seconds, [(heading["level"], heading["title"]) for heading in record["headings"]]

        script = Path(__file__).with_name("pymupdf_script.py")
        self._row(path.name, target, ours, lambda: _cold(sys.executable, script, path), "")

    def mean(self, ratios: list[float], target: float) -> None:
        if len(ratios) > 1:
            self._table.row(
                "Geometric mean", "", "", *_judge(statistics.geometric_mean(ratios), target), "", ""
            )

    def _row(
        self, name: str, target: float | None, ours: Run, theirs: Run, peaks: str
    ) -> tuple[float, Found]:
        our_runs, their_runs = zip(*((ours(), theirs()) for _ in range(self._rounds)), strict=True)
        times = [statistics.median(seconds for seconds, _ in runs) for runs in (our_runs, their_runs)]
        ratio, found = times[1] / times[0], our_runs[0][1]
        agreement = agree(found, their_runs[0][1])
        self._table.row(name, *map(milliseconds, times), *_judge(ratio, target), agreement, peaks)
        return ratio, found


def agree(ours: Found, theirs: Found | None) -> str:
    """Levels and titles are compared after NFKC, without white space and in any order."""
    if theirs is None:
        return f"{len(ours):,}"
    one, other = _tally(ours), _tally(theirs)
    if one == other:
        return f"the same {one.total():,}"
    shared, missing, extra = (tally.total() for tally in (one & other, other - one, one - other))
    return f"DIFFER: {shared:,} shared, {extra:,} ours alone, {missing:,} theirs alone"


def _tally(found: Found) -> Counter[tuple[int, str]]:
    bare = ((level, "".join(unicodedata.normalize("NFKC", title).split())) for level, title in found)
    return Counter(heading for heading in bare if heading[1])


def _judge(ratio: float, target: float | None) -> tuple[str, str]:
    return f"{ratio:.2f}×", verdict(f"{target:g}×", ratio >= target) if target else ""


def _cold(*command: str | Path) -> tuple[float, dict]:
    seconds, finished = timed(lambda: subprocess.run(command, capture_output=True))
    return seconds, json.loads(finished.stdout.splitlines()[-1])
