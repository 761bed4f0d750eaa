"""The one thread that owns a broker's scheduling state. Every other thread only leaves it a message."""

import math
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, NamedTuple

from ...protocol.errors import Error
from ...protocol.limits import Limits
from ...protocol.protections import Protection
from .. import failures
from ..handle import File, acquire
from ..jobs.job import Job, Phase
from ..jobs.open_file import OpenFile
from ..jobs.outcome import Outcome
from ..threads import call_aside
from .clock import Clock
from .conversation import Conversation
from .factory import Factory
from .process import Process
from .roster import Roster
from .scheduler import Scheduler
from .states import State
from .worker import Worker

# In this time a worker can fill some 15 MB beyond its limit.
_TICK_SECONDS = 0.01
# Only a worker that has been taken over grows while it is idle, and the kernel's limit bounds that too.
_IDLE_TICK_SECONDS = 0.5
# On closing, the template has this long to reap the workers.
_FAREWELL_SECONDS = 1.0
_CORES = os.cpu_count() or 1


class Settings(NamedTuple):
    size: int
    limits: Limits
    command: Sequence[str] | None
    required: frozenset[Protection]


class WorkerInfo(NamedTuple):
    """A worker at one moment, for the doctor, the benchmarks and the tests."""

    state: State
    file: OpenFile | None
    draws: bool
    process: Process


class Supervisor:
    """Its public methods, `run` aside, never block, and are safe in a signal handler or a finalizer."""

    def __init__(self, settings: Settings) -> None:
        self.may_start: Callable[[bool], bool] = lambda draws: True
        """With this, a slow consumer holds back pictures or other tasks, until it calls `wake`."""
        self._settings = settings
        self._inbox: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._clock = Clock()
        self._factory = Factory(settings.command, settings.limits, self._clock)
        self._roster = Roster(settings.size, self._hire)
        self._scheduler = Scheduler(settings.size, settings.limits, self._roster, self._clock)
        self._closing_files: set[OpenFile] = set()
        self._stopped = False
        self._watched_at = 0.0

    def submit(self, job: Job[Any], source: File | None = None) -> None:
        """`source` comes with a document's first job."""
        self._post(self._admit, job, source)
        job.outcome.on_done(partial(self.review, job))

    def examine(self, job: Job[frozenset[Protection]]) -> None:
        self._post(self._examine, job)
        job.outcome.on_done(partial(self.review, job))

    def review(self, job: Job[Any]) -> None:
        self._post(self._scheduler.review, job)

    def release(self, file: OpenFile) -> None:
        self._post(self._closing_files.add, file)

    def wake(self) -> None:
        self._post(lambda: None)

    def stop(self) -> None:
        self._stopped = True
        self.wake()

    def snapshot(self) -> list[WorkerInfo]:
        return [
            WorkerInfo(worker.state, worker.file, worker.draws, process)
            for worker in self._roster.workers.copy()
            if (process := worker.conversation.process)
        ]

    @property
    def template(self) -> Process | None:
        return self._factory.template

    def run(self) -> None:
        try:
            self._roster.add_spare()
            while not self._stopped:
                self._read_inbox(self._make_round())
        finally:
            self._end_workers()

    def _post(self, handler: Callable[..., object], *arguments: object) -> None:
        self._inbox.put(partial(handler, *arguments))

    def _read_inbox(self, seconds: float) -> None:
        with suppress(Empty):
            message = self._inbox.get(timeout=None if seconds == math.inf else min(max(seconds, 0), 3600))
            self._clock.advance()
            message()
            # A flood of messages must not keep the watch from its round.
            until = monotonic() + _TICK_SECONDS
            while not self._inbox.empty() and monotonic() < until:
                self._inbox.get()()

    def _make_round(self) -> float:
        """Gives the seconds until the next round is due."""
        self._clock.advance()
        until_deadline = self._scheduler.deadlines.enforce()
        self._watch()
        self._scheduler.dispatch(self.may_start)
        self._note_releases()
        workers = self._roster.workers
        self._factory.has_free_core = sum(w.is_at_work for w in workers if w.file) < _CORES
        if not workers:
            self._factory.end_template()
        if any(worker.is_at_work for worker in workers):
            return min(until_deadline, _TICK_SECONDS)
        may_grow = any(worker.conversation.documents_seen for worker in workers)
        idle_tick = _IDLE_TICK_SECONDS if may_grow else math.inf
        return min(until_deadline, idle_tick, self._scheduler.seconds_until_idle_ends())

    def _watch(self) -> None:
        if (now := monotonic()) >= self._watched_at + _TICK_SECONDS / 2:
            self._watched_at = now
            for process in self._factory.processes.copy():
                process.enforce()

    def _hire(self, protections: Outcome[frozenset[Protection]] | None = None) -> Worker:
        conversation = Conversation(self._factory, self._settings.limits, self._settings.required)
        start = partial(conversation.examine, protections) if protections else conversation.start
        try:
            return Worker(conversation, self._clock, partial(self._post, self._scheduler.order_done), start)
        except RuntimeError as error:
            raise failures.refused(error) from None

    def _examine(self, job: Job[frozenset[Protection]]) -> None:
        if not job.outcome.done:
            self._scheduler.deadlines.add(job)
            try:
                self._roster.workers.append(self._hire(job.outcome))
            except Error as error:
                job.outcome.reject(error)

    def _admit(self, job: Job[Any], source: File | None) -> None:
        if job.outcome.done:
            return
        self._scheduler.deadlines.add(job)
        if source is None:
            self._schedule(job)
            return
        try:
            call_aside(partial(self._load, job, source))
        except RuntimeError as error:
            job.outcome.reject(failures.refused(error))

    def _load(self, job: Job[Any], source: File) -> None:
        """This runs in a helper thread, since a disk or a stream can take any length of time."""
        try:
            job.file.attach(acquire(source, lambda: job.outcome.done))
        except Exception as error:
            job.outcome.reject(error)
        else:
            self._post(self._schedule, job)
        job.file.loaded.resolve(None)

    def _schedule(self, job: Job[Any]) -> None:
        assert job.file.handle
        self._factory.expect(job.file.handle.parsers)
        self._scheduler.set_phase(job, Phase.IN_LINE if job.in_batch else Phase.ACTIVE)

    def _note_releases(self) -> None:
        if self._closing_files:
            for file in self._closing_files - {worker.held for worker in self._roster.workers}:
                self._closing_files.remove(file)
                file.released.resolve(None)

    def _end_workers(self) -> None:
        self._roster.is_hiring = False
        stopped_at = monotonic()
        while self._roster.workers:
            self._factory.kill_all()
            if self.template and monotonic() > stopped_at + _FAREWELL_SECONDS:
                self.template.kill()
            self._scheduler.dismiss_all()
            self._read_inbox(_TICK_SECONDS)
        self._factory.end_template()
