"""Messages on their way to the client. While there are many, the broker is held back to bound the memory."""

from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue

from ..threads import BrokerThread
from .framing import frame

# A picture can take a hundred megabytes, and a page's headings should not have to wait for it.
_MOST_UNSENT = {True: 2, False: 16}
# How long the last answers may wait for a client that has closed stdin and may not be reading.
_FAREWELL_SECONDS = 2


class Outbox:
    """Sending never blocks, so a client that writes much before it reads cannot deadlock with us."""

    def __init__(self, descriptor: int, note_room: Callable[[], object]) -> None:
        self._note_room = note_room
        self._queue: SimpleQueue[tuple[bytes, object] | None] = SimpleQueue()
        self._unsent: dict[bool, set[object]] = {True: set(), False: set()}
        """The tickets of unsent messages: pictures under True, and all others under False."""
        self._writer = BrokerThread(lambda: self._write(descriptor), "sidecar")
        self._writer.start()

    def has_room(self, for_picture: bool) -> bool:
        return len(self._unsent[for_picture]) < _MOST_UNSENT[for_picture]

    def reserve(self, ticket: object, for_picture: bool) -> None:
        """Count a result from the moment that it exists, since encoding it takes a while."""
        self._unsent[for_picture].add(ticket)

    def send(self, body: bytes, ticket: object = None) -> None:
        if ticket is None:
            self.reserve(ticket := object(), for_picture=False)
        self._queue.put((body, ticket))

    def close(self) -> None:
        self._queue.put(None)
        self._writer.join(_FAREWELL_SECONDS)

    def _write(self, descriptor: int) -> None:
        with open(descriptor, "wb", buffering=0) as stream:
            while message := self._queue.get():
                with suppress(OSError):  # the client has closed its end, so its answers are dropped
                    unwritten = memoryview(frame(message[0]))
                    while unwritten:
                        unwritten = unwritten[stream.write(unwritten) :]
                self._free(message[1])

    def _free(self, ticket: object) -> None:
        for tickets in self._unsent.values():
            tickets.discard(ticket)
        self._note_room()
