"""Ranges of pages. A file may claim billions of pages, so a range is never spelled out."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from .values import Index, Ordinal

_MOST_PAGES = 2**31 - 1


class PageRange(NamedTuple):
    """A rising `range` of page indexes, in a form that can be sent."""

    start: Index
    stop: Index
    step: Ordinal = 1


Pages = tuple[PageRange, ...]


def to_pages(ranges: Iterable[range]) -> Pages:
    rising = (_clip(each, 0, _MOST_PAGES) for each in ranges)
    return tuple(PageRange(each.start, each.stop, min(each.step, each.stop)) for each in rising if each)


class Ascending:
    """Each of these pages that the document has, once and in order. It can be iterated many times."""

    def __init__(self, pages: Pages, page_count: int) -> None:
        self._ranges = [_clip(range(*each), 0, page_count) for each in pages]

    def __iter__(self) -> Iterator[int]:
        return (page for page, _ in groupby(heapq.merge(*self._ranges)))


def touches(pages: Pages, first: int, last: int) -> bool:
    """Whether any of these pages lies from `first` to `last`."""
    return any(_clip(range(*each), first, last + 1) for each in pages)


def _clip(pages: range, start: int, stop: int) -> range:
    """The part of a range from `start` up to `stop`, in ascending order."""
    pages = pages if pages.step > 0 else pages[::-1]
    below = max(0, -((pages.start - start) // pages.step))
    return range(pages.start + below * pages.step, min(pages.stop, stop), pages.step)
