"""The sidecar's main loop."""

import os
from contextlib import closing

from ..api.broker import Broker
from .connection import Connection
from .framing import Decoder
from .outbox import Outbox


def serve(broker: Broker) -> None:
    """Answer requests until stdin closes."""
    requests, answers = _take_over(0), _take_over(1)
    decoder, supervisor = Decoder(broker.limits.response.upload_bytes), broker._pool.supervisor
    with closing(Outbox(answers, supervisor.wake)) as outbox, Connection(broker, outbox) as connection:
        supervisor.may_start = outbox.has_room
        while data := os.read(requests, 65536):
            for message in decoder.feed(data):
                connection.receive(message)


def _take_over(standard: int) -> int:
    """Move a standard stream out of reach of libraries, which print, or touch it while we wait on it."""
    private = os.dup(standard)
    with open(os.devnull, "r+b") as nowhere:
        os.dup2(nowhere.fileno(), standard)
    return private
