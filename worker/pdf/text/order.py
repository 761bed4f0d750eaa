"""The order in which a page without tags is read.

Most producers paint text in reading order, and know more about it than geometry can tell. So the order of
painting stands, except where the page contradicts it.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from ....protocol.values import Rect
from .letters import BULLETS, is_unfinished
from .line import Line, enclose, merge, project

# What stands before a list item or a heading: "•", "3.", "(a)", "2.1".
LABEL = re.compile(
    rf"[{BULLETS}*–—-]|\(?(?:\d{{1,3}}|[A-Za-z]|[ivx]{{2,4}}|[IVX]{{2,4}})[.)]|(?:\d+|[A-Z])(?:\.\d+)+\.?|\[\d+\]"
)

# As shares of the font's size.
_LABEL_GAP = 4
_SEAM = 0.45
_LINE_PITCH = 1.85
# In points, from one block to the next of the same passage.
_NEAR = 36
# In points: the tops of two fonts on one baseline differ by less.
_LEVEL = 4
# As a share of the page's height.
_MARGIN = 0.15
# So many rows must show a gutter before they count as columns and not as a table.
_ROWS_OF_COLUMNS = 3
# So many small blocks may be painted in the middle of another.
_MOST_INTERRUPTIONS = 6
# Placing a block costs as much as there are blocks. A page with more is a table or a chart.
_MOST_BLOCKS = 400


class Box(NamedTuple):
    """A rectangle with the page turned and mirrored so that its text runs from left to right."""

    left: float
    bottom: float
    right: float
    top: float
    is_prose: bool = False

    def overlaps(self, other: "Box") -> bool:
        return self.left < other.right and other.left < self.right

    def is_above(self, other: "Box") -> bool:
        return self.top > other.top and self.bottom > other.top - min(self.height, other.height, 12) / 2

    def is_beside(self, other: "Box") -> bool:
        return not (self.is_above(other) or other.is_above(self) or self.overlaps(other))

    def is_near(self, other: "Box") -> bool:
        return max(self.bottom - other.top, other.bottom - self.top) < _NEAR

    @property
    def height(self) -> float:
        return self.top - self.bottom


class Orientation(NamedTuple):
    """How most of a page's text runs."""

    direction: complex
    right_to_left: bool

    def box(self, rect: Rect, is_prose: bool = False) -> Box:
        left, bottom, right, top = project(rect, self.direction)
        return (
            Box(-right, bottom, -left, top, is_prose)
            if self.right_to_left
            else Box(left, bottom, right, top, is_prose)
        )

    def box_of(self, lines: Sequence[Line]) -> Box:
        return self.box(enclose([line.rect for line in lines]), any(line.is_wide for line in lines))


def arrange(lines: list[Line], orientation: Orientation, page_box: Rect) -> list[Line]:
    """From the order of painting to that of reading. On a right-to-left page the lines come mirrored."""
    lines = _mend_lines(lines, orientation.right_to_left)
    if orientation.right_to_left:
        lines = [replace(line, left=-line.right, right=-line.left) for line in lines]
    blocks = _stack(_untangle_columns(lines))
    if len(blocks) > _MOST_BLOCKS:
        return lines
    boxes = list(map(orientation.box_of, blocks))
    painted = _with_foot_last(boxes, orientation.box(page_box))
    return [line for at in _reading_order([boxes[at] for at in painted]) for line in blocks[painted[at]]]


def places_among(placed: Sequence[Box], boxes: Sequence[Box]) -> list[int]:
    """Before which of the placed boxes, which are in reading order, each of the others is read."""
    if len(placed) * len(boxes) > _MOST_BLOCKS**2:
        return [bisect_right(placed, -box.top, key=lambda other: -other.top) for box in boxes]
    return [_move_up(placed, box, *_bounds(placed, box)) for box in boxes]


def _mend_lines(lines: list[Line], right_to_left: bool) -> list[Line]:
    """Join the parts of a line that were painted apart, such as a list's bullets after all its items."""
    rows: dict[tuple[int, complex, bool], list[int]] = {}
    for at, line in enumerate(lines):
        rows.setdefault((round(line.baseline / 2), line.direction, line.artifact), []).append(at)
    if len(rows) == len(lines):
        return lines
    mended: dict[int, Line] = {}
    for row in rows.values():
        row.sort(key=lambda at: lines[at].left, reverse=right_to_left)
        for chain in _chains(row, lines):
            main = max(chain, key=lambda at: lines[at].width)
            mended[main] = merge([lines[at] for at in chain], right_to_left)
    return [mended[at] for at in sorted(mended)]


def _chains(row: list[int], lines: list[Line]) -> Iterator[list[int]]:
    chain = row[:1]
    for earlier, later in pairwise(row):
        label = lines[earlier].text.strip()
        # A number that is painted well before its line is a cell, beside the middle of a taller one.
        is_cell = label[0].isdigit() and later > earlier + 1
        is_label = len(chain) == 1 and not is_cell and LABEL.fullmatch(label)
        if -_SEAM < lines[earlier].gap_to(lines[later]) < (_LABEL_GAP if is_label else _SEAM):
            chain.append(later)
        else:
            yield chain
            chain = [later]
    yield chain


def _untangle_columns(lines: list[Line]) -> list[Line]:
    """Columns that were painted row by row, one after the other."""
    starts = Counter(
        round(later.left)
        for earlier, later in pairwise(lines)
        if later.left > earlier.right and _are_columns(earlier, later)
    )
    gutters = sorted(start - 1 for start, rows in starts.items() if rows >= _ROWS_OF_COLUMNS)
    if not gutters:
        return lines

    def column(line: Line) -> int:
        return bisect_right(gutters, line.left + 2 * line.size)

    ordered: list[Line] = []
    for spans, band in groupby(lines, lambda line: bisect_right(gutters, line.right) > column(line)):
        ordered += sorted(band, key=lambda line: 0 if spans else column(line))
    return ordered


def _are_columns(one: Line, other: Line) -> bool:
    """The cells of a table seldom fill it, and start with a capital."""
    return (
        one.is_wide
        and other.is_wide
        and one.is_level_with(other)
        and other.left - one.right < one.width
        and not (one.text[:1].isupper() or other.text[:1].isupper())
    )


def _stack(lines: Iterable[Line]) -> list[list[Line]]:
    """Blocks of lines that stand close under each other."""
    blocks: list[list[Line]] = []
    for line in lines:
        if blocks and _is_under(blocks[-1][-1], line):
            blocks[-1].append(line)
        elif interrupted := _interrupted(blocks, line):
            blocks[-interrupted].append(line)
            blocks.append(blocks.pop(-interrupted))
        else:
            blocks.append([line])
    return blocks


def _is_under(upper: Line, lower: Line) -> bool:
    return (
        0 < upper.baseline - lower.baseline < _LINE_PITCH * lower.size
        and lower.left < upper.right
        and upper.left < lower.right
        and upper.direction == lower.direction
    )


def _interrupted(blocks: list[list[Line]], line: Line) -> int:
    """How far back the block is that the line goes on with, past a side note or the middle of other cells."""
    for back in range(2, min(len(blocks), _MOST_INTERRUPTIONS) + 1):
        block = blocks[-back]
        if block[-1].is_wide and _is_under(block[-1], line):
            between = [other[0] for other in blocks[1 - back :]]
            if any(other.gap_to(line) <= 0 for other in between):
                return 0
            if all(other.size < 0.95 * line.size for other in between):
                return back
            # In a table that is painted cell by cell, a row's cells start level with each other.
            starts_row = any(
                other[0].is_level_with(block[0]) for other in blocks[-back - 1 :] if other is not block
            )
            return back if not starts_row and is_unfinished(block[-1].text, line.text) else 0
    return 0


def _with_foot_last(boxes: list[Box], page: Box) -> list[int]:
    """Many producers paint a page's header and footer first, and then its body."""
    foot = []
    for at, box in enumerate(boxes):
        if box.top < page.bottom + _MARGIN * page.height:
            foot.append(at)
        elif box.bottom < page.top - _MARGIN * page.height:
            return [*(at for at in range(len(boxes)) if at not in foot), *foot]
    return list(range(len(boxes)))


def _reading_order(boxes: list[Box]) -> list[int]:
    order: list[int] = []
    placed: list[Box] = []
    place, lowest, bottom = -1, float("inf"), float("inf")
    for at, box in enumerate(boxes):
        is_lowest = box.top <= (bottom if box.is_prose else lowest + _LEVEL)
        if is_lowest and place == len(placed) - 1:
            place += 1
        else:
            place = _place(placed, box, place, boxes[at + 1] if at + 1 < len(boxes) else None)
        order.insert(place, at)
        placed.insert(place, box)
        lowest, bottom = min(lowest, box.top), min(bottom, box.bottom)
    return order


def _place(placed: list[Box], box: Box, previous: int, following: Box | None) -> int:
    """`previous` is the place of the block that was painted before this one."""
    first, last = _bounds(placed, box)
    if not box.is_above(placed[previous]) and first <= previous + 1 <= last:
        return _move_down(placed, box, previous + 1, last)
    # The painter has gone back up: to the top of the next column, or to fill in what was left out.
    is_uncontradicted = last == len(placed) and previous == last - 1 and following is not None
    goes_on_here = following is not None and following.is_near(box)
    if is_uncontradicted or goes_on_here or any(box.is_beside(other) for other in placed[first:last]):
        return last
    return _move_up(placed, box, first, last)


def _bounds(placed: Sequence[Box], box: Box) -> tuple[int, int]:
    """A block comes after those over it, and before those under it and a column of prose to its right."""
    first, last = 0, len(placed)
    for at, other in enumerate(placed):
        if box.overlaps(other) and box.top <= other.top + _LEVEL:
            first, last = at + 1, len(placed)
        elif at < last and (box.overlaps(other) or _is_column_before(box, other)):
            last = at
    return first, last


def _is_column_before(box: Box, other: Box) -> bool:
    return box.is_prose and other.is_prose and box.left < other.left and box.is_beside(other)


def _move_down(placed: Sequence[Box], box: Box, place: int, last: int) -> int:
    """Past the blocks that stand higher, as long as they are in one column."""
    while place < last and placed[place].is_above(box) and not placed[place].is_above(placed[place - 1]):
        place += 1
    return place


def _move_up(placed: Sequence[Box], box: Box, first: int, last: int) -> int:
    """Past the blocks that stand lower, unless they are a column beside this block's own."""
    place = last
    while place > first and not placed[place - 1].is_above(box):
        if place < len(placed) and placed[place].is_above(placed[place - 1]):
            break
        if placed[place - 1].is_beside(box) and placed[place - 1].left < box.left:
            return last if box.is_prose and placed[place - 1].is_prose else place
        place -= 1
    return place
