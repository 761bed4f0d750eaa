"""Searching page by page. Each page's folded text is kept, so a later search reads only pages with hits."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice
from sys import getsizeof
from typing import NamedTuple

from ....protocol.results import Notice
from ....protocol.values import Rect
from ....protocol.viewing import Hit
from ...finding import Finder, excerpt, fold
from ...reader import Item, Reached
from ..context import Context
from ..limitation import Limitation
from ..objects import Ref
from ..sources.page_reader import NO_TEXT, page_without_text
from ..text.wraps import Wraps
from .layer import Layer, read_layer

# Some 10,000 pages of a book. Later pages are read again for each search.
_KEPT_BYTES = 48 * 2**20
_ENTRY_BYTES = 256


class _Summary(NamedTuple):
    folded: str
    is_only_a_picture: bool
    charges: dict[Ref, int]
    """What reading the page cost. It is charged again, so that quotas end each search at the same page."""


class Searcher:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._kept: dict[int, _Summary] = {}
        self._room = _KEPT_BYTES

    def search(self, query: str, start: int) -> Iterator[Item]:
        finder, pages = Finder(query), self._context.pages
        has_text = has_pictures = False
        places = (
            place for run in (range(start, pages.count), range(start)) for place in pages.until_broken(run)
        )
        for done, place in enumerate(places, 1):
            try:
                summary, found = self._search_page(place, finder)
            except Limitation as limitation:
                self._context.diagnostics.check()
                yield limitation.notice(place)
            else:
                has_pictures |= summary.is_only_a_picture
                has_text |= bool(summary.folded) and not summary.is_only_a_picture
                yield from [page_without_text(place)] if summary.is_only_a_picture else ()
                yield from found
            yield Reached(done / pages.count)
        if has_pictures and not has_text:
            yield NO_TEXT

    def _search_page(self, place: int, finder: Finder) -> tuple[_Summary, list[Hit | Notice]]:
        usage = self._context.usage
        if (summary := self._kept.get(place)) and not finder.is_in(summary.folded):
            for stream, size in summary.charges.items():
                usage.charge(stream, size)
            return summary, []
        with usage.recording() as charges, read_layer(self._context, place) as layer:
            text = "\n".join(layer.texts)
            summary = _Summary(fold(text), layer.is_only_a_picture, charges)
            found = list(self._hits(layer, text, finder, place)) if finder.is_in(summary.folded) else []
        self._keep(place, summary)
        return summary, found

    def _hits(self, layer: Layer, text: str, finder: Finder, place: int) -> Iterator[Hit | Notice]:
        most, spans = self._context.response.hits_per_page, finder.spans(text)
        placer, wraps = _Placer(layer), layer.wraps()
        for start, end in islice(spans, most):
            around = _unwrapped(excerpt(text, start, end), wraps)
            yield Hit(page_index=place, rects=tuple(placer.rects(start, end)), excerpt=around)
        if next(spans, None):
            advice = "Give a longer query, or raise response.hits_per_page in a limits file."
            yield Notice("hit_limit", place, f"The page has more than {most:,} hits. {advice}")

    def _keep(self, place: int, summary: _Summary) -> None:
        size = getsizeof(summary.folded) + _ENTRY_BYTES * (1 + len(summary.charges))
        if place not in self._kept and size <= self._room:
            self._kept[place] = summary
            self._room -= size


class _Placer:
    """From places in the page's text to rectangles. Only lines with a hit are measured."""

    def __init__(self, layer: Layer) -> None:
        self._layer = layer
        self._starts = [0, *accumulate(len(text) + 1 for text in layer.texts)]
        self._at = -1

    def rects(self, start: int, end: int) -> Iterator[Rect]:
        for at in range(bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1)):
            if at != self._at:
                self._at, self._boxes = at, self._layer.boxes(self._layer.lines[at])
                self._letters = [0, *accumulate(map(" ".__ne__, self._layer.texts[at]))]
            first, last = (
                max(start - self._starts[at], 0),
                min(end - self._starts[at], len(self._letters) - 1),
            )
            yield self._boxes.around(self._letters[first], self._letters[last])


def _unwrapped(text: str, wraps: Wraps) -> str:
    whole, *lines = text.split("\n")
    for line in lines:
        whole = "".join((*wraps.mend(whole, line), line))
    return whole
