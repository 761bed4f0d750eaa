"""Fuzz the sidecar's framing and message handling, with a real broker behind them.

    pip install atheris
    python tests/fuzz/sidecar.py [--framing] -max_total_time=600 -rss_limit_mb=1024 -timeout=30

However the bytes are cut up, they must decode alike. Every answer must be sound JSON-RPC and no internal
error, each request must be answered once, and nothing may raise. `--framing` checks the first alone, which
is much faster.
"""

import json
import logging
import random
import re
import sys
import tempfile
import threading
from collections import Counter
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["midashi.broker.sidecar"]):
    from midashi.broker.sidecar.connection import Connection
    from midashi.broker.sidecar.framing import Decoder, frame
    from midashi.broker.sidecar.rpc import Code, RpcError

import midashi

SAMPLE = Path(__file__).parents[2] / "fixtures" / "report.pdf"
MESSAGE_BYTES = 1500
REQUESTS = [
    ("open", {"path": "report.pdf", "password": "pw", "repair": False}),
    ("headings", {"document": 1, "page_index": 2, "source": "tags", "timeout": 0.5}),
    ("headings", {"document": 1, "page_index": None, "partialResultToken": "t"}),
    ("sections", {"document": 1, "source": "bookmarks"}),
    ("geometry", {"document": 1, "page_index": 0}),
    ("render", {"document": 1, "page_index": 1, "scale": 0.01, "rotation": 90}),
    ("render", {"document": 1, "page_index": 1, "scale": 16, "clip": [0, 0, 9, 9], "priority": 1}),
    ("search", {"document": 1, "query": "light", "start_page_index": 2, "partialResultToken": 1}),
    ("headings", {"document": 1, "pages": [[0, 3, 2]]}),
    ("pages", {"document": 1}),
    ("text", {"document": 1, "page_index": 0}),
    ("links", {"document": 1, "page_index": 0}),
    ("open", {"data": "JVBERg=="}),
    ("version", {}),
    ("$/cancelRequest", {"id": 4}),
    ("close", {"document": 1}),
]

SCALAR = re.compile(rb'"[^"]*"|-?[\d.]+|true|false|null')
ODD_VALUES = rb"""null true 0 -1 1.0 1e-320 1e308 1e999 NaN 2147483648 18446744073709551616 [] {} [[1]]
    "" "\ud800" "\u0000" "1" "id" "timeout" "page_index" "partialResultToken" "close" "render" """.split()


class SampleOnly(midashi.Broker):
    """Whatever path the fuzzer makes up, only the sample is opened."""

    def _open(self, _, *arguments, **keywords):
        return super()._open(SAMPLE, *arguments, **keywords)


class Complaints(logging.Handler):
    """An exception in a future's callback is only logged."""

    def emit(self, record):
        logged.append(record)


class Answers:
    """It stands in for the outbox."""

    def __init__(self):
        self.messages, self.arrived = [], threading.Condition()

    def reserve(self, ticket, for_picture):
        pass

    def send(self, body, ticket=None):
        with self.arrived:
            self.messages.append(json.loads(body, parse_constant=lambda name: 1 / 0))
            self.arrived.notify()

    def ids(self):
        return Counter(message["id"] for message in self.messages if message.get("id") is not None)


def decode(data, piece):
    decoder = Decoder(MESSAGE_BYTES)
    return [
        item for start in range(0, len(data), piece) for item in decoder.feed(data[start : start + piece])
    ]


def comparable(items):
    return [str(item) if isinstance(item, RpcError) else item for item in items]


def request_id(body):
    try:
        found = json.loads(body.decode())["id"]
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        return None
    return found if type(found) in (int, str) else None


def check_framing(data):
    items = decode(data, len(data) or 1)
    assert comparable(items) == comparable(decode(data, 1 + len(data) % 13))
    assert all(isinstance(item, RpcError) or len(item) <= MESSAGE_BYTES for item in items)
    return items


def check_connection(data):
    items = check_framing(data)
    # A mutation seldom keeps a length true, so each line is also taken as a body.
    bodies = items + data.split(b"\n")
    expected = Counter(id for id in map(request_id, bodies) if id is not None)
    answers = Answers()
    with Connection(broker, answers) as connection:
        if b'"document"' in data:
            connection.receive(request("first", *REQUESTS[0]))
            with answers.arrived:
                answers.arrived.wait_for(lambda: answers.messages)
                assert "result" in answers.messages.pop()
        for body in bodies:
            connection.receive(body)
        with answers.arrived:
            answers.arrived.wait_for(lambda: answers.ids() == expected, timeout=10)
    assert answers.ids() == expected
    assert not logged, logged
    for message in answers.messages:
        assert len({"result", "error", "method"} & set(message)) == 1
        assert message.get("error", {}).get("code") != Code.INTERNAL_ERROR, message
        assert message.get("error", {}).get("data") != {"code": "worker_crashed"}, message


def mutate(data, most_bytes, seed):
    """Every other time, swap a key or a value and keep the JSON whole."""
    chance = random.Random(seed)
    if chance.random() < 0.5 or not (scalars := list(SCALAR.finditer(data))):
        return atheris.Mutate(data, most_bytes)
    found = chance.choice(scalars)
    return (data[: found.start()] + chance.choice(ODD_VALUES) + data[found.end() :])[:most_bytes]


def request(id, method, params):
    return json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).encode()


if __name__ == "__main__":
    logged = []
    logging.getLogger().addHandler(Complaints())
    with tempfile.TemporaryDirectory() as corpus, SampleOnly(workers=1) as broker:
        seeds = [request(id, *call) for id, call in enumerate(REQUESTS, 1)]
        for number, seed in enumerate([*seeds, *map(frame, seeds), b"\n".join(seeds)]):
            Path(corpus, str(number)).write_bytes(seed)
        check = check_framing if "--framing" in sys.argv else check_connection
        atheris.Setup([*sys.argv, "-len_control=0", corpus], check, custom_mutator=mutate)
        atheris.Fuzz()
