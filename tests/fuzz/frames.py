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
    from midashi.broker.jobs.collect import collector_for
    from midashi.protocol import checks, frames
    from midashi.protocol import requests as r
    from midashi.protocol.messages import Answer
    from midashi.protocol.replies import Batch, Divided, Failure, Piece, progress_of

from midashi import Error, Heading, Hit, Limits, Link, Notice, PageGeometry, Picture
from midashi.protocol.results import About

LIMITS = Limits.load(response={"result_bytes": 20_000, "title_units": 20})
ABOUT = About(format="pdf", title="Tides", page_count=3)
BOX = (0.0, 0.0, 2.0, 2.0)
GEOMETRY = PageGeometry(page_index=0, media_box=BOX, crop_box=BOX, rotate=0, user_unit=1.0)
HEADING = Heading(
    id="t1", level=1, title="潮", source="pdf-tag", precision="exact", page_index=1, rect=BOX, x=0.0, y=2.0
)
REPAIRED = (Notice("repaired", 0, "Repaired."),)
REPLIES = [
    ABOUT,
    Batch((HEADING,), REPAIRED, last=True),
    Batch((Piece("a", 0, "row", BOX, "\n"), HEADING, Piece("b", 2, "note", None, " ")), (), last=True),
    Batch((Piece("a", 0, "paragraph", BOX, "\n"), Piece("b", 0, "paragraph", BOX, None)), (), last=True),
    Batch((Hit(page_index=1, rects=(BOX, BOX), excerpt="潮"),), REPAIRED, last=True, progress=0.5),
    Batch((Link(rect=BOX, uri="https://example.org"), Link(rect=BOX, page_index=2, y=1.0)), (), last=True),
    Batch(tuple(msgspec.structs.replace(GEOMETRY, page_index=at) for at in range(3)), (), last=True),
    Divided(2),
    GEOMETRY,
    Picture(width=2, height=2, pixels=bytes(12), scale=1.0, rotation=0, geometry=GEOMETRY),
    Failure("damaged", "Damaged."),
]
READINGS = (
    r.ReadHeadings(page_index=1),
    r.ReadSections(),
    r.Search("a"),
    r.ListPages(),
    r.ReadText(0),
    r.ListLinks(0),
)
QUERIES = r.Measure(0), r.Render(0), r.Render(0, clip=(0, 0, 9, 9))
REFUSALS = frames.ProtocolError, EOFError, Error
ODD_VALUES = [None, True, -1, 0, 2, 2**31, 2**64 - 1, 1e38, 5e-324, float("nan"), "", "page", b"", [], {}]
ODD_VALUES += [msgpack.Timestamp(0), msgpack.ExtType(1, b""), "x" * 300, [[]] * 40]


def fuzz(data):
    """The first byte chooses the frame size, and whether the rest is a stream or one message's body."""
    if len(data) < 2:
        return
    frame_bytes, stream = 32 + data[0] // 2 * 8, data[1:]
    chunks = iter([stream] if data[0] % 2 else in_frames(stream, frame_bytes))
    with contextlib.suppress(*REFUSALS):
        reply = frames.decode(lambda: next(chunks, b""), Answer, frame_bytes, 4096).reply
        for request in (*READINGS, *QUERIES):
            with contextlib.suppress(*REFUSALS):
                (collect if request in READINGS else check)(request, reply)
        checks.check_about(frames.convert(reply, About), LIMITS.response)


def in_frames(body, size):
    for start in range(0, len(body), size):
        piece = body[start : start + size]
        yield frames.HEADER.pack(len(piece) | frames.MORE * (start + size < len(body))) + piece


def collect(request, plain):
    batch = frames.convert(plain, progress_of(request.item))
    if isinstance(batch, Batch):
        request.check(batch, ABOUT, LIMITS.response)
        collector = collector_for(request, LIMITS)
        collector.add(batch)
        json.dumps(msgspec.to_builtins(collector.take(ABOUT)), allow_nan=False, ensure_ascii=False).encode()


def check(query, plain):
    reply = frames.convert(plain, query.reply)
    if isinstance(reply, tuple) and query.clip:  # the clip is said to miss the page, which is a `ValueError`
        return
    query.check(reply, ABOUT, LIMITS.response)
    geometry = getattr(reply, "geometry", reply)
    geometry.from_pixels(*geometry.size())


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
        answer = Answer(0, reply)
        body = msgpack.packb(msgspec.to_builtins(answer, builtin_types=(bytes,)))
        Path(folder, f"body{index}").write_bytes(b"\xfe" + body)
        Path(folder, f"stream{index}").write_bytes(b"\x11" + b"".join(frames.encode(answer, 64)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        write_seeds(corpus)
        atheris.Setup([*sys.argv, corpus], fuzz, custom_mutator=mutate)
        atheris.Fuzz()
