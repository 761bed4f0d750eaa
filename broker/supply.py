"""Where workers come from: one spare that is kept warm, or else a cold start."""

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


class Supply:
    def __init__(self, command: Sequence[str] | None, limits: Limits, alert: Callable[[], None]) -> None:
        self.limits = limits
        self.workers: set[Worker] = set()
        self.closed = False
        self._command = command
        self._alert = alert
        self._lock = threading.Lock()
        self._spare: Spare | None = None
        # Only success asks for another spare, so a command that cannot start is never tried in a loop.
        self._wants_spare = True
        self._used_at = monotonic()

    def take(self) -> Worker:
        spare = self._claim_spare()
        return spare.take() if spare else self.start()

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

    def note_success(self) -> None:
        self._used_at = monotonic()
        if self._spare is None and not self._wants_spare:
            self._wants_spare = True
            self._alert()

    def tend_spare(self, now: float) -> float | None:
        """Start or end the spare as is due. Gives the seconds until it will have been idle for too long."""
        with self._lock:
            if self._wants_spare and self._spare is None:
                self._spare = Spare(self)
            self._wants_spare = False
        if (spare := self._spare) is None:
            return None
        left = self._used_at + self.limits.worker.idle_seconds - now
        if left <= 0 and not spare.thread.is_alive():
            self._end_spare()
        return max(left, _PATIENCE_SECONDS)

    def close(self) -> None:
        self.closed = True
        for worker in self.workers.copy():
            worker.kill()
        self._end_spare()

    def _claim_spare(self) -> "Spare | None":
        with self._lock:
            spare, self._spare, self._wants_spare = self._spare, None, False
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
        for format in get_args(Format):
            if not self._taken.is_set():
                with suppress(Error):  # whatever is wrong will show when a document needs the library
                    worker.preload(format)
