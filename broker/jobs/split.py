"""Putting the shares of a reading back in order.

Whatever a share brings, an error included, counts only once the shares before it are through. So a reading
ends in the same way however many workers took part, and in whatever order they finished.
"""

from collections import deque
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from ...protocol.checks import require
from ...protocol.replies import MOST_SHARES, Batch, Indivisible
from .collect import Budget, weigh
from .replay import Replay

News = Batch[Any] | Indivisible | Exception


class Split:
    def __init__(self, count: int, budget: Budget, needs_items: bool) -> None:
        """With `needs_items`, only a reading in one piece can say why the shares have found nothing."""
        self._budget = budget
        self._needs_items = needs_items
        self._seams: dict[int, int] = {}
        self._waiting: list[deque[tuple[News, int]]] = [deque() for _ in range(count)]
        self._due = 0
        self.replay = Replay()
        """What the shares have given, should the document have to be read in one piece after all."""

    def add(self, index: int, news: News) -> Iterator[News]:
        """Take what a share has brought, and give all that is due, as if from one reading."""
        weight = weigh(news) if isinstance(news, Batch) and index != self._due else 0
        self._budget.charge(weight)
        self._waiting[index].append((news, weight))
        while self._due < len(self._waiting) and self._waiting[self._due]:
            news, weight = self._waiting[self._due].popleft()
            self._budget.charge(-weight)
            yield self._join(news) if isinstance(news, Batch) else news

    def discard(self) -> None:
        self._budget.charge(-sum(weight for share in self._waiting for _, weight in share))
        self._waiting.clear()

    def _join(self, batch: Batch[Any]) -> Batch[Any] | Indivisible:
        if not self._fits(batch):
            return Indivisible()
        self._due += batch.last
        batch = self.replay.news(replace(batch, last=self._due == len(self._waiting)))
        return Indivisible() if batch.last and self._needs_items and not self.replay.has_given else batch

    def _fits(self, batch: Batch[Any]) -> bool:
        """Whether the share began with the unfinished text that the one before it left."""
        fits = all(
            self._seams.setdefault(seam.page_index, seam.digest) == seam.digest for seam in batch.seams
        )
        require(len(self._seams) < MOST_SHARES, "more seams than shares")
        return fits
