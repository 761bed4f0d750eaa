"""Where blocks stand to each other, and where one more belongs among those that are in reading order."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from ....protocol.values import Rect
from .line import Line, enclose, project

# In points, from one block to the next of the same passage.
_NEAR = 36
# In points: the tops of two fonts on one baseline differ by less.
LEVEL = 4
# Placing a block costs as much as there are blocks. A page with more is a table or a chart.
MOST_BLOCKS = 400
# A list with so many lines can be a column, however narrow they are.
_TALL = 4


class Box(NamedTuple):
    """A rectangle with the page turned and mirrored so that its text runs from left to right."""

    left: float
    bottom: float
    right: float
    top: float
    is_prose: bool = False
    lines: int = 1

    def overlaps(self, other: "Box") -> bool:
        return self.left < other.right and other.left < self.right

    def is_above(self, other: "Box") -> bool:
        return self.top > other.top and self.bottom > other.top - min(self.height, other.height, 12) / 2

    def is_beside(self, other: "Box") -> bool:
        return not (self.is_above(other) or other.is_above(self) or self.overlaps(other))

    def is_near(self, other: "Box") -> bool:
        return max(self.bottom - other.top, other.bottom - self.top) < _NEAR

    @property
    def may_be_column(self) -> bool:
        return self.is_prose or self.lines >= _TALL

    @property
    def height(self) -> float:
        return self.top - self.bottom


class Orientation(NamedTuple):
    """How most of a page's text runs."""

    direction: complex
    right_to_left: bool

    def box(self, rect: Rect, is_prose: bool = False, lines: int = 1) -> Box:
        left, bottom, right, top = project(rect, self.direction)
        if self.right_to_left:
            left, right = -right, -left
        return Box(left, bottom, right, top, is_prose, lines)

    def box_of(self, lines: Sequence[Line]) -> Box:
        is_prose = any(line.is_wide and not line.is_annotation for line in lines)
        return self.box(enclose([line.rect for line in lines]), is_prose, len(lines))


def places_among(placed: Sequence[Box], boxes: Sequence[Box]) -> list[int]:
    """Before which of the placed boxes, which are in reading order, each of the others is read."""
    if len(placed) * len(boxes) > MOST_BLOCKS**2:
        return [bisect_right(placed, -box.top, key=lambda other: -other.top) for box in boxes]
    places: list[int] = []
    for box in boxes:
        first, last = bounds(placed, box)
        # Prose goes on where the box before it stands, also in the next column.
        start = places[-1] if places and box.is_prose and first <= places[-1] <= last else first
        places.append(move_down(placed, box, start, last) if start else move_up(placed, box, first, last))
    return places


def bounds(placed: Sequence[Box], box: Box) -> tuple[int, int]:
    """A block comes after those over it, and before those under it and a column of prose to its right."""
    first, last = 0, len(placed)
    for at, other in enumerate(placed):
        if box.overlaps(other) and box.top <= other.top + LEVEL:
            first, last = at + 1, len(placed)
        elif at < last and (box.overlaps(other) or _is_column_before(box, other)):
            last = at
    return first, last


def _is_column_before(box: Box, other: Box) -> bool:
    return box.is_prose and other.is_prose and box.left < other.left and box.is_beside(other)


def move_down(placed: Sequence[Box], box: Box, place: int, last: int) -> int:
    """Past the blocks that stand higher or are its label, as long as they are in one column."""
    while place < last and not placed[place].is_above(placed[place - 1]):
        other = placed[place]
        if not (other.is_above(box) or (other.is_beside(box) and other.left < box.left)):
            break
        place += 1
    return place


def move_up(placed: Sequence[Box], box: Box, first: int, last: int) -> int:
    """Past the blocks that stand lower, unless they are a column beside this block's own."""
    place = last
    while place > first and not placed[place - 1].is_above(box):
        if place < len(placed) and placed[place].is_above(placed[place - 1]):
            break
        if placed[place - 1].is_beside(box) and placed[place - 1].left < box.left:
            return last if box.is_prose and placed[place - 1].is_prose else place
        place -= 1
    return place
