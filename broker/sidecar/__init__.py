"""`midashi serve`: the library as JSON-RPC 2.0 on stdin and stdout, for hosts that are not Python."""

import os
import sys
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
    # Answers are queued, so that a client that writes much before it reads cannot deadlock with us.
    outbox: SimpleQueue[bytes | None] = SimpleQueue()
    writer = threading.Thread(target=_write, args=(outbox, os.dup(sys.stdout.fileno())), daemon=True)
    writer.start()
    decoder = Decoder(broker.limits.response.frame_bytes)
    with Session(broker, outbox.put) as session:
        while data := os.read(sys.stdin.fileno(), 65536):
            for message in decoder.feed(data):
                session.receive(message)
    outbox.put(None)
    writer.join(_FAREWELL_SECONDS)


def _write(outbox: SimpleQueue[bytes | None], descriptor: int) -> None:
    with suppress(OSError), open(descriptor, "wb") as stream:
        while (body := outbox.get()) is not None:
            stream.write(frame(body))
            stream.flush()
    while body is not None:  # the client has closed its end, so its answers are dropped
        body = outbox.get()
