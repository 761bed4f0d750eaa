"""The broker for asyncio. It waits on the same futures, and asks nothing of a loop but to be woken."""

import asyncio
import os
from collections.abc import AsyncGenerator, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Generic, Literal, Self, TypedDict, TypeVar, Unpack, overload

from ..protocol.errors import Error
from ..protocol.geometry import PageGeometry, Rotation
from ..protocol.limits import Limits
from ..protocol.picture import Picture
from ..protocol.results import Outline, Sections, Source
from .api import Broker
from .batch import F
from .cancel import Cancel, CancelToken
from .document import Document
from .handle import File
from .promise import Promise
from .stream import Part, Stream

T = TypeVar("T")


class _Waiting(TypedDict, total=False):
    timeout: float | None
    cancel: Cancel | None


class _Closing:
    async def close(self) -> None:
        raise NotImplementedError

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()


class AsyncStream(_Closing, Generic[Part]):
    """An async iterator over the parts of a result. Closing it, or dropping it, cancels the rest."""

    def __init__(self, stream: Stream[Part]) -> None:
        self._stream: Stream[Part] = stream
        self._closed = False

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Part:
        if self._closed or (part := await _result(self._stream.submit_next())) is None:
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
        self, page_index: int | None = None, source: Source = "auto", **waiting: Unpack[_Waiting]
    ) -> Outline:
        return await _result(self._document.submit(page_index, source, **waiting))

    def stream(
        self, page_index: int | None = None, source: Source = "auto", **waiting: Unpack[_Waiting]
    ) -> AsyncStream[Outline]:
        return AsyncStream(self._document.stream(page_index, source, **waiting))

    async def sections(self, source: Source = "auto", **waiting: Unpack[_Waiting]) -> Sections:
        return await _result(self._document.submit_sections(source, **waiting))

    def stream_sections(self, source: Source = "auto", **waiting: Unpack[_Waiting]) -> AsyncStream[Sections]:
        return AsyncStream(self._document.stream_sections(source, **waiting))

    async def geometry(self, page_index: int, **waiting: Unpack[_Waiting]) -> PageGeometry:
        return await _result(self._document.submit_geometry(page_index, **waiting))

    async def render(
        self, page_index: int, scale: float = 1, rotation: Rotation = 0, **waiting: Unpack[_Waiting]
    ) -> Picture:
        return await _result(self._document.submit_render(page_index, scale, rotation, **waiting))

    async def close(self) -> None:
        self._document.close()


class AsyncBroker(_Closing):
    """The calls of `Broker`, to be awaited. Cancelling a task cancels the work that it awaits."""

    def __init__(
        self,
        workers: int | None = None,
        limits: Limits | None = None,
        *,
        worker_command: Sequence[str | os.PathLike[str]] | None = None,
    ) -> None:
        self._broker = Broker(workers, limits, worker_command=worker_command)
        self.limits = self._broker.limits

    async def open(
        self, file: File, password: str | None = None, repair: bool = False, **waiting: Unpack[_Waiting]
    ) -> AsyncDocument:
        # If the task is cancelled just as the document opens, it is dropped and closes itself.
        return AsyncDocument(await _result(self._broker.submit_open(file, password, repair, **waiting)))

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
        await asyncio.shield(asyncio.to_thread(self._broker.close))


class _OwnCancel:
    """Set along with the caller's token, and also by us, who must leave that one alone."""

    def __init__(self, callers: Cancel | None) -> None:
        self._callers = callers or CancelToken()
        self.stopped = False

    def is_set(self) -> bool:
        return self.stopped or self._callers.is_set()


async def _drive(items: Generator[T, None, None], cancel: _OwnCancel) -> AsyncGenerator[T, None]:
    thread = ThreadPoolExecutor(1, "midashi-map")
    try:
        while (item := await _result(thread.submit(lambda: next(items, None)))) is not None:
            yield item
    finally:
        cancel.stopped = True
        thread.shutdown(wait=False)


async def _result(future: Future[T]) -> T:
    """Unlike `asyncio.wrap_future`, this keeps a token's `CancelledError` apart from the task's own."""
    loop, done = asyncio.get_running_loop(), asyncio.Event()

    def wake(_: object) -> None:
        with suppress(RuntimeError):  # the loop has closed, so nobody is waiting
            loop.call_soon_threadsafe(done.set)

    # `add_done_callback` would start a thread for it, in case it blocks.
    (future.on_done if isinstance(future, Promise) else future.add_done_callback)(wake)
    try:
        await done.wait()
    finally:
        future.cancel()
    return future.result()
