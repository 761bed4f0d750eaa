"""What midashi costs by itself: its import, and how its time grows with a document."""

import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path

import midashi
from fixtures.pdf import Pdf

from . import books, typesetters
from .documents import page_count
from .table import Table, milliseconds, times_as
from .trial import Trial, timed

_FLAT_PAGES = 5_000
_HEADINGS_IN_1000_PAGES = 1_235
_IMPORT = "import time; start = time.perf_counter(); import midashi; print(time.perf_counter() - start)"


def measure_growth(folder: Path, rounds: int) -> None:
    _long_books(folder, rounds)
    table = Table("Import and page requests", "Work", "Time", "Compared with", "Ratio")
    imports = (float(subprocess.check_output([sys.executable, "-c", _IMPORT])) for _ in range(rounds))
    table.row("`import midashi`", milliseconds(statistics.median(imports)), "", "")
    flat, last = _flat_tree(), _FLAT_PAGES - 1
    with midashi.Broker() as broker:
        for name, pages in (
            (f"The last of {_FLAT_PAGES:,} flat pages and the second, all asked in turn", range(_FLAT_PAGES)),
            ("The same, with a jump from the second to the last", (0, 1, last)),
        ):
            table.row(name, *_compared([_last_and_second(broker, flat, pages) for _ in range(rounds)]))


def _long_books(folder: Path, rounds: int) -> None:
    paths = [_plain_book(folder, times) for times in (10, 1)]
    pages = [f"{page_count(path):,} pages" for path in paths]
    table = Table("A book ten times as long", "Work", *pages, "Ratio", "Headings", "Worker's peak, MiB")
    for work, job in (("Headings", "whole"), ("Sections", "sections")):
        with Trial("midashi") as trial:
            peaks = [f"{trial.memory(job, str(path)).worker:.0f}" for path in paths]
            turns = [[trial.time(job, str(path)) for path in paths] for _ in range(rounds)]
        times = _compared([(long, short) for (long, _), (short, _) in turns])
        table.row(work, *times, " and ".join(f"{len(found):,}" for _, found in turns[0]), " and ".join(peaks))


def _compared(pairs: list[tuple[float, float]]) -> tuple[str, str, str]:
    long, short = map(statistics.median, zip(*pairs, strict=True))
    return milliseconds(long), milliseconds(short), times_as(long / short)


def _plain_book(folder: Path, times: int) -> Path:
    headings = times * _HEADINGS_IN_1000_PAGES
    return books.make(folder / f"plain-{headings}.pdf", typesetters.plain, headings=headings)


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
