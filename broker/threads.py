"""The broker's own threads, and helper threads for whatever may block."""

import os
import threading
from collections import deque
from collections.abc import Callable
from queue import Empty, SimpleQueue

Call = Callable[[], object]

# A helper stays this long for more work, since starting a thread costs as much as a small request.
_LINGER_SECONDS = 0.5

_idle_helpers: deque[SimpleQueue[Call]] = deque()


class BrokerThread(threading.Thread):
    """A thread that supervision depends on. It runs none of the host's callbacks, nor delays its exit."""

    def __init__(self, target: Call, name: str) -> None:
        super().__init__(target=target, name=f"midashi-{name}", daemon=True)


def in_broker_thread() -> bool:
    return isinstance(threading.current_thread(), BrokerThread)


def call_aside(call: Call) -> None:
    """Run a call that may block for ever in a thread of its own, or raise `RuntimeError`."""
    try:
        inbox = _idle_helpers.pop()
    except IndexError:
        inbox = SimpleQueue()
        inbox.put(call)
        threading.Thread(target=_help, args=(inbox,), name="midashi-helper", daemon=True).start()
    else:
        inbox.put(call)


def _help(inbox: SimpleQueue[Call]) -> None:
    inbox.get()()
    while True:
        _idle_helpers.append(inbox)
        try:
            call = inbox.get(timeout=_LINGER_SECONDS)
        except Empty:
            try:
                _idle_helpers.remove(inbox)
                return
            except ValueError:  # another thread has just taken this helper, and its call is on the way
                call = inbox.get()
        call()
        del call


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle_helpers.clear)
