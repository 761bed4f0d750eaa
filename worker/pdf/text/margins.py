"""Running headers, footers and page numbers: what repeats in the margin from page to page."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from ....protocol.values import Rect
from .boxes import Orientation
from .line import COLUMN_GAP, Line, merge_runs, project
from .numbering import roman_value

# As shares of the page's height. Within the first, what repeats is a header or a footer. Within the second
# it is one only where the pages around have no other text at that height.
MARGIN, WIDE_MARGIN = 0.085, 0.2
_MOST_ROWS = 4
# As shares of the font's size.
_DRIFT = 0.4
_GAP_TO_BODY = 1.6
# Several slides may share a title. It is larger than the body by this, or has this share of the page.
_TITLE_SIZE, _LARGE = 1.25, 0.03

_DIGITS = re.compile(r"\d{1,9}")
_PAGE_NUMBER = re.compile(r"\W*(?:(\d{1,5})|([ivxlc]{1,9}|[IVXLC]{1,9}))\W*")


class _Row(NamedTuple):
    """The lines on one baseline near the top or the bottom of a page."""

    lines: list[Line]
    depth: float
    """From the nearer edge, in points. It is negative at the bottom."""
    size: float
    words: str
    """Without digits and spaces. Empty for a page number alone."""
    numbers: tuple[int, ...]
    folios: set[int]
    """For each number that may be the page's, how far it is from the page's index."""

    def is_level_with(self, other: "_Row") -> bool:
        return abs(self.depth - other.depth) <= _DRIFT * self.size


class Margins:
    """The outermost rows of one page."""

    def __init__(
        self, runs: Sequence[Line], page_box: Rect, orientation: Orientation, page_index: int
    ) -> None:
        self._index = page_index
        direction, self._right_to_left = orientation
        left, bottom, right, top = project(page_box, direction)
        self._height = top - bottom
        self._is_slide = right - left > self._height
        self._lines = sorted(
            [run for run in runs if run.direction == direction and run.text.strip()], key=_BASELINE
        )
        self._edges = list(self._rows(self._lines[::-1], top)), list(self._rows(self._lines, bottom))
        self._all_rows = self._edges[0] + self._edges[1]
        self._words = {row.words for row in self._all_rows}
        self._folios = {folio for row in self._all_rows for folio in row.folios}

    def running(self, around: Sequence["Margins"]) -> Iterator[Line]:
        """The lines that are no part of the text. `around` are the pages near this one."""
        others = [other for other in around if other is not self]
        for rows in self._edges:
            is_inner_running = False
            for row in reversed(rows):
                is_running = self._is_running(row, others)
                is_inner_running = is_running and (is_inner_running or self._stands_apart(row))
                if is_inner_running:
                    yield from row.lines
                elif row.folios and len(row.lines) > 1:
                    yield from self._page_number_in(row, others)

    def _rows(self, lines: list[Line], edge: float) -> Iterator[_Row]:
        start = 0
        for count in range(_MOST_ROWS):
            if start == len(lines) or abs(edge - lines[start].baseline) > WIDE_MARGIN * self._height:
                return
            end, first = start + 1, lines[start]
            while end < len(lines) and abs(lines[end].baseline - first.baseline) < _DRIFT * first.size:
                end += 1
            runs = sorted(lines[start:end], key=_LEFT, reverse=self._right_to_left)
            if merged := merge_runs(runs, self._right_to_left, COLUMN_GAP):
                yield self._row(merged, edge - first.baseline, count == 0)
            start = end

    def _row(self, lines: list[Line], depth: float, is_outermost: bool) -> _Row:
        words = [word for line in lines for word in line.text.split()]
        text = "".join(words)
        numbers: tuple[int, ...]
        if number := _page_number(text):
            text, numbers, candidates = "", (number,), [number]
        else:
            numbers = tuple(map(int, _DIGITS.findall(text)))
            ends = words[:1] + words[-1:] if is_outermost else []
            candidates = [number for word in ends if word.isalnum() and (number := _page_number(word))]
        size = max([line.size for line in lines])
        folios = {number - self._index for number in candidates}
        return _Row(lines, depth, size, _DIGITS.sub("", text) if numbers else text, numbers, folios)

    def _is_running(self, row: _Row, others: list["Margins"]) -> bool:
        repeats = sum(self._repeats_on(row, other) for other in others)
        if not repeats or (repeats < len(others) and self._is_title(row)):
            return False
        if abs(row.depth) < MARGIN * self._height or (row.folios and not row.words):
            return True
        pages = [self, *others]
        bodies = sum(other._has_body_at(row, pages) for other in others)
        is_common = repeats > 1 or len(others) < 3 or bool(row.folios)
        return is_common and bodies < min(repeats, 2) and any(page._body for page in pages)

    def _repeats_on(self, row: _Row, other: "Margins") -> bool:
        if row.words not in other._words and row.folios.isdisjoint(other._folios):
            return False
        distance = other._index - self._index
        for twin in other._all_rows:
            # A chapter's first page has its number in another place, and a header changes with the section.
            if not row.folios.isdisjoint(twin.folios) and (
                not row.words
                or (row.is_level_with(twin) and not self._is_slide and other._stands_apart(twin))
            ):
                return True
            if twin.words == row.words and row.is_level_with(twin) and len(twin.numbers) == len(row.numbers):
                steps = {later - earlier for earlier, later in zip(row.numbers, twin.numbers, strict=True)}
                if steps <= {0, distance, 2 * distance} and not self._is_copy_of(other):
                    return True
        return False

    def _page_number_in(self, row: _Row, others: list["Margins"]) -> Iterator[Line]:
        """A page number that stands beside text of the page's own."""
        folios = {folio for other in others for folio in other._folios}
        for line in (row.lines[0], row.lines[-1]):
            if (
                (number := _page_number(line.text))
                and number - self._index in folios
                and self._stands_apart(row)
            ):
                yield line

    def _is_copy_of(self, other: "Margins") -> bool:
        """The second copy of a form, or the next step of a slide, repeats its body too."""
        return 2 * len(self._body & other._body) > min(len(self._body), len(other._body)) > 1

    def _has_body_at(self, row: _Row, pages: list["Margins"]) -> bool:
        """Whether text of this page's own reaches as far out as a row of another page."""
        return any(
            not any(self._repeats_on(own, page) for page in pages if page is not self)
            for own in self._edges[row.depth < 0]
            if abs(own.depth) <= abs(row.depth) + _DRIFT * row.size
        )

    @cached_property
    def _body(self) -> set[str]:
        """The lines between the rows."""
        in_rows = {span.start for row in self._all_rows for line in row.lines for span in line.spans}
        return {run.text for run in self._lines if not (run.spans and run.spans[0].start in in_rows)}

    def _stands_apart(self, row: _Row) -> bool:
        """Whether a gap parts the row from the text further in."""
        if abs(row.depth) < MARGIN * self._height and not row.words:
            return True
        inward = -row.size if row.depth >= 0 else row.size
        near, far = (
            bisect_left(self._lines, row.lines[0].baseline + inward * gap, key=_BASELINE)
            for gap in (0.7, _GAP_TO_BODY)
        )
        return near == far

    def _is_title(self, row: _Row) -> bool:
        if row.size > _LARGE * self._height:
            return bool(row.words)
        sizes: Counter[float] = Counter()
        for line in self._lines if not row.folios else ():
            sizes[line.size] += len(line.text)
        return row.size > _TITLE_SIZE * max(sizes, key=sizes.__getitem__, default=row.size)


_BASELINE, _LEFT = attrgetter("baseline"), attrgetter("left")


def _page_number(text: str) -> int | None:
    """The value of "12", "- 12 -" or "xii"."""
    match = _PAGE_NUMBER.fullmatch(text) if len(text) < 16 else None
    if not match:
        return None
    return int(match[1]) if match[1] else roman_value(match[2])
