"""Columns that were not painted one after the other.

A table with wide cells looks like columns, so each function here wants more evidence than a gap.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, groupby, pairwise

from .boxes import Box
from .line import Line

# So many rows must show a gutter before they count as columns and not as a table.
_ROWS_OF_COLUMNS = 3
# As a share of the font's size: a hanging number or a ragged edge may reach into a gutter.
_OVERHANG = 2


def gutters_within_rows(lines: Sequence[Line]) -> list[float]:
    """Where lines of prose are painted row by row, across the columns."""
    starts = Counter(
        round(later.left)
        for earlier, later in pairwise(lines)
        if later.left > earlier.right and _are_columns(earlier, later)
    )
    return [start for start, rows in starts.items() if rows >= _ROWS_OF_COLUMNS]


def side_by_side(boxes: Iterable[Box]) -> Iterator[Box]:
    """Each block that has what may be a column to its left."""
    pairs = combinations(sorted(box for box in boxes if box.may_be_column), 2)
    return (right for left, right in pairs if left.is_beside(right))


def sort_into_columns(lines: list[Line], gutters: Iterable[float]) -> list[Line]:
    """`gutters` are where columns may start. A line that crosses one ends the columns above it."""
    end = min((line.right for line in lines if line.is_wide), default=float("inf")) if gutters else 0
    starts = sorted({gutter - 1 for gutter in gutters if gutter > end})
    if not starts:
        return lines

    def column(line: Line) -> int:
        return bisect_right(starts, line.left + _OVERHANG * line.size)

    ordered: list[Line] = []
    for spans, group in groupby(lines, lambda line: bisect_right(starts, line.right) > column(line)):
        band = list(group)
        by_column = band if spans else sorted(band, key=column)
        prose = ([line for line in own if line.is_wide] for _, own in groupby(by_column, column))
        ordered += by_column if not spans and _stand_side_by_side(filter(None, prose)) else band
    return ordered


def _stand_side_by_side(columns: Iterable[list[Line]]) -> bool:
    heights = [
        (min(line.baseline for line in lines), max(line.baseline + line.size for line in lines))
        for lines in columns
    ]
    return any(one[0] < other[1] and other[0] < one[1] for one, other in pairwise(heights))


def _are_columns(one: Line, other: Line) -> bool:
    """The cells of a table seldom fill it, and start with a capital."""
    return (
        one.is_wide
        and other.is_wide
        and one.is_level_with(other)
        and other.left - one.right < one.width
        and not (one.text[:1].isupper() or other.text[:1].isupper())
    )
