"""How a job ends. Ctrl-C can leave any lock held, so an outcome has none, and is safe in a signal handler."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

T = TypeVar("T")

# A signal does not end a wait on Windows, nor anywhere if another thread received it.
INTERRUPT_SECONDS = 0.05


class Outcome(Generic[T]):
    """A result, an error or a cancellation: whichever comes first."""

    def __init__(self) -> None:
        self._ending: dict[None, tuple[Any, BaseException | None]] = {}
        self._listeners: deque[Callable[[], object]] = deque()

    @property
    def done(self) -> bool:
        return bool(self._ending)

    @property
    def error(self) -> BaseException | None:
        return self._ending[None][1] if self._ending else None

    @property
    def cancelled(self) -> bool:
        return isinstance(self.error, CancelledError)

    def resolve(self, result: T) -> None:
        self._settle(result, None)

    def reject(self, error: BaseException) -> None:
        self._settle(None, error)

    def cancel(self) -> None:
        self._settle(None, CancelledError())

    def on_done(self, listener: Callable[[], object]) -> None:
        """The listener runs once, in whichever thread ends the job, so it must not block."""
        self._listeners.append(listener)
        if self._ending:
            self._notify()

    def result(self) -> T:
        """The result of an outcome that is done."""
        result: T
        result, error = self._ending[None]
        if error:
            raise error
        return result

    def wait(self) -> T:
        """The result. If the wait is interrupted, as by Ctrl-C, the work is cancelled."""
        try:
            bell: SimpleQueue[None] = SimpleQueue()
            self.on_done(lambda: bell.put(None))
            while not self._ending:
                with suppress(Empty):
                    bell.get(timeout=INTERRUPT_SECONDS)
        except BaseException:
            self.cancel()
            raise
        return self.result()

    def _settle(self, result: T | None, error: BaseException | None) -> None:
        self._ending.setdefault(None, (result, error))  # which is atomic, so the first ending stays
        self._notify()

    def _notify(self) -> None:
        while self._listeners:
            try:
                listener = self._listeners.popleft()
            except IndexError:  # another thread has taken the last one
                return
            listener()
