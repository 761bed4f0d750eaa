"""What the fuzzers of whole requests share: the worker and the broker's checks, in one process."""

import os
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import atheris
import msgspec

with atheris.instrument_imports(include=["midashi.worker", "midashi.protocol"], enable_loader_override=False):
    from midashi.broker.jobs.collect import collector_for
    from midashi.broker.jobs.memos import Memos
    from midashi.broker.jobs.split import Split
    from midashi.protocol import frames
    from midashi.protocol.messages import WHOLE, Read, Share
    from midashi.protocol.replies import Batch, progress_of
    from midashi.protocol.requests import Query, Search
    from midashi.worker.batches import Batcher
    from midashi.worker.docx import reader as _docx  # noqa: F401
    from midashi.worker.formats import open_reader
    from midashi.worker.input import Input
    from midashi.worker.pdf import isolation as _pdf  # noqa: F401

from midashi import Limits

LIMITS = Limits.load(response={"frame_bytes": 16_384, "render_pixels": 250_000})


class InProcessDocument:
    """A reply that the broker would refuse raises `ProtocolError`. A fault in the worker is not caught."""

    def __init__(self, reader):
        self._reader, self.about = reader, reader.about
        self._memos = Memos()

    def ask(self, request, seconds=60, shares=1):
        """With 0 `seconds`, a reading is paused wherever it can be. `shares` divides even a short one."""
        request.validate(self.about)
        if isinstance(request, Query):
            reply = _received(self._reader.answer(request), request.reply)
            request.check(reply, self.about, LIMITS.response)
            return reply
        collector = collector_for(request, LIMITS)
        if shares > 1:
            batches = self._joined(request, seconds, shares, Split(shares, collector.budget, False))
        else:
            batches = self._replies(request, seconds, None)
        for batch in batches:
            collector.add(batch)
        return collector.take(self.about)

    def _joined(self, request, seconds, shares, split):
        """The last share is read first, so that none can lean on the one before it."""
        for index in reversed(range(shares)):
            for reply in self._replies(request, seconds, Share(index, shares)):
                for news in split.add(index, reply):
                    if not isinstance(news, Batch):
                        split.replay.rewind()
                        yield from map(split.replay.news, self._replies(request, seconds, None))
                        return
                    yield news

    def _replies(self, request, seconds, share):
        is_search, pages = isinstance(request, Search), self.about.page_count or 0
        memos = self._memos.recall(request, share or WHOLE, pages) if is_search else ()
        reading = Batcher(self._reader, Read(0, seconds, request, share, False, memos), LIMITS.response)
        while isinstance(reply := _received(reading.step(seconds), progress_of(request.item)), Batch):
            request.check(reply, self.about, LIMITS.response)
            self._memos.keep(reply.memos)
            yield reply
            if reply.last:
                return
        yield reply


@contextmanager
def opened(data):
    with tempfile.TemporaryFile() as file:
        file.write(data)
        file.flush()
        source = Input(os.dup(file.fileno()))
        try:
            reader = open_reader(source, None, True, LIMITS)
            try:
                yield InProcessDocument(reader)
            finally:
                reader.close()
        finally:
            source.close()


def fuzz(check, seeds=(), most_bytes=256):
    """Run libFuzzer on `check(choose)`, where `choose` is an `atheris.FuzzedDataProvider`."""
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_bytes(seed)
        is_replay = any(map(os.path.isfile, sys.argv[1:]))
        options = [] if is_replay else ["-len_control=0", f"-max_len={most_bytes}", corpus]
        atheris.Setup([*sys.argv, *options], lambda data: check(atheris.FuzzedDataProvider(data)))
        atheris.Fuzz()


def _received(reply, kind):
    return frames.convert(msgspec.msgpack.decode(msgspec.msgpack.encode(reply)), kind)
