"""What the broker keeps of a document, so that the document outlives any worker."""

import itertools
from typing import TYPE_CHECKING

from ..protocol.results import About
from .handle import Handle
from .jobs import Job, Rank

if TYPE_CHECKING:
    from .slot import Slot

_serials = itertools.count()


class Session:
    def __init__(self, password: str | None, repair: bool) -> None:
        if not isinstance(password, str | None):
            raise TypeError(f"password must be a str, not {type(password).__name__}")
        self.serial = next(_serials)
        self.password = password
        self.needs_password = False
        """A worker has said so. Until then, none is given the password."""
        self.repair = bool(repair)
        self.handle: Handle | None = None
        self.about: About | None = None
        self.closed = False
        self.slot: Slot | None = None
        self.forget_jobs()

    def forget_jobs(self) -> None:
        # Callers only append, which needs no lock. The scheduler alone removes.
        self._queues: list[list[Job]] = [[] for _ in Rank]

    def add(self, job: Job) -> None:
        self._queues[job.rank].append(job)
        if self.closed:
            job.future.cancel()

    def next_job(self) -> Job | None:
        if self.handle is None:
            return None
        for queue in self._queues:
            index = 0
            while index < len(queue):
                if queue[index].ended_at:
                    del queue[index]
                elif queue[index].paused:
                    index += 1
                else:
                    return queue[index]
        return None

    def close(self) -> None:
        self.closed = True
        for job in [job for queue in self._queues for job in queue.copy()]:
            job.future.cancel()
        self.password = None
        if self.handle:
            self.handle.close()
