"""The files of a folder on which midashi does worst beside PyMuPDF."""

from pathlib import Path

from .table import Table, milliseconds, times_as
from .trial import Trial

_LISTED = 5
_JOBS = {"headings": "any_headings", "sections": "sections"}


def measure_slowest(name: str, paths: list[Path]) -> None:
    """Every file is timed once, and the worst are timed again, so that a hiccup lists none."""

    def by_ratio(job: str, files: list[Path]) -> list[tuple[Path, float, float]]:
        rows = [(path, *(tool.time_once(job, str(path))[0] for tool in (ours, theirs))) for path in files]
        return sorted(rows, key=lambda row: row[2] / row[1])

    with Trial("midashi") as ours, Trial("PyMuPDF") as theirs:
        for work, job in _JOBS.items():
            table = Table(f"The worst ratios for {work}, of {name}", "File", "midashi", "PyMuPDF", "Ratio")
            suspects = [path for path, *_ in by_ratio(job, paths)[: 3 * _LISTED]]
            for path, own, other in by_ratio(job, suspects)[:_LISTED]:
                table.row(path.name, milliseconds(own), milliseconds(other), times_as(other / own))
