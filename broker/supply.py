"""Where workers come from: one spare that is kept warm, or else a cold start."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from time import monotonic
from typing import get_args

from ..protocol.errors import Error
from ..protocol.limits import Limits
from ..protocol.results import Format
from .process import Worker
from .promise import BrokerThread, Promise

# A document that is about to come should not wait while the spare loads the other format's libraries.
_PATIENCE_SECONDS = 0.01
# While every core is busy, a spare would slow down work that may well be over in this time.
_CROWDED_SECONDS = 0.5
_CORES = os.cpu_count() or 1


class Supply:
    def __init__(self, command: Sequence[str] | None, limits: Limits, alert: Callable[[], None]) -> None:
        self.limits = limits
        self.workers: set[Worker] = set()
        self.formats_in_use: set[Format] = set()
        self.closed = False
        self._command = command
        self._alert = alert
        self._lock = threading.Lock()
        self._spare: Spare | None = None
        self._used_at = monotonic()
        # Only success asks for another spare, so a command that cannot start is never tried in a loop.
        self._spare_wanted_at: float | None = self._used_at

    def take(self) -> Worker:
        spare = self._claim_spare()
        return spare.take() if spare and not spare.has_failed() else self.start()

    def has_warm_spare(self) -> bool:
        return (spare := self._spare) is not None and not spare.thread.is_alive()

    def start(self) -> Worker:
        worker = Worker(self._command, self.limits, self._alert)
        self.workers.add(worker)
        try:
            if self.closed:
                raise CancelledError
            worker.shake_hands()
        except BaseException:
            self.dispose(worker)
            raise
        return worker

    def dispose(self, worker: Worker) -> None:
        worker.stop()
        self.workers.discard(worker)

    def note_success(self, format: Format | None) -> None:
        self._used_at = monotonic()
        if format:
            self.formats_in_use.add(format)
        if self._spare is None and self._spare_wanted_at is None:
            self._spare_wanted_at = self._used_at
            self._alert()

    def tend_spare(self, now: float, busy_workers: int) -> float | None:
        """Start or end the spare as is due. Gives the seconds until it needs tending again."""
        with self._lock:
            if self._spare_wanted_at is not None:
                if busy_workers >= _CORES and now < self._spare_wanted_at + _CROWDED_SECONDS:
                    return _PATIENCE_SECONDS
                self._spare, self._spare_wanted_at = self._spare or Spare(self), None
        if self._spare is None:
            return None
        left = self._used_at + self.limits.worker.idle_seconds - now
        if left <= 0 and self.has_warm_spare():
            self._end_spare()
        return max(left, _PATIENCE_SECONDS)

    def close(self) -> None:
        self.closed = True
        for worker in self.workers.copy():
            worker.kill()
        self._end_spare()

    def _claim_spare(self) -> "Spare | None":
        with self._lock:
            spare, self._spare, self._spare_wanted_at = self._spare, None, None
            return spare

    def _end_spare(self) -> None:
        if spare := self._claim_spare():
            with suppress(Error, CancelledError):
                self.dispose(spare.take())


class Spare:
    """A worker that starts in the background, and loads the parsers until somebody takes it."""

    def __init__(self, supply: Supply) -> None:
        self._supply = supply
        self._taken = threading.Event()
        self._worker: Promise[Worker] = Promise()
        self.thread = BrokerThread(self._prepare, "spare")
        self.thread.start()

    def has_failed(self) -> bool:
        """If so it may have been long ago, and says little about a start now."""
        return self._worker.done() and self._worker.exception() is not None

    def take(self) -> Worker:
        self._taken.set()
        self.thread.join()
        return self._worker.result()

    def _prepare(self) -> None:
        try:
            worker = self._supply.start()
        except Exception as error:
            self._worker.reject(error)
            return
        self._worker.resolve(worker)
        self._taken.wait(_PATIENCE_SECONDS)
        for format in self._supply.formats_in_use.copy() or get_args(Format):
            if not self._taken.is_set():
                with suppress(Error):  # whatever is wrong will show when a document needs the library
                    worker.preload(format)
