"""Where on its page a bookmark's title stands."""

from collections.abc import Sequence
from functools import cache

from ....protocol.codes import Reason
from ....protocol.geometry import PageGeometry
from ....protocol.results import Heading
from ....protocol.values import Rect
from ..glyphs.extraction import Extraction
from ..text.margins import MARGIN
from ..text.matching import Match, TitleFinder
from ..text.page_text import PageText
from ..text.points import Point
from .bookmark_tree import Bookmark
from .untagged import Located


def unlocated(bookmark: Bookmark, page_index: int) -> Located:
    reason: Reason = "no_destination" if bookmark.is_group else "page_not_read"
    return Located(_heading(bookmark, page_index, None, reason), range(0))


def locate(
    bookmarks: Sequence[Bookmark], page: PageText, extraction: Extraction, geometry: PageGeometry
) -> list[Located]:
    points = (bookmark.destination for bookmark in bookmarks)
    page.heading_points = [(x, y, x, y) for _, x, y in points if x is not None and y is not None]
    located = list(map(_Locator(page, extraction, geometry).locate, bookmarks))
    # A group's section starts where that of its first descendant does.
    for at in reversed(range(len(located) - 1)):
        if bookmarks[at].is_group:
            start = located[at + 1].lines.start
            located[at] = located[at]._replace(lines=range(start, start))
    return located


class _Locator:
    """Takes the bookmarks of one page in order."""

    def __init__(self, page: PageText, extraction: Extraction, geometry: PageGeometry) -> None:
        self._page = page
        self._extraction = extraction
        self._geometry = geometry
        self._find = cache(TitleFinder(page.lines).find)
        self._taken: set[int] = set()
        self._end = 0

    def locate(self, bookmark: Bookmark) -> Located:
        if bookmark.is_group:
            return unlocated(bookmark, self._page.index)
        _, x, y = bookmark.destination
        point = None if y is None else Point(x, y, self._page, self._geometry)
        matches = self._find(bookmark.title)
        match = self._at_point(matches, point) if point else _only(matches)
        lines = match.lines if match else range(0)
        if rect := self._extraction.rect(self._page.lines[lines.start : lines.stop]):
            self._end = lines.stop
            self._taken.add(lines.stop)
            return Located(_heading(bookmark, self._page.index, rect, None), lines)
        # With no point, a section starts with the page, or after the bookmark before it.
        self._end = point.first_line() if point else self._end
        reason: Reason = "title_ambiguous" if len(matches) > 1 else "title_not_found"
        return Located(_heading(bookmark, self._page.index, None, reason), range(self._end, self._end))

    def _at_point(self, matches: list[Match], point: Point) -> Match | None:
        """Some producers give all of a page's bookmarks one point, so the title may stand elsewhere."""
        unclaimed = [match for match in matches if match.lines.stop not in self._taken]
        free = [match for match in unclaimed if not self._may_be_header(match)]
        return point.nearest(free) or point.nearest(unclaimed) or _only(free) or point.nearest(matches)

    def _may_be_header(self, match: Match) -> bool:
        line = self._page.lines[match.lines[-1]]
        return line.artifact or self._page.is_near_edge(line, MARGIN)


def _only(matches: list[Match]) -> Match | None:
    """A line that spells the title counts before those that are merely like it."""
    closest = min((match.distance for match in matches), default=0)
    best = [match for match in matches if match.distance == closest]
    return best[0] if len(best) == 1 else None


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
