"""What midashi costs by itself: its import, and how its time grows with a document."""

import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path

import midashi
from fixtures.pdf import Pdf

from . import books, typesetters
from .table import Table, milliseconds, verdict
from .trial import Trial, timed

_FLAT_PAGES = 5_000
_IMPORT = "import time; start = time.perf_counter(); import midashi; print(time.perf_counter() - start)"


def measure_growth(folder: Path, rounds: int) -> None:
    table = Table("Import and growth", "Work", "Time", "Compared with", "Ratio", "Target")
    seconds = statistics.median(
        float(subprocess.check_output([sys.executable, "-c", _IMPORT])) for _ in range(rounds)
    )
    table.row("`import midashi`", milliseconds(seconds), "", "", verdict("under 40 ms", seconds < 0.04))

    def row(name: str, pairs: list[tuple[float, float]], most: int | None = None) -> None:
        long, short = map(statistics.median, zip(*pairs, strict=True))
        target = verdict(f"at most {most}×", long <= most * short) if most else ""
        table.row(name, milliseconds(long), milliseconds(short), f"{long / short:.2f}×", target)

    trials = [Trial("midashi", "whole", (str(_plain_book(folder, times)),)) for times in (10, 1)]
    row("A book ten times as long", [tuple(trial.time()[0] for trial in trials) for _ in range(rounds)], 12)
    flat, last = _flat_tree(), _FLAT_PAGES - 1
    with midashi.Broker() as broker:
        in_turn = [_last_and_second(broker, flat, range(_FLAT_PAGES)) for _ in range(rounds)]
        row(f"The last of {_FLAT_PAGES:,} flat pages and the second, all asked in turn", in_turn, 2)
        jumps = [_last_and_second(broker, flat, (0, 1, last)) for _ in range(rounds)]
        row("The same, with a jump from the second to the last", jumps)


def _plain_book(folder: Path, times: int) -> Path:
    return books.make(folder / f"plain{times}.pdf", typesetters.plain, headings=times * books.HEADINGS)


def _flat_tree() -> bytes:
    """One array of pages, one of elements and one of ParentTree entries."""
    pdf = Pdf()
    for number in range(_FLAT_PAGES):
        page = pdf.page()
        page.add("H1", f"Chapter {number}")
        page.add("P", "Body text")
    return pdf.save()


def _last_and_second(
    broker: midashi.Broker, data: bytes, pages: range | tuple[int, ...]
) -> tuple[float, float]:
    with broker.open(data) as document:
        times = [timed(partial(document.headings, index))[0] for index in pages]
    return times[-1], times[1]
