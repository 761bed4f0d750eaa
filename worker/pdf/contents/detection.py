"""Finding the pages that are a table of contents: those whose entries the body bears out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ..context import Context
from ..labels import Labels
from ..text.matching import fold
from ..text.numbering import split_number
from .body_pages import FEWEST_ENTRIES, Body, BodyPage, Steps
from .entries import Entry
from .placing import Placed, Placer

# Of a page's entries, at least this share is found. Of the steps between those, this share leads forward.
_FOUND, _IN_ORDER = 0.4, 0.75
# French, Italian and Russian books print their contents last, before a colophon or a few blank pages.
_LAST_PAGES = 4
# A shorter document has no contents at its end.
_SHORTEST_BOOK = 16


class Detector:
    def __init__(self, context: Context, body: Body, labels: Labels) -> None:
        self._context = context
        self._body = body
        self._labels = labels
        self.pages: list[list[Placed]] = []
        """What each page of the contents has placed."""
        self._missed = self._unplaced = 0

    @property
    def missed(self) -> int:
        """The entries that were not found. With no contents, those of pages whose numbers were all stale."""
        return self._missed if self.pages else self._unplaced

    def run(self) -> Steps[None]:
        count = len(self._body.pages)
        front = min(self._context.limits.contents_pages, count // 2 + 1) if count > 1 else 0
        for index in range(front):
            if (yield from self._read_from(index, index)):
                return
        if count >= _SHORTEST_BOOK and (last := (yield from self._start_at_end(front))) is not None:
            yield from self._read_from(last, 0)

    def _start_at_end(self, front: int) -> Steps[int | None]:
        count, start = len(self._body.pages), None
        for index in reversed(range(max(front, count - self._context.limits.contents_pages), count)):
            if (yield from self._body.page(index)).may_be_contents:
                start = index
            elif start is not None or index <= count - _LAST_PAGES:
                break
        return start

    def _read_from(self, first: int, body_start: int) -> Steps[bool]:
        """Whether the contents start on a page. If so, they are read to their end."""
        if not (yield from self._body.page(first)).may_be_contents:
            return False
        self._body.keeps_rects = True
        placer = Placer(self._context, self._body, self._labels, body_start)
        for index in range(first, len(self._body.pages)):
            page = yield from self._body.page(index)
            self._body.charge(index, len(page.entries))
            placed = yield from placer.place(page)
            running = (yield from self._body.running_entries(page)) if placed else set()
            placed = [each for each in placed if each.rows[-1] not in running]
            missed = _count_missed(page, placed, running, placer)
            self._unplaced += missed if placer.has_disagreement and page.has_leaders else 0
            if not (self._continues(page, placed) if self.pages else _is_contents(placed)):
                break
            if len(placed) < _FOUND * (len(placed) + missed):
                break
            self.pages.append(placed)
            self._missed += missed
        return bool(self.pages)

    def _continues(self, page: BodyPage, placed: Sequence[Placed]) -> bool:
        """A list of figures starts again from the front, and the body's own links lead anywhere."""
        if not placed or not _ascend(placed):
            return False
        last = self.pages[-1][-1]
        if placed[0].page_index >= min(each.page_index for each in self.pages[-1][-2:]):
            return bool(placed[0].rows[-1].number) == bool(last.rows[-1].number)
        return _is_contents(placed) and not _are_captions(placed) and page.may_be_contents


def _is_contents(placed: Sequence[Placed]) -> bool:
    titles, pages = [fold(each.title) for each in placed], [each.page_index for each in placed]
    is_index = titles == sorted(titles) and pages != sorted(pages)
    return len(set(titles)) >= FEWEST_ENTRIES and len(set(pages)) > 1 and _ascend(placed) and not is_index


def _ascend(placed: Sequence[Placed]) -> bool:
    steps = [earlier.page_index <= later.page_index for earlier, later in pairwise(placed)]
    return sum(steps) >= _IN_ORDER * len(steps)


def _are_captions(placed: Iterable[Placed]) -> bool:
    """Whether most begin with one word and a number, which tells "Figure 1" in any language."""
    words: Counter[str] = Counter()
    for each in placed:
        word, _, rest = each.title.partition(" ")
        words[word if rest[:1].isdigit() and not split_number(each.title).number else ""] += 1
    return words.total() > 2 * words[""]


def _count_missed(page: BodyPage, placed: Sequence[Placed], running: set[Entry], placer: Placer) -> int:
    used = running | {row for each in placed for row in each.rows}
    used.update(row for entry in page.entries if entry.number for row in entry.above)
    return sum(
        entry.is_plain_entry and entry not in used and bool(entry.readings) and placer.names_a_page(entry)
        for entry in page.entries
    )
