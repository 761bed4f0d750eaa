import msgpack
import pytest

from midashi.protocol.frames import HEADER, MORE, MessageTooLongError, ProtocolError, convert, decode, encode
from midashi.protocol.messages import Answer, Open
from midashi.protocol.replies import Batch, Indivisible, Piece, progress_of
from midashi.protocol.results import Heading

ANSWER = Answer(7, Batch((Piece("潮" * 100, 0, "row", None, "\n"),), (), last=True))


def read(*chunks, frame_bytes=1000, message_bytes=1000):
    supply = iter(chunks)
    answer = decode(lambda: next(supply, b""), Answer, frame_bytes, message_bytes)
    return Answer(answer.serial, convert(answer.reply, progress_of(Heading | Piece)))


def framed(body):
    return HEADER.pack(len(body)) + body


@pytest.mark.parametrize("frame_bytes", [1, 64, 1000])
def test_a_message_arrives_whole_or_byte_by_byte_in_frames_of_any_size(frame_bytes):
    frames = list(encode(ANSWER, frame_bytes))
    data = b"".join(frames)
    assert max(map(len, frames)) <= HEADER.size + frame_bytes
    assert read(data, frame_bytes=frame_bytes) == ANSWER
    assert read(*(bytes([byte]) for byte in data), frame_bytes=frame_bytes) == ANSWER


def test_a_message_cut_short_anywhere_is_the_end_of_the_stream():
    data = b"".join(encode(ANSWER, 64))
    for length in range(len(data)):
        with pytest.raises(EOFError):
            read(data[:length])


def test_lengths_are_refused_before_the_body_is_read():
    with pytest.raises(ProtocolError, match="1001 bytes"):
        read(HEADER.pack(1001))
    with pytest.raises(ProtocolError, match="0 bytes"):
        read(HEADER.pack(MORE))
    with pytest.raises(MessageTooLongError):
        read(HEADER.pack(MORE | 1000), bytes(1000), HEADER.pack(1))


@pytest.mark.parametrize(
    "body",
    [
        b"\x91" * 5000 + b"\x00",
        b"\xdd\xff\xff\xff\xff",
        b"\xa1\xff",
        b"\x81\x01\x01",
        b"\x81\x90\x01",
        b"\xd4\x05\x00",
        b"\xd6\xff\x00\x00\x00\x00",
        msgpack.packb([0, {"type": "Indivisible"}]) + b"\x00",
        msgpack.packb(["0", {"type": "Indivisible"}]),
        msgpack.packb([0, {"type": "Indivisible", "more": 1}]),
        msgpack.packb([0, {"type": "Close"}]),
        msgpack.packb([0, {"type": "Divided", "count": 65}]),
        msgpack.packb([0, None, {"code": "luck", "message": ""}]),
    ],
    ids=lambda body: body[:24].hex(),
)
def test_what_is_not_exactly_a_reply_is_refused(body):
    with pytest.raises(ProtocolError):
        read(framed(body), frame_bytes=10_000)


@pytest.mark.parametrize("number", [float("nan"), float("inf"), 1e39, "1"])
def test_a_coordinate_must_be_a_finite_number(number):
    def answer(x):
        heading = {
            "id": "b0",
            "level": 1,
            "title": "",
            "source": "pdf-bookmark",
            "precision": "point",
            "x": x,
        }
        return framed(msgpack.packb([0, {"type": "Batch", "items": [heading], "notices": [], "last": True}]))

    assert read(answer(1.0)).reply.items[0].x == 1
    with pytest.raises(ProtocolError):
        read(answer(number))


@pytest.mark.parametrize("count", [30, 1000])
def test_many_small_values_may_not_use_several_frames(count):
    many = Answer(0, Batch((Piece("", None, "row", None, "\n"),) * count, (), last=True))
    with pytest.raises(ProtocolError):
        read(*encode(many, 64), frame_bytes=64, message_bytes=10**6)


def test_bytes_after_a_message_are_refused():
    with pytest.raises(ProtocolError, match="after the end"):
        read(b"".join(encode(Answer(0, Indivisible()), 1000)) + b"\x00")


def test_the_command_that_carries_a_password_does_not_show_it():
    assert "sesame" not in repr(Open(3, "sesame", False))
