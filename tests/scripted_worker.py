"""A real worker, confined as usual, that a file can take over.

A file that begins with `#script` is Python, and runs in here as an exploit of a parser would. Its function
`read` stands for the reader. Any other file is parsed as usual.
"""

import ctypes
import itertools
import mmap
import os
import signal
import socket
import struct
import sys
import time

import msgpack
import msgspec

from midashi.protocol.errors import BY_CODE
from midashi.protocol.frames import HEADER, MORE
from midashi.protocol.geometry import PageGeometry
from midashi.protocol.picture import Picture
from midashi.protocol.replies import Memo, Seam
from midashi.protocol.results import About, Heading, Notice
from midashi.protocol.viewing import Hit, Link
from midashi.worker import main, service
from midashi.worker.reader import Text

if sys.platform != "win32":
    import fcntl  # noqa: F401
    import resource  # noqa: F401

# A confined worker can import nothing, so what scripts use is imported here.
TOOLS = ctypes, mmap, signal, socket, struct

parse = service.open_reader
latest = {}


def heading(title="", page=0, **fields):
    usual = {"level": 1, "source": "pdf-tag", "precision": "page", "reason": "no_glyphs", "page_index": page}
    return Heading(title=str(title), **{"id": "auto"} | usual | fields)


def geometry(page=0, box=(0, 0, 2, 2)):
    return PageGeometry(page_index=page, media_box=box, crop_box=box, rotate=0, user_unit=1)


def picture(**fields):
    usual = {"width": 2, "height": 2, "pixels": bytes(12), "scale": 1.0, "rotation": 0}
    return Picture(**usual | {"geometry": geometry()} | fields)


def hang():
    """Grow, so that a test can see that this point is reached, and then loop in native code."""
    latest["ballast"] = b"x" * 2**26
    sum(itertools.repeat(0))


def send(data):
    latest["connection"].channel.send(data)


def frame(reply, serial=0, failure=None):
    """A reply made by hand, to the latest question or to one that is `serial` after it."""
    plain = msgspec.to_builtins(reply, builtin_types=(bytes,))
    body = msgpack.packb([latest["serial"] + serial, plain, failure])
    return HEADER.pack(len(body)) + body


def batch(*items, notices=(), last=True):
    return {"type": "Batch", "items": items, "notices": notices, "last": last}


class Script:
    def __init__(self, input, password):
        tools = {
            "Text": Text,
            "Notice": Notice,
            "Hit": Hit,
            "Link": Link,
            "Memo": Memo,
            "Seam": Seam,
            "MORE": MORE,
            "Error": lambda code: BY_CODE[code](code),
            "os": os,
            "time": time,
        }
        self.names = globals() | tools | {"input": input, "password": password, "about": {}}
        exec(input[:], self.names)
        self.about = About(**{"format": "pdf", "title": None, "page_count": 10} | self.names["about"])

    def headings(self, source, pages):
        return _with_ids(
            self.names["read"](None if pages is None else list(itertools.islice(pages, 10))), "t"
        )

    def sections(self, source):
        return self.headings(source, None)

    def read(self, request):
        return self.headings("auto", None)

    def count_shares(self, request):
        return self.names.get("shares", 1)

    def search(self, request, share, memos):
        latest["memos"] = memos
        return self.share(request, share) if share.count > 1 else self.read(request)

    def share(self, request, share):
        return _with_ids(self.names["share"](share.index), f"t{share.index}-")

    def answer(self, query):
        return next(self.headings("auto", None))

    def close(self):
        self.names.get("close", lambda: None)()


def _with_ids(items, prefix):
    for index, item in enumerate(items):
        needs_id = isinstance(item, Heading) and item.id == "auto"
        yield msgspec.structs.replace(item, id=f"{prefix}{index}") if needs_id else item


def open_reader(input, password, *rest):
    return Script(input, password) if input[:7] == b"#script" else parse(input, password, *rest)


class Pipe(main.Pipe):
    def listen(self):
        question = super().listen()
        latest.update(connection=self, serial=question.serial)
        return question


if __name__ == "__main__":
    exec(sys.argv[1])
    service.open_reader, main.Pipe = open_reader, Pipe
    main.main()
