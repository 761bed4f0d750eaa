"""The workers of one broker, and the thread that watches over them."""

import atexit
import os
import threading
import weakref
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from time import monotonic

from ..protocol.limits import Limits
from .handle import File, acquire, check_kind
from .jobs import Job
from .promise import BrokerThread
from .scheduler import Scheduler
from .session import Session
from .supply import Supply

# In this time a worker can fill some 15 MB beyond its limit.
_TICK_SECONDS = 0.01


class Pool:
    """Its methods take no lock, so they are safe in any thread, in a signal handler and in a finalizer."""

    def __init__(self, size: int, limits: Limits, command: Sequence[str] | None) -> None:
        self.size = size
        self.limits = limits
        self.closed = False
        self._command = command
        self._sessions: set[Session] = set()
        self._reset()
        _pools.add(self)
        self._start_watching()

    def open(self, file: File, session: Session, job: Job) -> None:
        """Take on a new document with its first job. If that job fails, the document is closed."""
        check_kind(file)
        self._sessions.add(session)
        if self.closed:
            self._sessions.discard(session)
            raise ValueError("The broker is closed.")
        job.future.on_done(lambda future: self._release_if_failed(session, future))
        self._enlist(session, job)
        if job.ended_at:
            return
        if job.patient and not isinstance(file, str | bytes | os.PathLike):
            # The iterator of a batch may close or refill this file as soon as it is asked for the next.
            self._load(file, session, job)
        else:
            BrokerThread(lambda: self._load(file, session, job), "open").start()

    def open_once(self, file: File, session: Session, job: Job) -> None:
        """Open, read and close as one job, so that no other document takes the worker in between."""
        job.future.on_done(lambda _: self.release(session))
        self.open(file, session, job)

    def has_room(self) -> bool:
        return self.scheduler.has_room()

    def submit(self, session: Session, job: Job) -> None:
        if session.closed or self.closed:
            raise ValueError("The broker is closed." if self.closed else "The document is closed.")
        self._enlist(session, job)
        self.notify(session)

    def notify(self, session: Session) -> None:
        if not self.scheduler.notify(session):
            self._bell.put(None)

    def release(self, session: Session) -> None:
        session.close()
        self._sessions.discard(session)
        if slot := session.slot:
            slot.wake()

    def close_soon(self) -> None:
        self.closed = True
        self._bell.put(None)

    def close(self) -> None:
        self.close_soon()
        self._release_all()
        for thread in self._watchers:
            if thread is not threading.current_thread():
                thread.join()

    def _enlist(self, session: Session, job: Job) -> None:
        self._start_watching()
        job.poll()
        session.add(job)
        if job.needs_polling:
            self._polled.add(job)
            job.future.on_done(lambda _: self._polled.discard(job))
            self._alert()

    def _load(self, file: File, session: Session, job: Job) -> None:
        try:
            session.handle = acquire(file, job.future.done)
        except Exception as error:
            job.future.reject(error)
            return
        job.queued = job.patient
        if session.closed:
            session.handle.close()
        elif not self.scheduler.notify(session):
            self.scheduler.plan()

    def _release_if_failed(self, session: Session, future: Future[object]) -> None:
        if future.cancelled() or future.exception():
            self.release(session)

    def _release_all(self) -> None:
        for session in self._sessions.copy():
            self.release(session)

    def _reset(self) -> None:
        self._bell: SimpleQueue[None] = SimpleQueue()
        self._asleep = False
        self._polled: set[Job] = set()
        self._watchers: list[BrokerThread] = []
        self._unstarted = [BrokerThread(self._watch, "watch")]
        self.supply = Supply(self._command, self.limits, self._alert)
        self.scheduler = Scheduler(self.size, self.supply)

    def _start_watching(self) -> None:
        with suppress(IndexError):
            thread = self._unstarted.pop()
            thread.start()
            self._watchers.append(thread)

    def _alert(self) -> None:
        if self._asleep:
            self._bell.put(None)

    def _watch(self) -> None:
        try:
            while not self.closed:
                self._asleep = True  # from here on, news that the round misses rings the bell
                seconds = self._make_round()
                with suppress(Empty):
                    self._bell.get(timeout=seconds)
        finally:  # no worker may go on unwatched
            self.closed = True
            self._release_all()
            self.supply.close()
            self.scheduler.close()

    def _make_round(self) -> float | None:
        """Enforce every deadline and memory limit. Gives the time until the next round."""
        now = monotonic()
        until_spare_is_due = self.supply.tend_spare(now, self.scheduler.count_busy())
        self.scheduler.plan()
        busy = [worker.check(now) for worker in self.supply.workers.copy()]
        for job in (polled := self._polled.copy()):
            job.poll()
        if any(busy) or polled:
            self._asleep = False
            return _TICK_SECONDS
        return until_spare_is_due

    def _leave_to_parent(self) -> None:
        """In a fork, the workers and the jobs are the parent's. Documents get workers of their own."""
        for worker in self.supply.workers:
            worker.child.disown()
        for session in self._sessions:
            session.slot = None
            session.forget_jobs()
        self._reset()


_pools: weakref.WeakSet[Pool] = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    for pool in list(_pools):
        pool.close()


def _after_fork() -> None:
    for pool in list(_pools):
        pool._leave_to_parent()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
