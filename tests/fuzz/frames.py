"""Fuzz the broker's side of a reply: the frames, the message, its checks and the result made of it.

    pip install atheris
    python tests/fuzz/frames.py -max_total_time=600 -rss_limit_mb=1024 -timeout=30

Any bytes must give a sound result, a `ProtocolError`, an `EOFError` or a `midashi.Error`.
"""

import contextlib
import json
import random
import sys
import tempfile
from pathlib import Path

import atheris
import msgpack
import msgspec

with atheris.instrument_imports(include=["midashi"]):
    from midashi.broker import checks
    from midashi.broker.readings import Reading, Selection
    from midashi.protocol import frames
    from midashi.protocol import messages as m

from midashi import Error, Heading, Limits, Notice, PageGeometry, Picture
from midashi.protocol.results import About

LIMITS = Limits.load(response={"result_bytes": 20_000, "title_units": 20})
ABOUT = About(format="pdf", title="Tides", page_count=3)
BOX = (0.0, 0.0, 2.0, 2.0)
GEOMETRY = PageGeometry(page_index=0, media_box=BOX, crop_box=BOX, rotate=0, user_unit=1.0)
HEADING = Heading(
    id="t1", level=1, title="潮", source="pdf-tag", precision="exact", page_index=1, rect=BOX, x=0.0, y=2.0
)
REPLIES = [
    m.Ready(1, frozenset({"seccomp"})),
    m.Opened(ABOUT),
    m.Batch((HEADING, HEADING), (Notice("repaired", 0, "Repaired."),), last=True),
    m.Batch((m.Piece("a", 0, "row", BOX, "\n"), HEADING, m.Piece("b", 2, "note", None, " ")), (), last=True),
    m.Measured(GEOMETRY),
    m.Drawn(Picture(width=2, height=2, pixels=bytes(12), scale=1.0, rotation=0, geometry=GEOMETRY)),
    m.Failed("damaged", "Damaged."),
]
ODD_VALUES = [None, True, -1, 0, 2, 2**31, 2**64 - 1, 1e38, 5e-324, float("nan"), "", "page", b"", [], {}]
ODD_VALUES += [msgpack.Timestamp(0), msgpack.ExtType(1, b""), "x" * 300, [[]] * 40]


def fuzz(data):
    """The first byte chooses the frame size, and whether the rest is a stream or one message's body."""
    if len(data) < 2:
        return
    frame_bytes, stream = 32 + data[0] // 2 * 8, data[1:]
    chunks = iter([stream] if data[0] % 2 else in_frames(stream, frame_bytes))
    with contextlib.suppress(frames.ProtocolError, EOFError, Error):
        use(frames.decode(lambda: next(chunks, b""), m.Answer, frame_bytes, 4096).reply)


def in_frames(body, size):
    for start in range(0, len(body), size):
        piece = body[start : start + size]
        yield frames.HEADER.pack(len(piece) | frames.MORE * (start + size < len(body))) + piece


def use(reply):
    match reply:
        case m.Opened():
            checks.check_about(reply.about, LIMITS.response)
        case m.Measured():
            checks.check_geometry(reply.geometry, 0)
            reply.geometry.from_pixels(*reply.geometry.size())
        case m.Drawn():
            checks.check_picture(reply.picture, m.Draw(0, 1.0, 0), LIMITS.response)
        case m.Batch():
            for selection in (Selection("auto", sections=True), Selection("tags", page_index=1)):
                job = Reading(selection, LIMITS, None, None)
                job.begin(ABOUT)
                if job.accept(reply) is None:
                    json.dumps(job.future.result().to_dict(), allow_nan=False, ensure_ascii=False).encode()


def mutate(data, most_bytes, seed):
    """Half the time, swap one value for an odd one, which changes to bytes would seldom do."""
    chance = random.Random(seed)
    if chance.random() < 0.5:
        with contextlib.suppress(ValueError, OverflowError):
            return (data[:1] + msgpack.packb(swap(msgpack.unpackb(data[1:]), chance)))[:most_bytes]
    return atheris.Mutate(data, most_bytes)


def swap(value, chance):
    if not (value and isinstance(value, list | dict)) or chance.random() < 0.1:
        return chance.choice(ODD_VALUES)
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = swap(value[key], chance)
    return value


def write_seeds(folder):
    for index, reply in enumerate(REPLIES):
        answer = m.Answer(0, reply)
        body = msgpack.packb(msgspec.to_builtins(answer, builtin_types=(bytes,)))
        Path(folder, f"body{index}").write_bytes(b"\xfe" + body)
        Path(folder, f"stream{index}").write_bytes(b"\x11" + b"".join(frames.encode(answer, 64)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        write_seeds(corpus)
        atheris.Setup([*sys.argv, corpus], fuzz, custom_mutator=mutate)
        atheris.Fuzz()
