"""An open document, and the requests that it takes."""

import math
import weakref
from concurrent.futures import Future
from typing import Any, Self, get_args

from ..protocol.geometry import PageGeometry, Rotation
from ..protocol.messages import Draw, Drawn, Measure, Measured
from ..protocol.picture import Picture
from ..protocol.results import About, Format, Outline, Sections, Source
from .cancel import Cancel
from .checks import check_geometry, check_picture
from .collect import Budget
from .halves import reading
from .jobs import Job, Query
from .pool import Pool
from .promise import wait_for
from .readings import Reading, Selection, check_page
from .session import Session
from .stream import Stream, Streaming


class Document:
    """A PDF or Word file that a broker holds open. Get one from `Broker.open`.

    Each request comes as a call that waits and as a `submit` call that gives a future.
    """

    def __init__(self, broker: object, pool: Pool, session: Session, about: About) -> None:
        self._broker = broker  # which would close if it were collected
        self._pool = pool
        self._session = session
        self._about = about
        self._release = weakref.finalize(self, pool.release, session)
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
        self,
        page_index: int | None = None,
        source: Source = "auto",
        *,
        timeout: float | None = None,
        cancel: Cancel | None = None,
    ) -> Outline:
        """The headings of the whole document, or of one page."""
        return wait_for(self.submit(page_index, source, timeout=timeout, cancel=cancel))

    def submit(
        self,
        page_index: int | None = None,
        source: Source = "auto",
        *,
        timeout: float | None = None,
        cancel: Cancel | None = None,
    ) -> Future[Outline]:
        return self._submit(
            reading(self._pool, self._session, self._select(page_index, source), timeout, cancel)
        )

    def stream(
        self,
        page_index: int | None = None,
        source: Source = "auto",
        *,
        timeout: float | None = None,
        cancel: Cancel | None = None,
    ) -> Stream[Outline]:
        """The headings in parts, as they are verified."""
        return self._stream(self._select(page_index, source), timeout, cancel)

    def sections(
        self, source: Source = "auto", *, timeout: float | None = None, cancel: Cancel | None = None
    ) -> Sections:
        """The text under each heading."""
        return wait_for(self.submit_sections(source, timeout=timeout, cancel=cancel))

    def submit_sections(
        self, source: Source = "auto", *, timeout: float | None = None, cancel: Cancel | None = None
    ) -> Future[Sections]:
        return self._submit(Reading(Selection(source, sections=True), self._pool.limits, timeout, cancel))

    def stream_sections(
        self, source: Source = "auto", *, timeout: float | None = None, cancel: Cancel | None = None
    ) -> Stream[Sections]:
        """The sections in batches. No section is split."""
        return self._stream(Selection(source, sections=True), timeout, cancel)

    def geometry(
        self, page_index: int, *, timeout: float | None = None, cancel: Cancel | None = None
    ) -> PageGeometry:
        """A page's boxes and rotation, which convert between its points and a viewer's pixels."""
        return wait_for(self.submit_geometry(page_index, timeout=timeout, cancel=cancel))

    def submit_geometry(
        self, page_index: int, *, timeout: float | None = None, cancel: Cancel | None = None
    ) -> Future[PageGeometry]:
        command = Measure(check_page(page_index, self._about))

        def unwrap(reply: Measured) -> PageGeometry:
            check_geometry(reply.geometry, command.page_index)
            return reply.geometry

        return self._submit(Query(command, Measured, unwrap, timeout, cancel))

    def render(
        self,
        page_index: int,
        scale: float = 1,
        rotation: Rotation = 0,
        *,
        timeout: float | None = None,
        cancel: Cancel | None = None,
    ) -> Picture:
        """A page's pixels, at `scale` pixels per point and turned clockwise by `rotation` degrees."""
        return wait_for(self.submit_render(page_index, scale, rotation, timeout=timeout, cancel=cancel))

    def submit_render(
        self,
        page_index: int,
        scale: float = 1,
        rotation: Rotation = 0,
        *,
        timeout: float | None = None,
        cancel: Cancel | None = None,
    ) -> Future[Picture]:
        command = Draw(check_page(page_index, self._about), _check_scale(scale), _check_rotation(rotation))
        limits = self._pool.limits

        def unwrap(reply: Drawn) -> Picture:
            check_picture(reply.picture, command, limits.response)
            Budget(limits).charge(2 * len(reply.picture.pixels))
            return reply.picture

        return self._submit(Query(command, Drawn, unwrap, timeout, cancel))

    def close(self) -> None:
        """Cancel the document's requests and let go of the file. This does not wait for the worker."""
        self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<midashi.Document format={self.format!r} page_count={self.page_count}>"

    def _select(self, page_index: int | None, source: Source) -> Selection:
        return Selection(
            source, page_index=None if page_index is None else check_page(page_index, self._about)
        )

    def _submit(self, job: Job) -> Future[Any]:
        job.owner = self
        self._pool.submit(self._session, job)
        return job.future

    def _stream(self, selection: Selection, timeout: float | None, cancel: Cancel | None) -> Stream[Any]:
        pool, session = self._pool, self._session
        job = Streaming(selection, pool.limits, timeout, cancel)
        self._submit(job)
        job.future.on_done(lambda _: pool.notify(session))  # if it was paused, the worker can drop it now
        return Stream(job, lambda: pool.notify(session))


def _check_scale(scale: float) -> float:
    if not 0 < scale < math.inf:
        raise ValueError(f"scale must be a number greater than zero, not {scale!r}")
    return float(scale)


def _check_rotation(rotation: int) -> Rotation:
    turns: tuple[Rotation, ...] = get_args(Rotation)
    if rotation not in turns:
        raise ValueError(f"rotation must be 0, 90, 180 or 270, not {rotation!r}")
    return turns[turns.index(rotation)]
