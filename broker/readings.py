"""The jobs that read headings or sections, a step at a time."""

import operator
from collections.abc import Sequence
from typing import NamedTuple, get_args

from msgspec.structs import replace

from ..protocol.limits import Limits
from ..protocol.messages import Batch, Half, Read, Step
from ..protocol.results import About, Source
from .cancel import Cancel
from .checks import check_batch, require
from .collect import HeadingCollector, SectionCollector, clip
from .jobs import Job, Rank

# Long enough to make the round trip negligible, and short enough to stop well within the grace.
_STEP_SECONDS = 0.02


class Selection(NamedTuple):
    """What a caller wants read."""

    source: Source
    sections: bool = False
    page_index: int | None = None
    """One page, which the document must have."""
    pages: Sequence[range] | None = None
    """Whichever of these pages it has."""
    half: Half | None = None

    def ranges(self, about: About) -> Sequence[range] | None:
        if self.page_index is not None:
            index = check_page(self.page_index, about)
            return [range(index, index + 1)]
        if self.pages is None or about.page_count is None:
            return None
        return [clipped for run in self.pages if (clipped := clip(run, 0, about.page_count))]


class Reading(Job):
    expects = Batch

    def __init__(
        self, selection: Selection, limits: Limits, timeout: float | None, cancel: Cancel | None
    ) -> None:
        check_source(selection.source)
        super().__init__(Rank.WHOLE if selection.page_index is None else Rank.PAGE, timeout, cancel)
        self.about: About | None = None
        self.page_reached: int | None = None
        self._selection = selection
        self._limits = limits
        self._step_seconds = min(_STEP_SECONDS, limits.worker.cancel_grace_seconds / 2)
        self._replay = Replay()

    def begin(self, about: About) -> Read:
        pages = self._selection.ranges(about)
        if self.about is None:
            kind = SectionCollector if self._selection.sections else HeadingCollector
            self._collector = kind(self._limits, pages)
        self.about = about
        self._pages_read = None if self._selection.sections else pages
        self._replay.rewind()
        runs = None if self._pages_read is None else tuple(map(_as_triple, self._pages_read))
        what = self._selection.half or self._collector.what
        return Read(self.serial, self._seconds(), what, self._selection.source, runs)

    def accept(self, reply: Batch) -> Read | Step | None:
        assert self.about
        self._collect(reply)
        self._deliver(self.about, reply.last)
        return None if reply.last else Step(self.serial, self._seconds())

    def _collect(self, reply: Batch) -> None:
        assert self.about
        check_batch(reply, self.about, self._selection.source, self._pages_read, self._limits.response)
        batch = self._replay.news(reply)
        self._collector.add(batch)
        if batch.items:
            self.page_reached = batch.items[-1].page_index

    def _deliver(self, about: About, last: bool) -> None:
        if last:
            self.future.resolve(self._collector.take(about))

    def _seconds(self) -> float:
        return self._step_seconds


class Replay:
    """A reading that has lost its worker starts again in another. What it had given is passed over."""

    def __init__(self) -> None:
        self._given = self._repeated = (0, 0)

    def rewind(self) -> None:
        self._repeated = (0, 0)

    def news(self, batch: Batch) -> Batch:
        # Each pair is a count of items and a running hash of them. Notices need neither: they form a set.
        known = self._given[0] - self._repeated[0]
        self._repeated = _extend(self._repeated, batch.items[:known])
        caught_up = self._repeated[0] == self._given[0]
        require(self._repeated == self._given if caught_up else not batch.last, "another answer than before")
        if caught_up:
            self._given = self._repeated = _extend(self._given, batch.items[known:])
        return replace(batch, items=batch.items[known:]) if known else batch


def check_source(source: str) -> None:
    if source not in get_args(Source):
        raise ValueError(f"source must be 'auto', 'tags' or 'bookmarks', not {source!r}")


def check_page(page_index: int, about: About) -> int:
    if about.page_count is None:
        raise ValueError("A Word file has no pages. Leave page_index out.")
    if operator.index(page_index) not in range(about.page_count):
        raise IndexError(f"There is no page_index {page_index}: the document has {about.page_count} pages.")
    return operator.index(page_index)


def _as_triple(run: range) -> tuple[int, int, int]:
    return run.start, run.stop, min(run.step, run.stop)


def _extend(tally: tuple[int, int], items: Sequence[object]) -> tuple[int, int]:
    count, digest = tally
    for item in items:
        digest = hash((digest, item))
    return count + len(items), digest
