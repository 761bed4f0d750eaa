"""A job is a request on its way. It has one outcome and one deadline, however many tasks it takes."""

import enum
import itertools
import operator
from time import monotonic
from typing import Any, Generic, NamedTuple, TypedDict, TypeVar

from ...protocol.messages import Command
from ...protocol.requests import Rank
from ...protocol.results import About
from .cancel import Cancel, CancelToken
from .open_file import OpenFile
from .outcome import Outcome

T = TypeVar("T")

_serials = itertools.count()


class Options(TypedDict, total=False):
    """What every request takes."""

    timeout: float | None
    cancel: Cancel | None
    priority: int


class Phase(enum.Enum):
    LOADING = enum.auto()
    """Its file is being opened or copied."""
    IN_LINE = enum.auto()
    """It is one of a batch, and no worker has come to it yet. Its timeout does not run."""
    ACTIVE = enum.auto()
    PAUSED = enum.auto()
    """It is a stream that is far ahead of its consumer. Its timeout does not run."""


class Order(NamedTuple):
    """A task's place in line."""

    delay: int
    """Its priority, negated, since the lower goes first."""
    rank: Rank
    job: int
    task: int


class Job(Generic[T]):
    def __init__(
        self,
        file: OpenFile,
        rank: Rank,
        *,
        timeout: float | None = None,
        cancel: Cancel | None = None,
        priority: int = 0,
    ) -> None:
        if timeout is not None and not timeout >= 0:
            raise ValueError(f"timeout must be a number of seconds that is not negative, not {timeout!r}")
        self.serial = next(_serials)
        self.file = file
        self.rank = rank
        self.priority = operator.index(priority)
        self.timeout = timeout
        self.cancel = cancel
        self.created_at = monotonic()
        self.outcome: Outcome[T] = Outcome()
        self.tasks: list[Task] = []
        """The threads that talk to workers may add to these. The supervisor finds them after each step."""
        self.draws = False
        self.in_batch = False
        self.phase = Phase.LOADING
        self.worked_seconds = 0.0
        if isinstance(cancel, CancelToken):
            cancel._listen(stop := self.outcome.cancel)
            self.outcome.on_done(lambda: cancel._forget(stop))
        self.heed_cancel()

    def heed_cancel(self) -> None:
        if self.cancel is not None and self.cancel.is_set():
            self.outcome.cancel()

    def is_far_ahead(self) -> bool:
        """Whether its consumer has so much to go on with that the job should pause."""
        return False


class Task:
    """The part of a job that one worker does. It may take many steps, and may begin again in another."""

    reply_type: Any = None
    longest_reply = 0
    spreads = False
    """It is worth opening the document in one more worker for it."""

    def __init__(self, job: Job[Any]) -> None:
        self.job = job
        self.order = Order(-job.priority, job.rank, job.serial, next(_serials))
        self.finished = False
        self.withdrawn = False
        self.needs_fresh_worker = False
        self.dead_workers_met = 0
        job.tasks.append(self)

    @property
    def is_abandoned(self) -> bool:
        return self.withdrawn or self.job.outcome.done

    def command(self, about: About, *, first: bool) -> Command | None:
        """What to tell the worker next, or None if the task has needed nothing but an open document."""
        raise NotImplementedError

    def accept(self, reply: Any, about: About) -> None:
        raise NotImplementedError

    def fail(self, error: Exception) -> None:
        self.finished = True
        self.job.outcome.reject(error)
