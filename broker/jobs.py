"""A caller's request: the commands that it takes, and what becomes of their replies."""

import enum
import itertools
from collections.abc import Callable
from concurrent.futures import Future
from time import monotonic
from typing import Any, Generic, TypeVar

from ..protocol.messages import Command, Reply
from ..protocol.results import About
from . import failures
from .cancel import Cancel, CancelToken
from .promise import Promise

Expected = TypeVar("Expected", bound=Reply)

_serials = itertools.count()


class Rank(enum.IntEnum):
    """The lower goes first."""

    PAGE = 0
    OPEN = 1
    WHOLE = 2


class Job:
    """Its future is the one record of whether it is over. Whoever completes that first has the last word."""

    expects: type[Any]

    def __init__(self, rank: Rank, timeout: float | None, cancel: Cancel | None) -> None:
        if timeout is not None and not timeout >= 0:
            raise ValueError(f"timeout must be a number of seconds that is not negative, not {timeout!r}")
        self.serial = next(_serials)
        self.rank = rank
        self.future: Promise[Any] = Promise()
        self.owner: object = None
        """What must not be collected as garbage while the job runs."""
        self.ended_at: float | None = None
        self.paused = False
        """Its caller has enough to go on with."""
        self.patient = False
        """It is one of a batch, so the time that it is `queued` for a worker is not held against it."""
        self.queued = False
        self.starts = 0
        self.dead_workers_met = 0
        self.worked_seconds = 0.0
        self.needs_polling = timeout is not None or not isinstance(cancel, CancelToken | None)
        self._timeout = timeout
        self._waited_seconds = 0.0
        self.created_at = self._polled_at = monotonic()
        self._cancel = cancel
        self.future.on_done(self._end)
        if isinstance(cancel, CancelToken):
            cancel._listen(self.future.cancel)

    @property
    def order(self) -> tuple[int, int]:
        return self.rank, self.serial

    def poll(self) -> None:
        """End the job if its caller's token is set or its caller's time is up."""
        now = monotonic()
        if not (self.paused or self.queued):
            self._waited_seconds += now - self._polled_at
        self._polled_at = now
        if self.is_cancel_requested():
            self.future.cancel()
        elif self._timeout is not None and self._waited_seconds >= self._timeout:
            self.future.reject(failures.timed_out(self._timeout))

    def is_cancel_requested(self) -> bool:
        return self._cancel is not None and self._cancel.is_set()

    def resume(self) -> None:
        if self.paused:
            self._polled_at, self.paused = monotonic(), False

    def leave_queue(self) -> None:
        if self.queued:
            self._polled_at, self.queued = monotonic(), False

    def begin(self, about: About) -> Command | None:
        """The first command, or None if the job needs none. It is called again if the worker is lost."""
        raise NotImplementedError

    def accept(self, reply: Any) -> Command | None:
        """Take a reply, and give the next command unless that was the last."""
        raise NotImplementedError

    def _end(self, future: Future[Any]) -> None:
        self.ended_at = monotonic()
        self.owner = None
        if isinstance(self._cancel, CancelToken):
            self._cancel._forget(self.future.cancel)


class Opening(Job):
    """Every job opens its document if no worker holds it. This one does no more."""

    def __init__(self, make: Callable[[About], object], timeout: float | None, cancel: Cancel | None) -> None:
        super().__init__(Rank.OPEN, timeout, cancel)
        self._make = make

    def begin(self, about: About) -> None:
        self.future.resolve(self._make(about))


class Query(Job, Generic[Expected]):
    """One command, and a result that is taken from its reply."""

    def __init__(
        self,
        command: Command,
        expects: type[Expected],
        unwrap: Callable[[Expected], object],
        timeout: float | None,
        cancel: Cancel | None,
    ) -> None:
        super().__init__(Rank.PAGE, timeout, cancel)
        self.expects = expects
        self._command = command
        self._unwrap = unwrap

    def begin(self, about: About) -> Command:
        return self._command

    def accept(self, reply: Expected) -> None:
        self.future.resolve(self._unwrap(reply))
