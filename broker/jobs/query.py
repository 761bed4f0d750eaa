"""The jobs that take a single exchange with a worker."""

from collections.abc import Callable
from typing import Any, TypeVar, Unpack

from ...protocol.limits import Limits
from ...protocol.messages import Command
from ...protocol.requests import Query, Rank
from ...protocol.results import About
from .collect import Budget
from .job import Job, Options, Task
from .open_file import OpenFile

T = TypeVar("T")


def opening(file: OpenFile, make_result: Callable[[About], T], **options: Unpack[Options]) -> Job[T]:
    job: Job[T] = Job(file, Rank.OPEN, **options)
    _OpenTask(job, make_result)
    return job


def asking(file: OpenFile, query: Query[T], limits: Limits, **options: Unpack[Options]) -> Job[T]:
    job: Job[T] = Job(file, query.rank, **options)
    job.draws = query.draws
    _QueryTask(job, query, limits)
    return job


class _OpenTask(Task):
    """Every task has its document opened if no worker holds it. This one needs no more."""

    def __init__(self, job: Job[T], make_result: Callable[[About], T]) -> None:
        super().__init__(job)
        self._make_result = make_result

    def command(self, about: About, *, first: bool) -> None:
        self.finished = True
        self.job.outcome.resolve(self._make_result(about))


class _QueryTask(Task):
    def __init__(self, job: Job[T], query: Query[T], limits: Limits) -> None:
        super().__init__(job)
        self.reply_type = query.reply
        self.longest_reply = query.longest_reply(limits.response)
        self.spreads = query.draws
        self._query = query
        self._limits = limits

    def command(self, about: About, *, first: bool) -> Command:
        assert isinstance(self._query, Command)
        return self._query

    def accept(self, reply: Any, about: About) -> None:
        self._query.check(reply, about, self._limits.response)
        Budget(self._limits).charge(self._query.weigh(reply))
        self.finished = True
        self.job.outcome.resolve(reply)
