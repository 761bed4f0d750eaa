"""What ends a job from outside: its caller's timeout, and a cancel token that has to be polled."""

import heapq
import math
from time import monotonic
from typing import Any

from .. import failures
from ..jobs.cancel import CancelToken
from ..jobs.job import Job

_POLL_SECONDS = 0.01


class Deadlines:
    def __init__(self) -> None:
        self._left: dict[int, float] = {}
        """The seconds that remain to each job whose timeout does not run, by its serial."""
        self._due: dict[int, tuple[float, Job[Any]]] = {}
        self._heap: list[tuple[float, int]] = []
        """It may hold entries that `_due` no longer has."""
        self._polled: dict[int, set[Job[Any]]] = {}
        """The jobs of each token, by the token's identity."""
        self._polled_at = 0.0

    def add(self, job: Job[Any]) -> None:
        if job.timeout is not None:
            self._left[job.serial] = job.timeout - (monotonic() - job.created_at)
            self.run(job)
        if not isinstance(job.cancel, CancelToken | None):
            self._polled.setdefault(id(job.cancel), set()).add(job)

    def remove(self, job: Job[Any]) -> None:
        self._left.pop(job.serial, None)
        self._due.pop(job.serial, None)
        if jobs := self._polled.get(id(job.cancel)):
            jobs.discard(job)
            if not jobs:
                del self._polled[id(job.cancel)]

    def run(self, job: Job[Any]) -> None:
        if job.serial in self._left:
            moment = monotonic() + self._left.pop(job.serial)
            self._due[job.serial] = moment, job
            heapq.heappush(self._heap, (moment, job.serial))

    def hold(self, job: Job[Any]) -> None:
        if job.serial in self._due:
            self._left[job.serial] = self._due.pop(job.serial)[0] - monotonic()

    def enforce(self) -> float:
        """End the jobs that are due. Gives the seconds until this has to be called again."""
        now = monotonic()
        if len(self._heap) > 2 * len(self._due):
            self._heap = sorted((moment, serial) for serial, (moment, _) in self._due.items())
        while self._heap and self._heap[0][0] <= now:
            self._expire(*heapq.heappop(self._heap))
        if self._polled and now >= self._polled_at + _POLL_SECONDS:
            self._polled_at = now
            self._poll()
        next_poll = self._polled_at + _POLL_SECONDS if self._polled else math.inf
        return min(next_poll, self._heap[0][0] if self._heap else math.inf) - now

    def _expire(self, moment: float, serial: int) -> None:
        due, job = self._due.get(serial, (None, None))
        if job and due == moment:
            job.outcome.reject(failures.timed_out(job.timeout or 0))

    def _poll(self) -> None:
        for jobs in self._polled.values():
            if (token := next(iter(jobs)).cancel) is not None and token.is_set():
                for job in jobs:
                    job.outcome.cancel()
