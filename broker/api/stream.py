"""A result in parts, as they are verified."""

import weakref
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, Self, TypeVar

from ...protocol.errors import Error
from ...protocol.results import Result
from ..jobs.future import JobFuture
from ..jobs.outcome import Outcome
from ..jobs.stream_job import StreamJob

Part = TypeVar("Part", bound=Result)


class Stream(Generic[Part]):
    """An iterator over the parts of a result. Closing it, or dropping it, cancels the rest.

    A wait for a part that is given up cancels the stream too, so that no part is ever missed unnoticed.
    """

    def __init__(self, job: StreamJob, note_progress: Callable[[], None]) -> None:
        self._job = job
        self._note_progress = note_progress
        self._closed = False
        finalizer = weakref.finalize(self, job.discard)
        finalizer.atexit = False
        # The job's error, once raised, leads back to this stream, which the finalizer would keep for ever.
        job.outcome.on_done(finalizer.detach)

    def submit_next(self) -> Future[Part | None]:
        """The next part without waiting, or None at the end. Cancelling the future cancels the stream."""
        return JobFuture(self._take(), self._job.discard)

    def close(self) -> None:
        self._closed = True
        self._job.discard()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Part:
        try:
            if not self._closed and (part := self._take().wait()) is not None:
                return part
        except Error:
            raise
        except BaseException:
            self._job.discard()
            raise
        raise StopIteration

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _take(self) -> Outcome[Part | None]:
        part: Outcome[Part | None] = self._job.take()
        self._note_progress()
        part.on_done(lambda: self)  # the listener keeps the stream alive until its part has come
        return part
