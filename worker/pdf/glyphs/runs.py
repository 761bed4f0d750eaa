"""From PDFium's characters to runs: the parts of lines that have one set of marks.

PDFium is asked about the two ends of each of its lines, and about the inside only where those differ.
"""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import compress, groupby, pairwise
from operator import attrgetter

from ....protocol.values import Rect
from ..pdfium import Handle
from ..text.bidi import RIGHT_TO_LEFT, is_right_to_left
from ..text.line import ACROSS, COLUMN_GAP, LINE_SHIFT, Line, project
from ..text.repairs import with_columns, without_doubles
from .characters import FAR, NOTHING, Characters
from .marks import UNMARKED, Marking
from .right_to_left import RightToLeftRuns
from .spelling import Spelling

_SPACES = re.compile(r"\s+")
# As shares of the font's size. Few fonts have wider letters on average, or set two glyphs closer.
_WIDE_LETTER, _KERNING = 0.62, 0.25


class Runs:
    def __init__(
        self, characters: Characters, spelling: Spelling, marking_of: Callable[[Handle], Marking] | None
    ) -> None:
        """With no `marking_of`, the page has no marks that matter."""
        self._characters = characters
        self._spelling = spelling
        self._text = spelling.text
        self._marking_of = marking_of
        self._runs: list[Line] = []
        self._has_right_to_left = not self._text.isascii() and bool(RIGHT_TO_LEFT.search(self._text))
        self.right_to_left = self._has_right_to_left and is_right_to_left(self._text)

    def read(self) -> list[Line]:
        """In PDFium's order, which is that of painting but within a line."""
        is_ascii = self._text.isascii()
        for start, end in self._spelling.lines:
            if self._has_right_to_left and RIGHT_TO_LEFT.search(self._text, start, end):
                self._runs += self._by_glyph.read(start, end)
            elif is_ascii or not self._interleave(start, end):
                self._divide_by_marks(*self._drawn(start, end))
        runs = [run for run in self._runs if abs(sum(run.rect) + run.baseline + run.size) < FAR]
        return without_doubles(runs if is_ascii else with_columns(runs))

    @cached_property
    def _by_glyph(self) -> RightToLeftRuns:
        return RightToLeftRuns(self._characters, self._spelling, self._marking, self.right_to_left)

    def _marking(self, obj: Handle | None) -> Marking:
        return self._marking_of(obj) if obj and self._marking_of else UNMARKED

    def _drawn(self, start: int, end: int) -> tuple[int, int]:
        """Without the spaces at each end that PDFium made up."""
        text = self._text
        while start < end and text[start] <= " " and self._characters.is_generated(start):
            start += 1
        while start < end and text[end - 1] <= " " and self._characters.is_generated(end - 1):
            end -= 1
        return start, end

    def _interleave(self, start: int, end: int) -> bool:
        """Read a line that is painted font by font, each font leaving holes for the others, if it is one."""
        characters = self._characters
        is_one_object = characters.object(start) == characters.object(end - 1)
        if is_one_object or not _SPACES.search(self._text, start, end):
            return False
        count = characters.count_objects(range(start, end))
        boxes = characters.object_boxes(count) if 2 * count < end - start else []
        if not any(map(_starts_inside, boxes, boxes[1:])):
            return False
        done = len(self._runs)
        for _, group in groupby(
            range(start, end), lambda at: characters.is_generated(at) or characters.object(at)
        ):
            first, *others = group
            self._divide_by_marks(*self._drawn(first, first + len(others) + 1))
        pieces = sorted((run for run in self._runs[done:] if run.text), key=attrgetter("left"))
        fit = all(
            one.is_level_with(other) and one.gap_to(other) > -_KERNING for one, other in pairwise(pieces)
        )
        self._runs[done:] = pieces if fit else []
        return fit

    def _divide_by_marks(self, start: int, end: int) -> None:
        object_at = self._characters.object
        while start < end:
            first, last = object_at(start), object_at(end - 1)
            marking = self._marking(first)
            if first == last or self._marking(last).is_like(marking):
                self._divide_by_place(start, end, marking, first == last)
                return
            change = self._first_unlike(marking, start, end - 1)
            self._divide_by_place(*self._drawn(start, change), marking, False)
            start, end = self._drawn(change, end)

    def _first_unlike(self, marking: Marking, low: int, high: int) -> int:
        object_at = self._characters.object
        while high - low > 1:
            middle = (low + high) // 2
            if self._marking(object_at(middle) or object_at(middle - 1)).is_like(marking):
                low = middle
            else:
                high = middle
        return high

    def _divide_by_place(self, start: int, end: int, marking: Marking, is_one_object: bool) -> None:
        """PDFium misses some line breaks, and makes one line of columns that are painted in turn."""
        text = self._text[start:end]
        first, last = end - len(text.lstrip()), start + len(text.rstrip()) - 1
        if first > last:
            first = last = start
        run = self._measure(start, end, first, last, marking) if text else None
        if run is None:
            cuts = [self._middle(first, last)] if text else []
        elif marking.keys or not (cuts := self._gaps(run, first, last, is_one_object)):
            self._runs.append(run)
            return
        for piece in zip((start, *cuts), (*cuts, end), strict=True) if cuts else ():
            self._divide_by_place(*self._drawn(*piece), marking, is_one_object or run is not None)

    def _middle(self, first: int, last: int) -> int:
        """Never the second half of a surrogate pair."""
        middle = (first + last + 1) // 2
        if "\udc00" <= self._text[middle] <= "\udfff":
            return middle + 1 if middle < last else max(middle - 1, first + 1)
        return middle

    def _measure(self, start: int, end: int, first: int, last: int, marking: Marking) -> Line | None:
        """None where the first and the last glyph are on two lines."""
        characters = self._characters
        direction, size = characters.font(first)
        origin, last_origin, rect = characters.ends(first, last)
        if direction is not ACROSS:
            origin, last_origin = origin * direction.conjugate(), last_origin * direction.conjugate()
        baseline, drop = origin.imag, origin - last_origin
        is_column = False
        if abs(drop.imag) > size / 10:
            if self._is_raised(first, last, direction):
                baseline, size = baseline - drop.imag, characters.font(last)[1]
            is_column = abs(drop.imag) > LINE_SHIFT * size
            if is_column and not (abs(drop.real) < size / 2 and drop.imag > size * (last - first) / 3):
                return None
        left, _, right, _ = rect if direction is ACROSS else project(rect, direction)
        while self._text[end : end + 1] == NOTHING:
            end += 1
        text, spans = self._spelling.read(start, end), (range(start, end),)
        run = Line(text, rect, direction, left, right, baseline, size, spans, marking.keys, marking.artifact)
        return run.turned_down() if is_column and direction is ACROSS else run

    def _is_raised(self, first: int, last: int, direction: complex) -> bool:
        """Whether it is the first glyph that is off the baseline, and not the last. The middle one tells."""
        middle = (first + last) // 2
        one, between, other = (
            (self._characters.origin(at) * direction.conjugate()).imag
            for at in (first, middle + self._text[middle].isspace(), last)
        )
        return abs(between - other) < abs(between - one)

    def _gaps(self, run: Line, first: int, last: int, is_one_object: bool) -> list[int]:
        """The first glyph after each space that is as wide as the gap between two columns."""
        gap = COLUMN_GAP * run.size
        if is_one_object and run.right - run.left < _WIDE_LETTER * (last - first) * run.size + gap:
            return []
        spaces = list(_SPACES.finditer(self._text, first, last))
        before, after = [space.start() - 1 for space in spaces], list(map(re.Match.end, spaces))
        distances = self._characters.distances(before, after, run.direction) if spaces else ()
        return list(compress(after, map(gap.__lt__, map(abs, distances))))


def _starts_inside(outer: Rect, inner: Rect) -> bool:
    """Whether an object starts well within another, on the same line."""
    return (
        outer[0] < inner[0] < outer[2] - (outer[3] - outer[1]) / 2
        and outer[1] < (inner[1] + inner[3]) / 2 < outer[3]
    )
