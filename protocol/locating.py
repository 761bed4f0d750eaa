"""Under which heading a point lies, as far as the headings' own places tell."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import copysign
from typing import NamedTuple

from .text import is_unspaced
from .values import Rect

_TOP = float("inf")
# In points. Text may start a little to the left of its column's headings.
_OUTDENT = 6
# Where this share of the headings stands in a later column, pages that show no column have it too.
_USUAL_COLUMN = 0.2
# A title that is so many times higher than wide runs up or down the page.
_UPRIGHT = 1.6


class Place(NamedTuple):
    """Where a heading starts. A bookmark may have only a point, or only a page."""

    page_index: int
    rect: Rect | None
    x: float | None
    y: float | None
    title: str


def last_before(places: Sequence[Place], page_index: int, x: float, y: float) -> int | None:
    """The index of the last place that a reader passes on the way to this point."""
    earlier = max((place.page_index for place in places if place.page_index < page_index), default=None)
    # Where no heading of its own page comes before the point, the last one of an earlier page does.
    for page, point in (page_index, (x, y)), (earlier, None):
        own = {at: place for at, place in enumerate(places) if place.page_index == page}
        if own and (passed := _passed(own, _column_starts(places, page), _advance(places), point)):
            return max(passed)[-1]
    return None


def _passed(
    places: dict[int, Place], column_starts: list[float], advance: int, point: tuple[float, float] | None
) -> list[tuple[int, float, int]]:
    """Each place before the point, or before the page's end: its column, its depth in that, and its index."""

    def position(x: float, y: float, across: int) -> tuple[int, float]:
        return (0, across * x) if across else (sum(x >= start - _OUTDENT for start in column_starts), -y)

    passed = []
    for at, place in places.items():
        _, rect, x, y, _ = place
        across = advance if _is_sideways(place) else 0
        x = rect[2] if rect and across < 0 else x
        start = position(x or 0, _TOP if y is None else y, across)
        if point is None or start <= position(*point, across):
            passed.append((*start, at))
    return passed


def _is_sideways(place: Place) -> bool:
    left, bottom, right, top = place.rect or (0, 0, 0, 0)
    return len(place.title) > 1 and top - bottom > _UPRIGHT * (right - left)


def _advance(places: Sequence[Place]) -> int:
    """Whether lines that run up or down a page follow each other to the right (1) or to the left (-1)."""
    sideways = list(filter(_is_sideways, places))
    steps = (
        copysign(1, (later.x or 0) - (earlier.x or 0))
        for earlier, later in pairwise(sideways)
        if earlier.page_index == later.page_index
    )
    if shown := sum(steps):
        return 1 if shown > 0 else -1
    # Vertical CJK text goes to the left, and fills a document. Most turned pages go to the right.
    is_vertical = 2 * sum(any(map(is_unspaced, place.title)) for place in sideways) > len(places)
    return -1 if is_vertical else 1


def _column_starts(places: Sequence[Place], page_index: int | None) -> list[float]:
    """A column starts where a heading stands to the right of the one before it, and not below it."""
    starts = [
        (later.page_index, later.rect[0])
        for earlier, later in pairwise(places)
        if earlier.page_index == later.page_index and earlier.rect and later.rect
        if not _is_sideways(later)
        if later.rect[0] > earlier.rect[2] and later.rect[3] > earlier.rect[1]
    ]
    if own := [left for page, left in starts if page == page_index]:
        return own
    lefts = Counter(round(place.x / _OUTDENT) for place in places if place.x is not None)
    usual = {
        step: left
        for _, left in starts
        for step in [round(left / _OUTDENT)]
        if lefts[step - 1] + lefts[step] + lefts[step + 1] >= _USUAL_COLUMN * len(places)
    }
    return [min(usual.values())] if usual else []
