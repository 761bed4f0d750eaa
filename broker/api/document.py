"""An open document, and the requests that it takes."""

import weakref
from concurrent.futures import Future
from typing import Any, Self, TypeVar, Unpack

from ...protocol.geometry import PageGeometry, Rotation
from ...protocol.picture import Clip, Picture
from ...protocol.requests import (
    ListLinks,
    ListPages,
    Measure,
    Query,
    ReadHeadings,
    ReadRequest,
    ReadSections,
    ReadText,
    Render,
    Request,
    Search,
)
from ...protocol.results import About, Format, Outline, OutlinePart, Sections, SectionsPart, Source
from ...protocol.viewing import Hits, HitsPart, Link, TextLayer
from ..jobs.future import JobFuture
from ..jobs.job import Job, Options
from ..jobs.open_file import OpenFile
from ..jobs.outcome import Outcome
from ..jobs.query import asking
from ..jobs.read_job import ReadJob
from ..jobs.stream_job import StreamJob
from ..pool.pool import Pool
from .stream import Stream

T = TypeVar("T")


class Document:
    """A PDF or Word file that a broker holds open. Get one from `Broker.open`.

    Each request comes as a call that waits and as a `submit` call that gives a future. All take `timeout`,
    in seconds, a `cancel` token and a `priority`.
    """

    def __init__(self, broker: object, pool: Pool, file: OpenFile, about: About) -> None:
        self._broker = broker  # which would close if it were collected
        self._pool = pool
        self._file = file
        self._about = about
        self._release = weakref.finalize(self, pool.release, file)
        self._release.atexit = False

    @property
    def format(self) -> Format:
        return self._about.format

    @property
    def title(self) -> str | None:
        return self._about.title

    @property
    def page_count(self) -> int | None:
        return self._about.page_count

    def headings(
        self, page_index: int | None = None, source: Source = "auto", **options: Unpack[Options]
    ) -> Outline:
        """The headings of the whole document, or of one page."""
        return self._submit(ReadHeadings(page_index=page_index, source=source), options).wait()

    def submit(
        self, page_index: int | None = None, source: Source = "auto", **options: Unpack[Options]
    ) -> Future[Outline]:
        return JobFuture(self._submit(ReadHeadings(page_index=page_index, source=source), options))

    def stream(
        self, page_index: int | None = None, source: Source = "auto", **options: Unpack[Options]
    ) -> Stream[OutlinePart]:
        """The headings in parts, as they are verified."""
        return self._stream(ReadHeadings(page_index=page_index, source=source), options)

    def sections(self, source: Source = "auto", **options: Unpack[Options]) -> Sections:
        """The text under each heading."""
        return self._submit(ReadSections(source=source), options).wait()

    def submit_sections(self, source: Source = "auto", **options: Unpack[Options]) -> Future[Sections]:
        return JobFuture(self._submit(ReadSections(source=source), options))

    def stream_sections(self, source: Source = "auto", **options: Unpack[Options]) -> Stream[SectionsPart]:
        """The sections in batches. No section is split."""
        return self._stream(ReadSections(source=source), options)

    def search(self, query: str, start_page_index: int = 0, **options: Unpack[Options]) -> Hits:
        """Where a text stands, whatever its case, width, accents and line wraps."""
        return self._submit(Search(query, start_page_index), options).wait()

    def submit_search(
        self, query: str, start_page_index: int = 0, **options: Unpack[Options]
    ) -> Future[Hits]:
        return JobFuture(self._submit(Search(query, start_page_index), options))

    def stream_search(
        self, query: str, start_page_index: int = 0, **options: Unpack[Options]
    ) -> Stream[HitsPart]:
        """The hits as they are found: from that page to the end, and then from the first page on."""
        return self._stream(Search(query, start_page_index), options)

    def text(self, page_index: int, **options: Unpack[Options]) -> TextLayer:
        """A page's text in reading order, and where each word stands."""
        return self._submit(ReadText(page_index), options).wait()

    def submit_text(self, page_index: int, **options: Unpack[Options]) -> Future[TextLayer]:
        return JobFuture(self._submit(ReadText(page_index), options))

    def links(self, page_index: int, **options: Unpack[Options]) -> tuple[Link, ...]:
        """A page's links to other pages, and to addresses that are safe to open."""
        return self._submit(ListLinks(page_index), options).wait()

    def submit_links(self, page_index: int, **options: Unpack[Options]) -> Future[tuple[Link, ...]]:
        return JobFuture(self._submit(ListLinks(page_index), options))

    def pages(self, **options: Unpack[Options]) -> tuple[PageGeometry, ...]:
        """The geometry of every page. No page's content is read."""
        return self._submit(ListPages(), options).wait()

    def submit_pages(self, **options: Unpack[Options]) -> Future[tuple[PageGeometry, ...]]:
        return JobFuture(self._submit(ListPages(), options))

    def geometry(self, page_index: int, **options: Unpack[Options]) -> PageGeometry:
        """A page's boxes and rotation, which convert between its points and a viewer's pixels."""
        return self._submit(Measure(page_index), options).wait()

    def submit_geometry(self, page_index: int, **options: Unpack[Options]) -> Future[PageGeometry]:
        return JobFuture(self._submit(Measure(page_index), options))

    def render(
        self,
        page_index: int,
        scale: float = 1,
        rotation: Rotation = 0,
        clip: Clip | None = None,
        **options: Unpack[Options],
    ) -> Picture:
        """A page's pixels, at `scale` pixels per point and turned clockwise by `rotation` degrees.

        `clip` asks for only a part of them, as (left, top, right, bottom).
        """
        return self._submit(Render(page_index, scale, rotation, clip), options).wait()

    def submit_render(
        self,
        page_index: int,
        scale: float = 1,
        rotation: Rotation = 0,
        clip: Clip | None = None,
        **options: Unpack[Options],
    ) -> Future[Picture]:
        return JobFuture(self._submit(Render(page_index, scale, rotation, clip), options))

    def close(self) -> None:
        """Cancel the document's requests and let go of the file, which can then be saved over."""
        self._close().wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<midashi.Document format={self.format!r} page_count={self.page_count}>"

    def _submit(self, request: Request[T], options: Options) -> Outcome[T]:
        """The way in for every request, from this class, from asyncio and from the sidecar."""
        request.validate(self._about)
        limits = self._pool.settings.limits
        job: Job[T]
        if isinstance(request, ReadRequest):
            job = ReadJob(self._file, request, limits, **options)
        else:
            assert isinstance(request, Query)
            job = asking(self._file, request, limits, **options)
        self._start(job)
        return job.outcome

    def _stream(self, request: ReadRequest[Any], options: Options) -> Stream[Any]:
        request.validate(self._about)
        job, pool = StreamJob(self._file, request, self._pool.settings.limits, **options), self._pool
        self._start(job)
        return Stream(job, lambda: pool.supervisor.review(job))

    def _start(self, job: Job[Any]) -> None:
        self._pool.submit(job)
        job.outcome.on_done(lambda: self)  # the listener keeps the document alive while the job runs

    def _close(self) -> Outcome[None]:
        self._release()
        return self._pool.once_free(self._file)
