"""A place for one worker, and the thread that does all the talking to it."""

from contextlib import suppress
from queue import Empty, SimpleQueue
from time import monotonic
from typing import TYPE_CHECKING

from ..protocol.errors import Error, PasswordRequiredError
from .jobs import Job
from .process import Worker
from .promise import BrokerThread
from .session import Session
from .tenancy import Tenancy

if TYPE_CHECKING:
    from .scheduler import Scheduler

# The document's own worker, and the spare.
_MOST_DEAD_WORKERS = 2


class Slot:
    def __init__(self, scheduler: "Scheduler") -> None:
        self._scheduler = scheduler
        self._supply = scheduler.supply
        self._limits = scheduler.supply.limits
        self._bell: SimpleQueue[None] = SimpleQueue()
        self._previous_job: int | None = None
        self.session: Session | None = None
        """The document that the scheduler has put here."""
        self.assigned_at = self.used_at = monotonic()
        self.resting = False
        self.worker: Worker | None = None
        self.tenancy: Tenancy | None = None
        self.thread = BrokerThread(self._run, "slot")

    def wake(self) -> None:
        self._bell.put(None)

    def is_clear(self) -> bool:
        return self.resting and self.tenancy is None

    def has_reusable_worker(self) -> bool:
        worker = self.worker
        if worker is None or worker.verdict or worker.single_use:
            return False
        return len(worker.documents) < self._limits.worker.documents_per_worker

    def _run(self) -> None:
        try:
            while not self._supply.closed and (self._work() or self._rest()):
                pass
        finally:
            self._discard_worker()

    def _work(self) -> bool:
        """Do one thing. False if there is nothing to do."""
        session, job = self._scheduler.next_for(self)
        if self._tidy(session):
            return True
        if session is None or job is None:
            return False
        self.used_at = monotonic()
        try:
            self._advance(session, job)
        except Exception as error:
            self._recover(session, job, error)
        return True

    def _rest(self) -> bool:
        """Wait for work. False if none came in time, and the slot has left the pool."""
        self._previous_job = None
        self.resting = True
        try:
            self._bell.get(timeout=self._limits.worker.idle_seconds)
        except Empty:
            self._discard_worker()
            return not self._scheduler.retire(self)
        self.resting = False
        return True

    def _advance(self, session: Session, job: Job) -> None:
        """Take the next step only. Each can take a while, after which another job may be more urgent."""
        if self.worker and session.needs_password and self.worker.documents - {session.serial}:
            self._discard_worker()
        likely_format = session.handle.likely_format if session.handle else None
        if self.worker is None:
            self.worker = self._supply.take()
        elif likely_format and likely_format not in self.worker.formats:
            self.worker.preload(likely_format)
        else:
            job.leave_queue()
            self.tenancy = self.tenancy or Tenancy(self.worker, session, self._limits)
            self.tenancy.advance(job)
            self._previous_job = job.serial
            self._supply.note_success(likely_format)

    def _recover(self, session: Session, job: Job, error: Exception) -> None:
        """Fail the job, unless it is not to blame and can go on."""
        if isinstance(error, PasswordRequiredError) and session.password and not session.needs_password:
            session.needs_password = True
        elif self._died_idle(job) and job.dead_workers_met < _MOST_DEAD_WORKERS:
            job.dead_workers_met += 1
        else:
            job.future.reject(error.with_traceback(None) if isinstance(error, Error) else error)

    def _died_idle(self, job: Job) -> bool:
        """A death between two steps of a job is that job's failure, and does not count."""
        return self.worker is not None and self.worker.left_unread and self._previous_job != job.serial

    def _tidy(self, session: Session | None) -> bool:
        """Clear away what no job needs any more. True if that took time, so that plans may have changed."""
        worker, tenancy = self.worker, self.tenancy
        if worker and worker.verdict:
            self._discard_worker()
        elif tenancy and tenancy.session is not session:
            self._evict(tenancy)
        elif tenancy and any(job.ended_at for job in tenancy.under_way):
            try:
                tenancy.drop_abandoned()
            except Error:
                self._discard_worker()
        else:
            return False
        return True

    def _evict(self, tenancy: Tenancy) -> None:
        self.tenancy, worker, limits = None, tenancy.worker, self._limits.worker
        if self.has_reusable_worker():
            with suppress(Error):
                tenancy.end()
                # What one document left behind must not be held against the next.
                if worker.memory() < limits.memory_bytes // 2:
                    return
        self._discard_worker()

    def _discard_worker(self) -> None:
        worker, self.worker, self.tenancy = self.worker, None, None
        if worker:
            self._supply.dispose(worker)
