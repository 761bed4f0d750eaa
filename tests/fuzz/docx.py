"""Fuzz the DOCX reader and the telling of formats, in this process.

    pip install atheris
    python -m tests.fuzz.docx -max_total_time=600 -rss_limit_mb=1024 -timeout=30 -max_len=20000

The first byte says what the rest is: a whole file, or one part of a sound package. Every input must get a
result or a typed error. Headings and sections must agree, however the XML is cut into chunks.
"""

import random
import re
import sys
import tempfile
import zipfile
from pathlib import Path

import atheris
import msgspec

with atheris.instrument_imports(include=["midashi.worker"], enable_loader_override=False):
    from midashi.worker import foreign, formats
    from midashi.worker.docx import archive, encryption, reader  # noqa: F401

import midashi
from fixtures import docx
from midashi.worker.input import Input
from tests.docx.random_documents import random_parts

LIMITS = midashi.Limits.load(docx={"decompressed_bytes": 1_000_000, "key_rounds": 1000})
PASSWORD = "fuzz"
PARTS = random_parts(random.Random(0))
TARGETS = [None, *PARTS, docx.MAIN, docx.MAIN]
TOKENS = re.compile(rb'<[^<>]*/>|<([\w:]+)[^<>]*>(?:(?!<\1[ >]).)*?</\1>|"[^"<]*"')
VALUES = [b'""', b'"0"', b'"-1"', b'"9"', b'"4000"', b'"9999999999"', b'"%9%1"', b'"D800"', b'"../.."']


def read(data, chunk_bytes):
    archive._CHUNK_BYTES = chunk_bytes
    with tempfile.TemporaryFile() as file:
        file.write(data)
        file.flush()
        source = Input(file.fileno())
        try:
            opened = formats.open_reader(source, PASSWORD, False, LIMITS)
            return [
                list(filter(None, items))
                for items in (opened.headings("auto", None), opened.sections("auto"))
            ]
        except midashi.Error:
            return None
        finally:
            source.unmap()


def headings(items):
    """Without their places, which differ in XML that has paragraphs where Word allows none."""
    found = [item for item in items if isinstance(item, midashi.Heading)]
    return [msgspec.structs.replace(heading, id="", paragraph_index=0, anchor=None) for heading in found]


def check(data):
    if len(data) < 2 or (b"%PDF-" in data and not data[1:].startswith(foreign.ZIP_SIGNATURES)):
        return
    target, content = TARGETS[data[0] % len(TARGETS)], data[1:]
    file = docx.archive(PARTS | {target: content}, zipfile.ZIP_STORED) if target else content
    if (whole := read(file, 65_536)) is None:
        return
    for heading in headings(whole[0]):
        assert msgspec.msgpack.decode(msgspec.msgpack.encode(heading), type=midashi.Heading) == heading
    for items in (whole[1], *(read(file, 200 + len(data) % 300) or ())):
        assert headings(items) == headings(whole[0])


def mutate(data, max_size, seed):
    """Mostly move whole elements and values about, since changed bytes seldom leave XML well-formed."""
    chance = random.Random(seed)
    start = chance.randrange(len(data) + 1)
    here, other = TOKENS.search(data, start), TOKENS.search(data, chance.randrange(len(data) + 1))
    if not (here and other) or chance.random() < 0.25:
        return atheris.Mutate(data, max_size)
    if here[0].startswith(b'"'):
        new = chance.choice([*VALUES, other[0] if other[0].startswith(b'"') else b'"1"'])
    else:
        inside = here[0].replace(b">", b">" + other[0], 1)
        new = chance.choice([b"", other[0], other[0] + here[0], here[0] + other[0], inside])
    return (data[: here.start()] + new + data[here.end() :])[:max_size]


def seeds():
    yield from (b"\0" + file for file in (docx.archive(PARTS), docx.encrypt(docx.archive(PARTS), PASSWORD)))
    for seed in range(20):
        for name, content in random_parts(random.Random(seed)).items():
            yield bytes([TARGETS.index(name)]) + content.encode()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds()):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([*sys.argv, corpus], check, custom_mutator=mutate)
        atheris.Fuzz()
