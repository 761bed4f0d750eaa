"""Futures that can be cancelled while they run, and the threads that complete them."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

# A signal does not end a wait on Windows, nor anywhere if another thread received it.
_INTERRUPT_SECONDS = 0.05


class BrokerThread(threading.Thread):
    """It never keeps the host from exiting, and never runs the host's callbacks."""

    def __init__(self, target: Callable[[], object], name: str) -> None:
        super().__init__(target=target, name=f"midashi-{name}", daemon=True)


class Promise(Future[T]):
    """A future that stays pending until it is done, so that `cancel` always works."""

    def __init__(self) -> None:
        super().__init__()
        self._latest_callback: threading.Thread | None = None
        self.on_done(_tell_waiters_of_cancel)

    def on_done(self, callback: Callable[[Future[T]], object]) -> None:
        """For our own callbacks, which are quick and run in the thread that completes the future."""
        # A future keeps its callbacks for good. Ours lead back to it, and that cycle would keep the result.
        once = [callback]
        super().add_done_callback(lambda future: once.pop()(future))

    def add_done_callback(self, fn: Callable[[Future[T]], object]) -> None:
        """The host's callback may block, or wait for another request. That must not stop supervision."""
        self.on_done(lambda _: self._call_back(fn))

    def resolve(self, result: T) -> None:
        with suppress(InvalidStateError):
            self.set_result(result)

    def reject(self, error: BaseException) -> None:
        with suppress(InvalidStateError):
            self.set_exception(error)

    def _call_back(self, callback: Callable[[Future[T]], object]) -> None:
        if not isinstance(threading.current_thread(), BrokerThread):
            callback(self)
            return
        earlier = self._latest_callback

        def run_in_order() -> None:
            if earlier:
                earlier.join()
            # On a future that is done, this calls at once and logs an exception in the usual way.
            self.on_done(callback)

        self._latest_callback = threading.Thread(target=run_in_order, name="midashi-callback", daemon=True)
        self._latest_callback.start()


def wait_for(future: Future[T], meanwhile: Callable[[], object] = lambda: None) -> T:
    """The result. If the wait is interrupted, as by Ctrl-C, the work is cancelled."""
    try:
        while True:
            try:
                future.exception(_INTERRUPT_SECONDS)
            except TimeoutError:
                meanwhile()
            else:
                return future.result()
    finally:
        future.cancel()


def _tell_waiters_of_cancel(future: Future[Any]) -> None:
    # `concurrent.futures.wait` sees a cancelled future only after this call.
    if future.cancelled():
        future.set_running_or_notify_cancel()
