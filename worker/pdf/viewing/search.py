"""Searching page by page. A memo has a page's folded text, so a later search reads only pages with hits."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice
from typing import NamedTuple

import msgspec

from ....protocol.messages import Share
from ....protocol.replies import Memo
from ....protocol.requests import Search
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


class _Summary(NamedTuple):
    folded: str
    is_only_a_picture: bool
    charges: dict[Ref, int]
    """What reading the page cost. It is charged again, so that quotas end each search at the same page."""


_decode_summary = msgspec.msgpack.Decoder(_Summary).decode


class Searcher:
    def __init__(self, context: Context, request: Search, memos: Iterable[Memo]) -> None:
        self._context = context
        self._request = request
        self._finder = Finder(request.query)
        self._memos = {memo.page_index: memo.data for memo in memos}
        self._faults_at_start = context.diagnostics.faults

    def search(self, share: Share) -> Iterator[Item]:
        pages = self._context.pages
        turns = share.part_of(pages.count)
        places = chain.from_iterable(
            map(pages.until_broken, self._request.pages_in_order(turns, pages.count))
        )
        has_text = has_pictures = False
        for done, place in enumerate(places, turns.start + 1):
            try:
                summary, found = self._search_page(place)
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

    def _search_page(self, place: int) -> tuple[_Summary, list[Item]]:
        if place in self._memos and not self._finder.is_in((known := self._recall(place)).folded):
            return known, []
        with self._context.usage.recording() as charges, read_layer(self._context, place) as layer:
            text = "\n".join(layer.texts)
            summary = _Summary(fold(text), layer.is_only_a_picture, charges)
            found = list(self._hits(layer, text, place)) if self._finder.is_in(summary.folded) else []
        # A page that follows a fault is read again, so that each search meets the fault and reports it.
        if place not in self._memos and self._context.diagnostics.faults == self._faults_at_start:
            found.append(Memo(place, msgspec.msgpack.encode(summary)))
        return summary, found

    def _recall(self, place: int) -> _Summary:
        """It costs the quotas and the page tree what reading the page would."""
        with self._context.reading():
            self._context.pages[place]
        summary = _decode_summary(self._memos[place])
        for stream, size in summary.charges.items():
            self._context.usage.charge(stream, size)
        return summary

    def _hits(self, layer: Layer, text: str, place: int) -> Iterator[Item]:
        most, spans = self._context.response.hits_per_page, self._finder.spans(text)
        hit_rects, wraps = _HitRects(layer), layer.wraps()
        for start, end in islice(spans, most):
            around = _unwrapped(excerpt(text, start, end), wraps)
            yield Hit(page_index=place, rects=tuple(hit_rects.rects(start, end)), excerpt=around)
        if next(spans, None):
            advice = "Give a longer query, or raise response.hits_per_page in a limits file."
            yield Notice("hit_limit", place, f"The page has more than {most:,} hits. {advice}")


class _HitRects:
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
