"""What stands at the point that a bookmark or a link leads to."""

from collections.abc import Iterable

from ....protocol.geometry import PageGeometry
from ....protocol.values import Rect
from .line import enclose
from .matching import Match
from .page_text import PageText

# Producers aim at the top of the paragraph, which includes the space before it. In points.
_MOST_SPACE_ABOVE = 48


class Point:
    """It is compared with lines as a viewer shows both: in points from the top left."""

    def __init__(self, x: float | None, y: float, page: PageText, geometry: PageGeometry) -> None:
        self._page = page
        self._geometry = geometry
        self._x, self._y = x, y

    def nearest(self, matches: Iterable[Match]) -> Match | None:
        """The nearest match that begins at the point or just below it."""
        near: list[tuple[float, int, Match]] = []
        for match in matches:
            lines = self._page.lines[match.lines.start : match.lines.stop]
            top, bottom, aside = self._measure(enclose([line.rect for line in lines]))
            if aside is not None and top <= _MOST_SPACE_ABOVE and bottom + (bottom - top) / 2 >= 0:
                near.append((abs(top) + aside / 100, match.lines.stop, match))
        return min(near)[2] if near else None

    def first_line(self) -> int:
        """Where the text at the point begins: the highest line that is not above it or in a column before."""
        below: list[tuple[int, int]] = []
        for at, line in enumerate(self._page.lines):
            top, bottom, aside = self._measure(line.rect)
            if aside is not None and bottom >= line.size / 8:
                below.append((round(top / 8), at))
        return min(below)[1] if below else len(self._page.lines)

    def _measure(self, rect: Rect) -> tuple[float, float, float | None]:
        """How far below the point its top and bottom are, and how far to the side it starts.

        The last is None where it ends before the point. Producers aim at either side of right-to-left text.
        """
        scale = 1 / self._geometry.user_unit
        left, top, right, bottom = self._geometry.rect_to_pixels(rect, scale)
        across, down = self._geometry.to_pixels(rect[0] if self._x is None else self._x, self._y, scale)
        aside: float | None = abs(left - across) if across <= right else None
        if self._page.orientation.right_to_left:
            aside = min(abs(left - across), abs(right - across))
        return top - down, bottom - down, aside
