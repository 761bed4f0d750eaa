"""A result in parts, as they are verified."""

import threading
import weakref
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Generic, Self, TypeVar

from ..protocol.limits import Limits
from ..protocol.results import About, Outline, Sections
from .cancel import Cancel
from .promise import Promise, wait_for
from .readings import Reading, Selection

Part = TypeVar("Part", Outline, Sections)

# A reading runs this far ahead of its consumer, so that a slow consumer seldom holds a worker.
_READ_AHEAD_BYTES = 8 * 2**20
_FIRST_STEP_SECONDS = 0.003


class Streaming(Reading):
    """A reading that hands over each batch. Its own future only says how it ended."""

    def __init__(
        self, selection: Selection, limits: Limits, timeout: float | None, cancel: Cancel | None
    ) -> None:
        self._lock = threading.RLock()
        self._parts: deque[Outline | Sections] = deque()
        self._takers: deque[Promise[Any]] = deque()
        self._has_given = False
        self._spent_when_drained = 0
        super().__init__(selection, limits, timeout, cancel)
        self.future.on_done(lambda _: self._hand_over())

    def take(self) -> Promise[Any]:
        taker: Promise[Any] = Promise()
        taker.on_done(lambda _: taker.cancelled() and self.future.cancel())
        self._takers.append(taker)
        self._hand_over()
        return taker

    def discard(self) -> None:
        self.future.cancel()
        with self._lock:
            self._parts.clear()

    def _deliver(self, about: About, last: bool) -> None:
        part = self._collector.take(about)
        content = part.headings if isinstance(part, Outline) else part.sections
        if content or part.notices or (last and not self._has_given):
            self._has_given = True
            with self._lock:
                self._parts.append(part)
                self.paused = self._collector.budget.spent - self._spent_when_drained > _READ_AHEAD_BYTES
            self._hand_over()
        if last:
            self.future.resolve(None)

    def _seconds(self) -> float:
        return self._step_seconds if self._has_given else min(self._step_seconds, _FIRST_STEP_SECONDS)

    def _hand_over(self) -> None:
        while pair := self._next_pair():
            taker, part = pair
            if self.future.cancelled() or self.is_cancel_requested():
                taker.cancel()
            elif part is None and (error := self.future.exception()):
                taker.reject(error)
            else:
                taker.resolve(part)

    def _next_pair(self) -> tuple[Promise[Any], Outline | Sections | None] | None:
        with self._lock:
            if not (self._takers and (self._parts or self.future.done())):
                return None
            part = self._parts.popleft() if self._parts else None
            if part is not None and not self._parts:
                self._spent_when_drained = self._collector.budget.spent
                self.resume()
            return self._takers.popleft(), part


class Stream(Generic[Part]):
    """An iterator over the parts of a result. Closing it, or dropping it, cancels the rest."""

    def __init__(self, job: Streaming, resumed: Callable[[], None]) -> None:
        self._job = job
        self._resumed = resumed
        self._closed = False
        weakref.finalize(self, job.discard).atexit = False

    def submit_next(self) -> Future[Part | None]:
        """The next part without waiting, or None at the end. Cancelling the future cancels the stream."""
        taker = self._job.take()
        taker.on_done(lambda _: self._resumed())  # which also keeps the stream alive until then
        return taker

    def close(self) -> None:
        self._closed = True
        self._job.discard()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Part:
        if self._closed or (part := wait_for(self.submit_next())) is None:
            raise StopIteration
        return part

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
