"""Drawing one view of a page in the cells of a fixed grid.

PDFium rounds a little differently for each size and place of a bitmap. Every picture is cut from the same
cells, so tiles of any size add up to exactly the whole.
"""

from collections.abc import Iterator

from ....protocol.geometry import PageGeometry, Rotation
from ....protocol.picture import whole_size
from .. import pdfium

_SIDE = 1024
# PDFium misplaces a glyph that starts outside its bitmap, so a cell is drawn with a margin.
_MARGIN = 64
# A tile touches at most so many, and the next tile is likely to touch them too.
_KEPT = 4


class Cells:
    def __init__(
        self, page: pdfium.LoadedPage, geometry: PageGeometry, scale: float, rotation: Rotation
    ) -> None:
        self.page = page
        self._geometry = geometry
        self._view = scale, rotation
        self._width, self._height = whole_size(geometry, scale, rotation)
        self._kept: dict[tuple[int, int], tuple[memoryview, int]] = {}

    def pixels(self, left: int, top: int, width: int, height: int) -> bytes:
        picture = bytearray(3 * width * height)
        for cell_top, first_row, rows in _overlaps(top, height):
            for cell_left, first_column, columns in _overlaps(left, width):
                cell, stride = self._cell(cell_left, cell_top)
                source = (first_row - cell_top) * stride + 3 * (first_column - cell_left)
                target = 3 * ((first_row - top) * width + first_column - left)
                for _ in range(rows):
                    picture[target : target + 3 * columns] = cell[source : source + 3 * columns]
                    source, target = source + stride, target + 3 * width
        return bytes(picture)

    def _cell(self, left: int, top: int) -> tuple[memoryview, int]:
        """Its rows from its own first pixel on, and the bytes from one row to the next."""
        if (left, top) not in self._kept:
            if len(self._kept) == _KEPT:
                del self._kept[next(iter(self._kept))]
            x, y = max(0, left - _MARGIN), max(0, top - _MARGIN)
            width, height = min(left + _SIDE, self._width) - x, min(top + _SIDE, self._height) - y
            drawn = memoryview(self._draw(x, y, width, height))
            self._kept[left, top] = drawn[3 * ((top - y) * width + left - x) :], 3 * width
        return self._kept[left, top]

    def _draw(self, left: int, top: int, width: int, height: int) -> bytearray:
        across, down = map(round, self._geometry.size(*self._view))
        place = -left, -top, across, down, self._view[1] // 90
        return self.page.draw(width, height, self._matrix(left, top), place)

    def _matrix(self, left: int, top: int) -> tuple[float, ...]:
        """From the page as PDFium lays it out, one pixel to a unit, to a bitmap that starts at this pixel."""
        geometry = self._geometry
        origin, across, down = (
            geometry.to_pixels(*geometry.from_pixels(x, y, 1 / geometry.user_unit), *self._view)
            for x, y in ((0, 0), (1, 0), (0, 1))
        )
        steps = (end - start for point in (across, down) for start, end in zip(origin, point, strict=True))
        return (*steps, origin[0] - left, origin[1] - top)


def _overlaps(start: int, length: int) -> Iterator[tuple[int, int, int]]:
    """Where each cell that a stretch touches starts, and the start and length of their overlap."""
    for cell in range(start - start % _SIDE, start + length, _SIDE):
        first = max(cell, start)
        yield cell, first, min(cell + _SIDE, start + length) - first
