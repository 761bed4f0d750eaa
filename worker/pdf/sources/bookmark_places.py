"""Where on its page a bookmark's title stands."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ....protocol.codes import Reason
from ....protocol.geometry import PageGeometry, Point
from ....protocol.results import Heading
from ....protocol.values import Rect
from ..glyphs.extraction import Extraction
from ..text.line import Line
from ..text.matching import TitleFinder
from ..text.page_text import PageText
from .bookmark_tree import Bookmark
from .untagged import Located

# Producers aim at the top of the paragraph, which includes the space before it. In points.
_MOST_SPACE_ABOVE = 48


class _Match(NamedTuple):
    lines: range
    rect: Rect


def unlocated(bookmark: Bookmark, page_index: int) -> Located:
    return Located(_heading(bookmark, page_index, None, "page_not_read"), range(0))


def locate(
    bookmarks: list[Bookmark], page: PageText, extraction: Extraction, geometry: PageGeometry
) -> Iterator[Located]:
    points = (bookmark.destination for bookmark in bookmarks)
    page.heading_points = [(x, y, x, y) for _, x, y in points if x is not None and y is not None]
    finder, end = TitleFinder(page.lines), 0

    @cache
    def find(title: str) -> list[_Match]:
        found = (
            (lines, extraction.rect(page.lines[lines.start : lines.stop])) for lines in finder.find(title)
        )
        return [_Match(lines, rect) for lines, rect in found if rect]

    for bookmark in bookmarks:
        _, x, y = bookmark.destination
        matches = find(bookmark.title)
        only = matches[0] if len(matches) == 1 else None
        match = only if y is None else _standing_at(matches, x, y, geometry)
        if match:
            end = match.lines.stop
            yield Located(_heading(bookmark, page.index, match.rect, None), match.lines)
            continue
        # With no point, a section starts with the page, or after the bookmark before it.
        end = end if y is None else _first_below(page.lines, x, y, geometry)
        reason: Reason = "title_ambiguous" if matches and y is None else "title_not_found"
        yield Located(_heading(bookmark, page.index, None, reason), range(end, end))


def _standing_at(matches: list[_Match], x: float | None, y: float, geometry: PageGeometry) -> _Match | None:
    """The nearest match that begins at a point or just below it."""
    near: list[tuple[float, int]] = []
    for at, match in enumerate(matches):
        (left, top, right, bottom), (across, down) = _as_displayed(match.rect, x, y, geometry)
        if top - _MOST_SPACE_ABOVE <= down <= bottom + (bottom - top) / 2 and across <= right:
            near.append((abs(top - down) + abs(left - across) / 100, at))
    return matches[min(near)[1]] if near else None


def _first_below(lines: list[Line], x: float | None, y: float, geometry: PageGeometry) -> int:
    """Where the text at a point begins: the highest line that is not above it or to its left."""
    below: list[tuple[int, int]] = []
    for at, line in enumerate(lines):
        (_, top, right, bottom), (across, down) = _as_displayed(line.rect, x, y, geometry)
        if down <= bottom - line.size / 8 and across <= right:
            below.append((round(top / 8), at))
    return min(below)[1] if below else len(lines)


def _as_displayed(rect: Rect, x: float | None, y: float, geometry: PageGeometry) -> tuple[Rect, Point]:
    """A rectangle and a destination, in points from the top left. With no `x`, both have one left side."""
    scale = 1 / geometry.user_unit
    return geometry.rect_to_pixels(rect, scale), geometry.to_pixels(rect[0] if x is None else x, y, scale)


def _heading(bookmark: Bookmark, place: int, rect: Rect | None, reason: Reason | None) -> Heading:
    x, y = (rect[0], rect[3]) if rect else bookmark.destination[1:]
    return Heading(
        id=f"b{bookmark.ordinal}",
        level=bookmark.level,
        title=bookmark.title,
        source="pdf-bookmark",
        precision="exact" if rect else "page" if y is None else "point",
        reason=reason,
        page_index=place,
        rect=rect,
        x=x,
        y=y,
    )
