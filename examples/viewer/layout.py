"""Where each page stands in one long column, in Qt's logical pixels."""

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

GAP = 12
# A file can claim a page of any size, and Qt scrolls with 32-bit integers.
LONGEST_SIDE, LONGEST_COLUMN = 2**20, 2**30


class Place(NamedTuple):
    """A point in a page's own space, which no zoom or rotation changes."""

    page_index: int
    x: float
    y: float


class Layout:
    def __init__(self, pages=(), zoom=1.0, rotation=0):
        self.pages, self.zoom, self.rotation = pages, zoom, rotation
        self._sizes = [[min(side, LONGEST_SIDE) for side in page.size(zoom, rotation)] for page in pages]
        self._tops = list(accumulate((round(height) + GAP for _, height in self._sizes), initial=GAP))
        self.width = round(max((width for width, _ in self._sizes), default=0)) + 2 * GAP
        self.height = min(self._tops[-1], LONGEST_COLUMN)

    def page_rect(self, page_index):
        width, height = self._sizes[page_index]
        return QRectF((self.width - width) // 2, self._tops[page_index], width, height)

    def page_at(self, y):
        return min(max(bisect_right(self._tops, y + GAP / 2) - 1, 0), len(self.pages) - 1)

    def pages_in(self, area):
        return range(self.page_at(area.top()), self.page_at(area.bottom()) + 1) if self.pages else ()

    def place_at(self, point):
        page_index = self.page_at(point.y())
        x, y = (point - self.page_rect(page_index).topLeft()).toTuple()
        return Place(page_index, *self.pages[page_index].from_pixels(x, y, self.zoom, self.rotation))

    def point_of(self, place):
        x, y = self.pages[place.page_index].to_pixels(place.x, place.y, self.zoom, self.rotation)
        return self.page_rect(place.page_index).topLeft() + QPointF(x, y)

    def rect_of(self, page_index, rect):
        corners = (self.point_of(Place(page_index, *corner)) for corner in (rect[:2], rect[2:]))
        return QRectF(*corners).normalized()

    def area_of(self, target):
        """Where a heading or a link leads. It may have only a `y`, or only a page."""
        left, bottom, right, top = self.pages[target.page_index].crop_box
        if target.y is None:
            return self.page_rect(target.page_index)
        y = min(max(target.y, bottom), top)
        x0, x1 = (left, right) if target.x is None else [min(max(target.x, left), right)] * 2
        return self.rect_of(target.page_index, (x0, y, x1, y))
