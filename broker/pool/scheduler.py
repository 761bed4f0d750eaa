"""The scheduling state, and what each event does to it. Only the supervisor's thread comes here."""

import math
from collections.abc import Callable
from time import monotonic
from typing import Any

from ...protocol.errors import Error
from ...protocol.limits import Limits
from .. import failures
from ..handle import Handle
from ..jobs.job import Job, Phase, Task
from ..jobs.open_file import OpenFile
from . import policy
from .backlog import Backlog
from .clock import Clock
from .conversation import NeedsAnotherWorker
from .deadlines import Deadlines
from .roster import Roster, suits
from .states import State
from .worker import Worker

# A worker that takes longer to close a document is replaced sooner than it is used again.
_CLOSE_SECONDS = 0.5
# Most books open in a third of this time. One that keeps all its tags in one object stream takes far longer.
_SLOW_OPEN_SECONDS = 0.015
# A smaller file is slow to open only because the machine is busy.
_SMALLEST_BOOK_BYTES = 2**20


class Scheduler:
    """Pictures and other requests have a backlog and workers each, so that neither can cost the other."""

    def __init__(self, size: int, limits: Limits, roster: Roster, clock: Clock) -> None:
        self.deadlines = Deadlines()
        self._size = size
        self._limits = limits
        self._roster = roster
        self._clock = clock
        self._backlogs = {False: Backlog(), True: Backlog()}
        """By whether their tasks draw."""
        self._without_helpers: set[Job[Any]] = set()
        """The jobs for which one more worker could not be had. They make do with those that they have."""

    def set_phase(self, job: Job[Any], phase: Phase) -> None:
        job.phase = phase
        if phase is Phase.ACTIVE:
            self.deadlines.run(job)
        else:
            self.deadlines.hold(job)
        self._requeue(job)

    def review(self, job: Job[Any]) -> None:
        """Bring the state up to date with a job that has moved on, been consumed from, or ended."""
        if job.outcome.done:
            self.deadlines.remove(job)
            self._without_helpers.discard(job)
            self._requeue(job)
            job.tasks = []  # they refer to the job, and that cycle would keep its result
        elif job.phase in (Phase.ACTIVE, Phase.PAUSED):
            self.set_phase(job, Phase.PAUSED if job.is_far_ahead() else Phase.ACTIVE)

    def order_done(self, worker: Worker, error: Exception | None) -> None:
        state, task = worker.state, worker.task
        worker.note_done()
        if state in (State.CLOSING, State.ENDING) and not error:
            worker.held = None
        if state is State.ENDING:
            self._roster.workers.remove(worker)
        elif task:
            if error and not task.is_abandoned:  # a caller's mistake, or a fault of our own
                task.job.outcome.reject(error)
            self._step_done(worker, task)
        elif error and state is State.CLOSING:
            self._release(worker)
        elif error:
            self._no_worker(worker, error)
        if state is State.OPENING:
            self._roster.add_spare()

    def dispatch(self, may_start: Callable[[bool], bool]) -> None:
        for worker in self._roster.workers:
            self._tend(worker)
        for draws in self._backlogs:
            while may_start(draws) and self._make_move(draws):
                pass

    def seconds_until_idle_ends(self) -> float:
        used_at = min((worker.used_at for worker in self._roster.workers), default=math.inf)
        return used_at + self._limits.worker.idle_seconds - monotonic()

    def dismiss_all(self) -> None:
        for worker in self._roster.workers:
            if not worker.is_at_work:
                worker.file = None
                worker.end()

    def _make_move(self, draws: bool) -> bool:
        backlog, workers = self._backlogs[draws], self._roster.assigned(draws)
        if not (backlog or any(worker.readings and worker.state is State.IDLE for worker in workers)):
            return False
        files = dict.fromkeys(worker.file for worker in workers if worker.file)
        queues = [backlog.queue(file) for file in (*files, backlog.first_file_outside(files)) if file]
        demands = [self._demand(queue[0], len(queue)) for queue in queues if queue]
        move = policy.next_move(self._size, [worker.as_holder() for worker in workers], demands, monotonic())
        if isinstance(move, policy.Assign):
            assert isinstance(move.document, OpenFile)
            if move.replacing is not None:
                self._release(workers[move.replacing])
            self._assign(backlog.queue(move.document)[0])
        elif move is not None:
            worker = workers[move.holder]
            task = worker.next_reading() if isinstance(move, policy.Resume) else self._first_task(worker)
            assert task
            backlog.discard(task)
            worker.work(task)
        return move is not None

    def _demand(self, task: Task, waiting: int) -> policy.Demand:
        helpers = 0
        if task.job not in self._without_helpers:
            helpers = waiting if task.spreads else 2 if self._is_slow_to_open(task) else 0
        return policy.Demand(task.job.file, task.order, helpers, task.needs_fresh_worker)

    def _is_slow_to_open(self, task: Task) -> bool:
        """A second worker would lose as much time when the shares begin, so a free one opens it meanwhile.

        If no request follows, that worker is stopped like any that is unwanted.
        """
        file, workers = task.job.file, self._roster.assigned(task.job.draws)
        if file.about or len(workers) >= self._size or not (file.handle and _may_be_a_book(file.handle)):
            return False
        since = self._clock.now - _SLOW_OPEN_SECONDS
        return any(w.file is file and w.state is State.OPENING and w.ordered_at < since for w in workers)

    def _assign(self, task: Task) -> None:
        try:
            self._tend(self._roster.assign(task))
        except Error as error:
            self._blame(task, error)

    def _tend(self, worker: Worker) -> None:
        """Do what a worker's state calls for, whatever the other workers do."""
        if worker.state is State.IDLE:
            self._tend_idle(worker)
        elif worker.state in (State.OPENING, State.WORKING):
            self._stop_if_unwanted(worker)
        elif worker.file and not self._first_task(worker):
            worker.file = None
        if worker.state is State.SPARE:
            self._tend_spare(worker)
        elif worker.state is State.CLOSING and self._clock.now > worker.ordered_at + _CLOSE_SECONDS:
            worker.kill()

    def _tend_spare(self, worker: Worker) -> None:
        task = self._first_task(worker)
        if task and suits(worker, task):
            if task.job.phase is Phase.IN_LINE:
                self.set_phase(task.job, Phase.ACTIVE)
            worker.open(task)
        elif task or self._has_idled(worker) or not worker.conversation.is_ready_for_anything:
            self._release(worker)

    def _tend_idle(self, worker: Worker) -> None:
        assert worker.file
        # A dead worker's readings find out at their next step, which counts the death against them.
        is_dead = not (worker.conversation.is_alive or worker.readings)
        if worker.file.closed or is_dead or self._has_idled(worker):
            self._release(worker, for_reuse=worker.file.closed)
        elif abandoned := next((task for task in worker.readings if task.is_abandoned), None):
            worker.drop(abandoned)

    def _stop_if_unwanted(self, worker: Worker) -> None:
        assert worker.file
        if not (worker.task.is_abandoned if worker.task else self._first_task(worker) is None):
            worker.unwanted_since = None
            return
        if worker.unwanted_since is None:
            worker.unwanted_since = self._clock.now
        is_worth_keeping = not worker.file.closed or self._limits.worker.documents_per_worker > 1
        grace = self._limits.worker.cancel_grace_seconds if is_worth_keeping else 0
        if self._clock.now >= worker.unwanted_since + grace:
            worker.kill()

    def _step_done(self, worker: Worker, task: Task) -> None:
        job = task.job
        job.worked_seconds += self._clock.now - worker.ordered_at
        if job.worked_seconds > self._limits.worker.request_seconds:
            job.outcome.reject(failures.overran(self._limits))
        if task.finished and task in worker.readings:
            worker.readings.remove(task)
        if not worker.conversation.is_alive:
            self._release(worker)
        self.review(job)

    def _no_worker(self, worker: Worker, error: Exception) -> None:
        """The worker has failed to start, or to open its document."""
        task = self._first_task(worker)
        was_killed_as_unwanted = worker.unwanted_since is not None and not worker.conversation.is_alive
        self._release(worker, for_reuse=worker.state is State.IDLE)
        if task and not (was_killed_as_unwanted or isinstance(error, NeedsAnotherWorker)):
            self._blame(task, error)

    def _blame(self, task: Task, error: Exception) -> None:
        """A document that has a worker wanted this one only as a helper, and goes on without it."""
        job = task.job
        has_worker = any(worker.file is job.file for worker in self._roster.assigned(job.draws))
        if has_worker and not task.needs_fresh_worker:
            self._without_helpers.add(job)
        else:
            job.outcome.reject(error)
            self.review(job)

    def _release(self, worker: Worker, for_reuse: bool = True) -> None:
        """Part a worker from its document. The readings that it had begun will begin again elsewhere."""
        worker.file = None
        if for_reuse and worker.state is State.IDLE and worker.conversation.may_take_another_document():
            worker.close()
        else:
            worker.end()
        readings, worker.readings = worker.readings, []
        for task in readings:
            self._requeue(task.job)

    def _requeue(self, job: Job[Any]) -> None:
        backlog = self._backlogs[job.draws]
        begun = [task for worker in self._roster.workers for task in worker.readings]
        may_run = job.phase in (Phase.IN_LINE, Phase.ACTIVE)
        for task in job.tasks.copy():
            if may_run and not (task.finished or task.is_abandoned or task in begun):
                backlog.add(task)
            else:
                backlog.discard(task)

    def _first_task(self, worker: Worker) -> Task | None:
        queue = self._backlogs[worker.draws].queue(worker.file) if worker.file else ()
        return queue[0] if queue else None

    def _has_idled(self, worker: Worker) -> bool:
        return monotonic() >= worker.used_at + self._limits.worker.idle_seconds


def _may_be_a_book(handle: Handle) -> bool:
    """Only a PDF is read in shares."""
    return "pdf" in handle.parsers and handle.size >= _SMALLEST_BOOK_BYTES
