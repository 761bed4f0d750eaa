"""Stopping requests from another thread."""

from collections.abc import Callable
from typing import Protocol


class Cancel(Protocol):
    """A `CancelToken`, or anything else that can be set, such as a `threading.Event`."""

    def is_set(self) -> bool: ...


class CancelToken:
    """Cancels every request that it was given to. It may be set from any thread, or in a signal handler."""

    def __init__(self) -> None:
        self._set = False
        self._listeners: dict[Callable[[], object], None] = {}

    def set(self) -> None:
        self._set = True
        for listener in self._listeners.copy():
            listener()

    def is_set(self) -> bool:
        return self._set

    def _listen(self, listener: Callable[[], object]) -> None:
        self._listeners[listener] = None

    def _forget(self, listener: Callable[[], object]) -> None:
        self._listeners.pop(listener, None)
