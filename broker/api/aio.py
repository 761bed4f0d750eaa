"""The broker for asyncio. It waits on the same outcomes, and asks nothing of a loop but to be woken."""

import asyncio
import os
from collections import deque
from collections.abc import AsyncGenerator, Callable, Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Generic, Literal, Self, TypeVar, Unpack, overload

from ...protocol.errors import Error
from ...protocol.geometry import PageGeometry, Rotation
from ...protocol.limits import Limits
from ...protocol.picture import Clip, Picture
from ...protocol.protections import Protection
from ...protocol.requests import (
    ListLinks,
    ListPages,
    Measure,
    ReadHeadings,
    ReadSections,
    ReadText,
    Render,
    Request,
    Search,
)
from ...protocol.results import Outline, OutlinePart, Sections, SectionsPart, Source
from ...protocol.viewing import Hits, HitsPart, Link, TextLayer
from .. import failures
from ..handle import File
from ..jobs.cancel import Cancel, CancelToken
from ..jobs.job import Options
from ..jobs.outcome import Outcome
from .batch import F
from .broker import Broker
from .document import Document
from .stream import Part, Stream

T = TypeVar("T")


class _Closing:
    async def close(self) -> None:
        raise NotImplementedError

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()


class AsyncStream(_Closing, Generic[Part]):
    """An async iterator over the parts of a result. Closing it, or dropping it, cancels the rest.

    If a task is cancelled while its part is still being read, so is the stream. A part that has come is kept.
    """

    def __init__(self, stream: Stream[Part]) -> None:
        self._stream: Stream[Part] = stream
        self._unclaimed: deque[Outcome[Part | None]] = deque()
        self._closed = False

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Part:
        if self._closed:
            raise StopAsyncIteration
        outcome = self._unclaimed.popleft() if self._unclaimed else self._stream._take()
        try:
            await _ending(outcome)
        except BaseException:
            if outcome.done:
                self._unclaimed.appendleft(outcome)
            else:
                self._stream._job.discard()
            raise
        if (part := outcome.result()) is None:
            raise StopAsyncIteration
        return part

    async def close(self) -> None:
        self._closed = True
        self._stream.close()

    aclose = close  # for `contextlib.aclosing`


class AsyncDocument(_Closing):
    """The calls of `Document`, to be awaited. Get one from `AsyncBroker.open`."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.format = document.format
        self.title = document.title
        self.page_count = document.page_count

    async def headings(
        self, page_index: int | None = None, source: Source = "auto", **options: Unpack[Options]
    ) -> Outline:
        return await self._ask(ReadHeadings(page_index=page_index, source=source), options)

    def stream(
        self, page_index: int | None = None, source: Source = "auto", **options: Unpack[Options]
    ) -> AsyncStream[OutlinePart]:
        return AsyncStream(self._document.stream(page_index, source, **options))

    async def sections(self, source: Source = "auto", **options: Unpack[Options]) -> Sections:
        return await self._ask(ReadSections(source=source), options)

    def stream_sections(
        self, source: Source = "auto", **options: Unpack[Options]
    ) -> AsyncStream[SectionsPart]:
        return AsyncStream(self._document.stream_sections(source, **options))

    async def search(self, query: str, start_page_index: int = 0, **options: Unpack[Options]) -> Hits:
        return await self._ask(Search(query, start_page_index), options)

    def stream_search(
        self, query: str, start_page_index: int = 0, **options: Unpack[Options]
    ) -> AsyncStream[HitsPart]:
        return AsyncStream(self._document.stream_search(query, start_page_index, **options))

    async def text(self, page_index: int, **options: Unpack[Options]) -> TextLayer:
        return await self._ask(ReadText(page_index), options)

    async def links(self, page_index: int, **options: Unpack[Options]) -> tuple[Link, ...]:
        return await self._ask(ListLinks(page_index), options)

    async def pages(self, **options: Unpack[Options]) -> tuple[PageGeometry, ...]:
        return await self._ask(ListPages(), options)

    async def geometry(self, page_index: int, **options: Unpack[Options]) -> PageGeometry:
        return await self._ask(Measure(page_index), options)

    async def render(
        self,
        page_index: int,
        scale: float = 1,
        rotation: Rotation = 0,
        clip: Clip | None = None,
        **options: Unpack[Options],
    ) -> Picture:
        return await self._ask(Render(page_index, scale, rotation, clip), options)

    async def close(self) -> None:
        await _result(self._document._close())

    async def _ask(self, request: Request[T], options: Options) -> T:
        return await _result(self._document._submit(request, options))


class AsyncBroker(_Closing):
    """The calls of `Broker`, to be awaited. Cancelling a task cancels the work that it awaits."""

    def __init__(
        self,
        workers: int | None = None,
        limits: Limits | None = None,
        *,
        require: Iterable[Protection] = (),
        worker_command: Sequence[str | os.PathLike[str]] | None = None,
    ) -> None:
        self._broker = Broker(workers, limits, require=require, worker_command=worker_command)
        self.limits = self._broker.limits

    async def protections(self, **options: Unpack[Options]) -> frozenset[Protection]:
        return await _result(self._broker._protections(options))

    async def open(
        self, file: File, password: str | None = None, repair: bool = True, **options: Unpack[Options]
    ) -> AsyncDocument:
        # If the task is cancelled just as the document opens, it is dropped and closes itself.
        return AsyncDocument(await _result(self._broker._open(file, password, repair, options)))

    @overload
    def map(
        self, files: Iterable[F], *, sections: Literal[False] = False, **options: Any
    ) -> AsyncGenerator[tuple[F, Outline | Error], None]: ...

    @overload
    def map(
        self, files: Iterable[F], *, sections: Literal[True], **options: Any
    ) -> AsyncGenerator[tuple[F, Sections | Error], None]: ...

    def map(self, files: Iterable[F], *, sections: bool = False, **options: Any) -> AsyncGenerator[Any, None]:
        """`Broker.map`, with the same options. `files` and callbacks run in a thread, and may block."""
        cancel = _OwnCancel(options.pop("cancel", None))
        return _drive(self._broker.map(files, sections=sections, cancel=cancel, **options), cancel)

    async def close(self) -> None:
        self._broker._pool.close_soon()
        await _result(self._broker._pool.once_ended())


class _OwnCancel:
    """Set by the caller's token, or by the end of the iteration, which must leave that token alone."""

    def __init__(self, callers: Cancel | None) -> None:
        self._callers = callers or CancelToken()
        self.stopped = False

    def is_set(self) -> bool:
        return self.stopped or self._callers.is_set()


async def _drive(items: Generator[T, None, None], cancel: _OwnCancel) -> AsyncGenerator[T, None]:
    # One thread throughout, since the caller's iterator may be bound to its thread, as SQLite's cursors are.
    thread = ThreadPoolExecutor(1, "midashi-map")
    try:
        while (item := await _result(_call_in(thread, lambda: next(items, None)))) is not None:
            yield item
    finally:
        cancel.stopped = True
        thread.shutdown(wait=False)


def _call_in(thread: ThreadPoolExecutor, call: Callable[[], T]) -> Outcome[T]:
    outcome: Outcome[T] = Outcome()

    def run() -> None:
        try:
            outcome.resolve(call())
        except BaseException as error:
            outcome.reject(error)

    try:
        thread.submit(run)
    except RuntimeError as error:
        raise failures.refused(error) from None
    return outcome


async def _result(outcome: Outcome[T]) -> T:
    """A token's `CancelledError` is not the task's own, so the task goes on after it."""
    try:
        await _ending(outcome)
    finally:
        outcome.cancel()
    return outcome.result()


async def _ending(outcome: Outcome[Any]) -> None:
    loop, done = asyncio.get_running_loop(), asyncio.Event()

    def wake() -> None:
        with suppress(RuntimeError):  # the loop has closed, so nobody is waiting
            loop.call_soon_threadsafe(done.set)

    outcome.on_done(wake)
    await done.wait()
