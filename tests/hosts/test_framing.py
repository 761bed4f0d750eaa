import tracemalloc

import pytest

from midashi.broker.sidecar.framing import Decoder, frame
from midashi.broker.sidecar.rpc import Code, RpcError

LIMIT = 100
GOOD = frame(b'{"a":1}')


def decode(data, piece):
    decoder = Decoder(LIMIT)
    pieces = (data[start : start + piece] for start in range(0, len(data), piece))
    return [
        item.code if isinstance(item, RpcError) else item for part in pieces for item in decoder.feed(part)
    ]


@pytest.mark.parametrize("piece", [1, 7, 1 << 20], ids=["byte by byte", "in pieces", "whole"])
@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (frame("見出し".encode()), ["見出し".encode()]),
        (frame(b""), [b""]),
        (frame(b"x" * LIMIT), [b"x" * LIMIT]),
        (b"content-length:2\n\n{}\n", [b"{}"]),
        (b"Content-Type: application/json\r\nContent-Length: 2\r\n\r\n{}", [b"{}"]),
        (frame(b"x" * (LIMIT + 1)), [Code.INVALID_REQUEST]),
        (frame(b'"Content-Length: 1\\r\\n\\r\\n"' * 99), [Code.INVALID_REQUEST]),
        (b"Content-Length: 99999999999999999999\r\n\r\n", [Code.INVALID_REQUEST]),
        (b"Content-Length: -1\r\n\r\n", [Code.PARSE_ERROR]),
        (b"Content-Length: two\r\n\r\n{}", [Code.PARSE_ERROR]),
        (b"Content-Type: x\r\n\r\n{}", [Code.PARSE_ERROR]),
        (b'{"jsonrpc":"2.0"}\n', [Code.PARSE_ERROR]),
        (b"Content-Length: 1\r\n\r\n{}", [b"{", Code.PARSE_ERROR]),
        (b"\xff" * 5000, [Code.PARSE_ERROR]),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_frame_gives_its_body_or_one_fault_and_the_next_is_read(data, expected, piece):
    assert decode(data + GOOD + b"Content-Le", piece) == [*expected, b'{"a":1}']


def test_an_oversized_body_is_dropped_as_it_comes():
    decoder = Decoder(LIMIT)
    assert len(list(decoder.feed(b"Content-Length: 20000000\r\n\r\n"))) == 1
    tracemalloc.start()
    for _ in range(100):
        assert list(decoder.feed(b"x" * 65536)) == []
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1_000_000
