"""The order in which a page without tags is read.

Most producers paint text in reading order, and know more about it than geometry can tell. So the order of
painting stands, except where the page contradicts it.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from ....protocol.patterns import compile_lazily
from ....protocol.values import Rect
from .boxes import LEVEL, MOST_BLOCKS, Box, Orientation, bounds, move_down, move_up
from .columns import gutters_within_rows, side_by_side, sort_into_columns
from .letters import BULLETS, is_unfinished
from .line import Line, merge

# What stands before a list item or a heading.
LABEL = compile_lazily(
    rf"""[{BULLETS}*–—-]
      | \(?(?:\d{{1,3}}|[A-Za-z]|[ivx]{{2,4}}|[IVX]{{2,4}})[.)]  # 3.  (a)  iv)
      | (?:\d+|[A-Z])(?:\.\d+)+\.?                               # 2.1  A.3.
      | \[\d+\]                                                  # [12]
    """,
    re.VERBOSE,
)

# As shares of the font's size: the tab after a label, a seam within a word, and lines of one block.
_LABEL_GAP = 4
_SEAM = 0.45
_LINE_PITCH = 1.85
# As a share of the page's height.
_MARGIN = 0.15
# So many small blocks may be painted in the middle of another.
_MOST_INTERRUPTIONS = 6


def arrange(lines: list[Line], orientation: Orientation, page: Rect, headings: Iterable[Rect]) -> list[Line]:
    """From the order of painting to that of reading. On a right-to-left page the lines come mirrored.

    `headings` are where the file says that headings start. One that has prose to its left starts a column.
    """
    lines = _mend_lines(lines, orientation.right_to_left)
    if orientation.right_to_left:
        lines = [replace(line, left=-line.right, right=-line.left) for line in lines]
    blocks = _stack(sort_into_columns(lines, gutters_within_rows(lines)))
    if len(blocks) <= MOST_BLOCKS:
        boxes = list(map(orientation.box_of, blocks))
        painted = _with_foot_last(boxes, orientation.box(page))
        blocks = [blocks[painted[at]] for at in _reading_order([boxes[at] for at in painted])]
    ordered = [line for block in blocks for line in block]
    return sort_into_columns(ordered, [orientation.box(rect).left for rect in headings])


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
    has_columns = None
    for at, box in enumerate(boxes):
        is_lowest = box.top <= (bottom if box.is_prose else lowest + LEVEL)
        if is_lowest and place == len(placed) - 1:
            place += 1
        else:
            has_columns = any(side_by_side(boxes)) if has_columns is None else has_columns
            place = _place(placed, box, place, boxes[at + 1 : at + 2], has_columns)
        order.insert(place, at)
        placed.insert(place, box)
        lowest, bottom = min(lowest, box.top), min(bottom, box.bottom)
    return order


def _place(placed: list[Box], box: Box, previous: int, following: Sequence[Box], has_columns: bool) -> int:
    """`previous` is the place of the block that was painted before this one, and `following` the next."""
    first, last = bounds(placed, box)
    if not box.is_above(placed[previous]) and first <= previous + 1 <= last:
        return move_down(placed, box, previous + 1, last)
    # The painter has gone back up: to fill in a value beside its label, or to the top of the next column.
    is_beside = any(box.is_beside(other) for other in placed[first:last])
    if is_beside:
        return move_up(placed, box, first, last) if box.lines == 1 and not has_columns else last
    is_uncontradicted = last == len(placed) and previous == last - 1 and following
    return (
        last if is_uncontradicted or any(map(box.is_near, following)) else move_up(placed, box, first, last)
    )
