"""The level of each entry: from its number, or else from how the contents set it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..text.numbering import Numbered, split_number
from .body_pages import FEWEST_ENTRIES
from .placing import Placed

# In ems: how far two indents may differ and be equal, and two page numbers and be flush.
_SAME_INDENT = 0.55
_FLUSH = 1.5
# An entry is set off by space if its pitch is this many times the smallest.
_SPACED = 1.6
_MANY_INDENTS = 4

_ROMAN = re.compile("[IVX]+")


class _EntryStyle(NamedTuple):
    """Styles sort from the highest level to the lowest."""

    indent: int
    look: tuple[int, ...]
    rank: int


def levels_of(pages: Sequence[Sequence[Placed]]) -> list[int]:
    """Each entry's level. Levels count from 1, and none is skipped."""
    entries = [each for page in pages for each in page]
    numbers = _numbers([each.title for each in entries])
    styles = _styles(entries, numbers, [indent for page in pages for indent in _indents(page)])
    by_style = _levels_by_style(styles, numbers)
    levels: list[int] = []
    chapters: dict[str, int] = {}
    is_in_part = False
    for style, (number, _, _, rank) in zip(styles, numbers, strict=True):
        is_in_part |= not rank
        if not rank:
            level = 1
        elif (depth := _depth(number)) > 1:
            level = chapters.get(number[0], 1 + is_in_part) + depth - 1
        else:
            level = by_style[style] + is_in_part
            if number and (level <= 1 + is_in_part or rank == 1):
                chapters[number[0]] = min(level, chapters.get(number[0], level))
        levels.append(level)
    _lift_parents(levels, numbers)
    ranks = {level: rank for rank, level in enumerate(sorted(set(levels)), 1)}
    return [ranks[level] for level in levels]


def _numbers(titles: Sequence[str]) -> list[Numbered]:
    """LaTeX gives a part a bare Roman numeral. Assume so if I and II stand among Arabic chapters."""
    numbers = list(map(split_number, titles))
    firsts = [title.partition(" ")[0] for title in titles]
    if "I" in firsts and "II" in firsts and any(each.number == ("1",) for each in numbers):
        parts = (_ROMAN.fullmatch(first) for first in firsts)
        return [
            each._replace(rank=0) if is_part else each for each, is_part in zip(numbers, parts, strict=True)
        ]
    return numbers


def _lift_parents(levels: list[int], numbers: Sequence[Numbered]) -> None:
    """An entry with no number stands over a "2.3.1" that follows it, where no "2.3" is listed."""
    listed = {each.number for each in numbers}
    for at, (own, following) in enumerate(pairwise(each.number for each in numbers)):
        if not own and len(following) > 2 and following[-1] == "1" and following[:-1] not in listed:
            levels[at] = min(levels[at], levels[at + 1] - 1)


def _depth(number: tuple[str, ...]) -> int:
    """Some books number their chapters "1.0"."""
    return len(number) - (number[1:] == ("0",))


def _styles(
    entries: Sequence[Placed], numbers: Sequence[Numbered], indents: Sequence[float]
) -> list[_EntryStyle]:
    """An entry's font and spacing count only in contents that have no indents."""
    steps: dict[float, int] = {}
    step, start = -1, float("-inf")
    for indent, size in sorted(zip(indents, (each.rows[0].title.size for each in entries), strict=True)):
        if indent - start > _SAME_INDENT * size:
            step, start = step + 1, indent
        steps[indent] = step
    if step >= _MANY_INDENTS and _is_ragged([steps[indent] for indent in indents]):
        step, steps = 0, dict.fromkeys(steps, 0)
    looks: Sequence[tuple[int, ...]] = [()] * len(entries) if step else _looks(entries, numbers)
    return [
        _EntryStyle(steps[indent], look, number.rank)
        for indent, look, number in zip(indents, looks, numbers, strict=True)
    ]


def _is_ragged(steps: Sequence[int]) -> bool:
    """An outline goes deeper one step at a time. Entries that are centred start anywhere."""
    rises = [later - earlier for earlier, later in pairwise([0, *steps]) if later > earlier]
    return 4 * sum(rise > 1 for rise in rises) > len(rises)


def _looks(entries: Sequence[Placed], numbers: Sequence[Numbered]) -> list[tuple[int, ...]]:
    """Larger comes before smaller, bold before plain before italic, and set off by space before close."""
    pitches = [each.rows[0].pitch for each in entries]
    closest = min((pitch for pitch in pitches if pitch > 0), default=0)
    spaced = [pitch > _SPACED * closest for pitch in pitches]
    if not FEWEST_ENTRIES <= sum(spaced) <= len(entries) / 2 or any(len(each.number) > 1 for each in numbers):
        spaced = [True] * len(entries)
    faces = (each.rows[-1].face for each in entries)
    return [
        (-round(face.size), -face.is_bold, face.is_italic, not is_spaced)
        for face, is_spaced in zip(faces, [True, *spaced[1:]], strict=True)
    ]


def _levels_by_style(styles: Sequence[_EntryStyle], numbers: Sequence[Numbered]) -> dict[_EntryStyle, int]:
    """A style has the level that its numbered entries show, or else the next after the style before it."""
    depths: dict[_EntryStyle, Counter[int]] = {}
    for style, (number, _, _, rank) in zip(styles, numbers, strict=True):
        if rank:
            depths.setdefault(style, Counter())[_depth(number)] += 1
    levels: dict[_EntryStyle, int] = {}
    level = 0
    for style, counts in sorted(depths.items()):
        shown = [depth for depth, _ in counts.most_common() if depth > 1]
        level = levels[style] = shown[0] if shown and level else level + 1
    return levels


def _indents(page: Sequence[Placed]) -> Iterator[float]:
    """Measured from the page numbers where they are flush, since columns and facing pages start elsewhere."""
    columns: list[list[Placed]] = []
    right = float("-inf")
    for each in sorted(page, key=_left):
        if _left(each) > right:
            columns.append([])
        columns[-1].append(each)
        right = max(right, each.rows[-1].end)
    origins: dict[int, float] = {}
    for column in columns:
        end = max(each.rows[-1].end for each in column)
        flush = sum(end - each.rows[-1].end < _FLUSH * each.rows[-1].title.size for each in column)
        is_flush = 2 * flush > len(column) and any(each.rows[-1].is_set_apart for each in column)
        origin = end if is_flush else _left(column[0]) - _left(columns[0][0])
        origins.update(dict.fromkeys(map(id, column), origin))
    return (_left(each) - origins[id(each)] for each in page)


def _left(placed: Placed) -> float:
    return placed.rows[0].title.left
