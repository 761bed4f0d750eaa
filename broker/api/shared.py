"""One call for one file, on a broker that starts at first use."""

from typing import TypeVar, Unpack

from ...protocol.requests import ReadHeadings, ReadRequest, ReadSections
from ...protocol.results import Outline, Sections, Source
from ..handle import File
from ..jobs.job import Options
from ..jobs.open_file import OpenFile
from ..jobs.read_job import ReadJob
from .broker import Broker

T = TypeVar("T")

_shared: dict[str, Broker] = {}


def headings(
    file: File,
    *,
    password: str | None = None,
    repair: bool = True,
    page_index: int | None = None,
    source: Source = "auto",
    **options: Unpack[Options],
) -> Outline:
    """The headings of a PDF or Word file, given as a path, bytes or a binary file."""
    request = ReadHeadings(page_index=page_index, source=source)
    return _read(file, OpenFile(password, repair), request, options)


def sections(
    file: File,
    *,
    password: str | None = None,
    repair: bool = True,
    source: Source = "auto",
    **options: Unpack[Options],
) -> Sections:
    """The text under each heading of a PDF or Word file."""
    return _read(file, OpenFile(password, repair), ReadSections(source=source), options)


def _read(source: File, file: OpenFile, request: ReadRequest[T], options: Options) -> T:
    """Opening and reading are one job, so that one timeout covers both."""
    # No lock, which a fork could inherit held. The loser of a race is collected, and so closed.
    pool = (_shared.get("broker") or _shared.setdefault("broker", Broker()))._pool
    job: ReadJob[T] = ReadJob(file, request, pool.settings.limits, **options)
    try:
        pool.open(source, job)
        return job.outcome.wait()
    finally:
        pool.release(file)
        pool.once_free(file).wait()
