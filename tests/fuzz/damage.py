"""Damage real PDFs, and read them through real workers.

    python -m tests.fuzz.damage SECONDS FILE...

Each copy is cut, has bytes overwritten, or has object numbers and MCIDs changed. A copy that crashes or
hangs a worker is saved in the current folder.
"""

import io
import itertools
import random
import re
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pikepdf

import midashi

NUMBERS = re.compile(rb"\d+(?= 0 R)|(?<=/MCID )\d+|(?<=/K )\d+|(?<=/StructParents )\d+")


def cut(data, chance):
    return data[: chance.randrange(len(data))]


def overwrite(data, chance):
    for _ in range(chance.choice([1, 10, 100])):
        data[chance.randrange(len(data))] = chance.choice([chance.randrange(256), *b"()<>[]/% 0"])
    return data


def renumber(data, chance):
    numbers = list(NUMBERS.finditer(bytes(data)))
    for number in chance.sample(numbers, min(len(numbers), chance.choice([1, 5, 50]))):
        width = len(number[0])
        data[number.start() : number.end()] = chance.choice(numbers)[0][-width:].rjust(width)
    return data


def uncompressed(path):
    """So that the damage reaches the objects and the content, and not only the filters."""
    saved = io.BytesIO()
    with suppress(pikepdf.PikepdfError), pikepdf.open(path) as pdf:
        pdf.save(saved, qdf=True, object_stream_mode=pikepdf.ObjectStreamMode.disable)
    return saved.getvalue() or path.read_bytes()


def outcome(broker, data, repair):
    try:
        with broker.open(data, repair=repair) as document:
            outline = document.headings()
            document.sections()
            document.headings(source="bookmarks")
            if document.page_count:
                document.render(0, scale=0.2)
            return outline.unavailable_reason or "complete", ""
    except midashi.Error as error:
        return error.code, error.message


def main(seconds, paths):
    outcomes, end = Counter(), time.monotonic() + seconds
    with midashi.Broker(workers=1) as broker:
        for seed in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count()):
            chance = random.Random(seed)
            path = chance.choice(paths)
            data = bytearray(uncompressed(path) if chance.random() < 0.8 else path.read_bytes())
            data = bytes(chance.choice([cut, overwrite, overwrite, renumber, renumber])(data, chance))
            code, message = outcome(broker, data, repair=chance.random() < 0.4)
            outcomes[code] += 1
            if code in ("worker_crashed", "timeout", "memory_limit"):
                Path(f"damaged-{seed}.pdf").write_bytes(data)
                print(seed, path.name, message, flush=True)
    print(outcomes.total(), dict(outcomes.most_common()))
    return "worker_crashed" in outcomes


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]), [Path(name) for name in sys.argv[2:]]))
