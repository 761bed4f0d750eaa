"""The pool as the host's threads see it: where jobs go in, and what closing, exiting and forking do to it."""

import atexit
import os
import weakref
from contextlib import suppress
from typing import Any

from ...protocol.errors import Error
from ...protocol.protections import Protection
from ...protocol.requests import Rank
from .. import failures, system
from ..handle import File, check_kind
from ..jobs.job import Job, Options
from ..jobs.open_file import OpenFile
from ..jobs.outcome import Outcome
from ..threads import BrokerThread
from .supervisor import Settings, Supervisor


class Pool:
    """Its methods take no lock, so Ctrl-C can leave none held."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.closed = False
        self._files: set[OpenFile] = set()
        self._reset()
        _pools.add(self)
        with suppress(Error):  # the first request will try again, and say what is wrong
            self._start()

    def open(self, source: File, job: Job[Any]) -> None:
        """Take on a new document with its first job. The caller must see to it that it is released."""
        check_kind(source)
        self.check_open()
        self._files.add(job.file)
        job.outcome.on_done(lambda: job.file.loaded.resolve(None))
        self.supervisor.submit(job, source)
        self._follow(job)

    def submit(self, job: Job[Any]) -> None:
        self.check_open()
        if job.file.closed:
            raise ValueError("The document is closed.")
        self.supervisor.submit(job)
        self._follow(job)

    def examine(self, options: Options) -> Outcome[frozenset[Protection]]:
        """Have a worker of its own try each forbidden thing. Its job has a document that is never loaded."""
        self.check_open()
        job: Job[frozenset[Protection]] = Job(OpenFile(None, False), Rank.OPEN, **options)
        self._files.add(job.file)
        job.outcome.on_done(lambda: self.release(job.file))
        self.supervisor.examine(job)
        self._follow(job)
        return job.outcome

    def check_open(self) -> None:
        if self.closed:
            raise ValueError("The broker is closed.")

    def release(self, file: OpenFile) -> None:
        file.close()
        self.supervisor.release(file)
        file.released.on_done(lambda: self._files.discard(file))
        if self._ended.done or self._vacancy:
            file.released.resolve(None)

    def once_free(self, file: OpenFile) -> Outcome[None]:
        """Done when the user can save over a file that has been released."""
        free: Outcome[None] = Outcome()
        if system.OPEN_FILES_ARE_BUSY:
            file.released.on_done(lambda: free.resolve(None))
        else:
            free.resolve(None)
        return free

    def once_ended(self) -> Outcome[None]:
        """Done when a pool that is closing has no process left."""
        ended: Outcome[None] = Outcome()
        self._ended.on_done(lambda: ended.resolve(None))
        return ended

    def close_soon(self) -> None:
        self.closed = True
        for file in self._files.copy():
            file.close()
        self.supervisor.stop()
        if self._fill_vacancy():
            self._note_end()

    def close(self) -> None:
        self.close_soon()
        self.once_ended().wait()

    def _follow(self, job: Job[Any]) -> None:
        """See to it that a job ends even if the supervisor never hears of it."""
        job.file.enlist(job.outcome)
        if self.closed:
            job.outcome.cancel()
        try:
            self._start()
        except Error as error:
            job.outcome.reject(error)

    def _start(self) -> None:
        """Any caller may start a thread, so it does no harm if Ctrl-C or the system prevents one start."""
        try:
            if self._vacancy:
                BrokerThread(self._supervise, "supervisor").start()
        except RuntimeError as error:
            raise failures.refused(error) from None

    def _supervise(self) -> None:
        if self._fill_vacancy():
            try:
                self.supervisor.run()
            finally:  # even after a fault in the supervisor, no request may be left waiting
                self.close_soon()
                self._note_end()

    def _fill_vacancy(self) -> bool:
        with suppress(IndexError):
            return self._vacancy.pop()
        return False

    def _note_end(self) -> None:
        self._ended.resolve(None)
        for file in self._files.copy():
            file.released.resolve(None)

    def _reset(self) -> None:
        self.supervisor = Supervisor(self.settings)
        self._vacancy = [True]
        """The thread that empties it becomes the supervisor."""
        self._ended: Outcome[None] = Outcome()

    def _leave_to_parent(self) -> None:
        """In a fork, the workers and the jobs are the parent's. Documents get workers of their own."""
        for file in self._files:
            file.outcomes.clear()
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
