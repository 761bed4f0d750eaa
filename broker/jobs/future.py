"""An outcome as a `concurrent.futures.Future`."""

from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any, TypeVar

from ..threads import call_aside, in_broker_thread
from .outcome import Outcome

T = TypeVar("T")


class JobFuture(Future[T]):
    """A future that stays pending until it is done, so that `cancel` always works.

    Completing a future takes its lock and runs the host's callbacks. Either can block, so the broker's own
    threads leave that to a helper.
    """

    def __init__(self, outcome: Outcome[T], cancel_work: Callable[[], object] | None = None) -> None:
        super().__init__()
        self._outcome = outcome
        self._cancel_work = cancel_work or outcome.cancel
        self.add_done_callback(_tell_waiters_of_cancel)
        outcome.on_done(self._follow_outcome)

    def cancel(self) -> bool:
        if not self.done():
            self._cancel_work()
        return super().cancel()

    def _follow_outcome(self) -> None:
        if in_broker_thread():
            with suppress(RuntimeError):  # with no thread to be had, a late answer beats none
                call_aside(self._complete)
                return
        self._complete()

    def _complete(self) -> None:
        with suppress(InvalidStateError):  # the host has cancelled it meanwhile
            if self._outcome.cancelled:
                super().cancel()
            elif self._outcome.error:
                self.set_exception(self._outcome.error)
            else:
                self.set_result(self._outcome.result())


def _tell_waiters_of_cancel(future: Future[Any]) -> None:
    # `concurrent.futures.wait` sees a cancelled future only after this call.
    if future.cancelled():
        future.set_running_or_notify_cancel()
