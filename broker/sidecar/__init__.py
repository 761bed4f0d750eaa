"""`midashi serve`: the library as JSON-RPC 2.0 on stdin and stdout, for hosts that are not Python."""

import os
import threading
from contextlib import suppress
from queue import SimpleQueue

from ... import Broker
from .framing import Decoder, frame
from .session import Session

# How long the last answers may wait for a client that has closed stdin and may not be reading.
_FAREWELL_SECONDS = 2


def serve(broker: Broker) -> None:
    """Answer requests until stdin closes."""
    requests, answers = _take_over(0), _take_over(1)
    # Answers are queued, so that a client that writes much before it reads cannot deadlock with us.
    outbox: SimpleQueue[bytes | None] = SimpleQueue()
    writer = threading.Thread(target=_write, args=(outbox, answers), daemon=True)
    writer.start()
    decoder = Decoder(broker.limits.response.frame_bytes)
    with Session(broker, outbox.put) as session:
        while data := os.read(requests, 65536):
            for message in decoder.feed(data):
                session.receive(message)
    outbox.put(None)
    writer.join(_FAREWELL_SECONDS)


def _take_over(standard: int) -> int:
    """Move a standard stream out of reach of libraries, which print, or touch it while we wait on it."""
    private = os.dup(standard)
    with open(os.devnull, "r+b") as nowhere:
        os.dup2(nowhere.fileno(), standard)
    return private


def _write(outbox: SimpleQueue[bytes | None], descriptor: int) -> None:
    with suppress(OSError), open(descriptor, "wb") as stream:
        while (body := outbox.get()) is not None:
            stream.write(frame(body))
            stream.flush()
    while body is not None:  # the client has closed its end, so its answers are dropped
        body = outbox.get()
