"""A whole page's text as lines, and where on it a bookmark points."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

from ....protocol.geometry import PageGeometry
from ....protocol.values import Rect
from .characters import WRAP_HYPHEN, Characters, readable

_LINE = re.compile(f"[^\r\n{WRAP_HYPHEN}]+{WRAP_HYPHEN}?")
_IGNORED = re.compile(f"[\\s\\-\u00ad\u2010{WRAP_HYPHEN}]")
_NUMBER = re.compile(
    r"\s*(?:(?:\d+|[A-Z])(?:[.-]\d+)+\.?|\(?\d+[.):]?|\(?(?:[A-Za-z]|[IVXLC]+|[ivxlc]+)[.)]|第\s*\w{1,5}?\s*[章節节部編编条])\s*"
)
_INNER_SPACE = re.compile(r"(?<=[^\r\n]) (?=\S)")
# As a share of the font's size: wider than the tab after a number.
_COLUMN_GAP = 4
# Producers aim at the top of the paragraph, which includes the space before it. In points.
_MOST_SPACE_ABOVE = 48


class Match(NamedTuple):
    """Whole lines that read as a title."""

    start: int
    end: int
    rect: Rect


class Lines:
    def __init__(self, characters: Characters, geometry: PageGeometry) -> None:
        self._characters = characters
        self._geometry = geometry
        self.text = characters.text()
        self._spans = [line.span() for line in _LINE.finditer(self.text) if not line[0].isspace()]

    def find(self, title: str) -> list[Match]:
        """A leading number may be in the title alone, or on the page alone."""
        self._part_columns(_fold(_without_number(title) or title))
        page, starts = self._folded
        found: dict[tuple[int, int], None] = {}
        for wanted, may_follow_number in ((_fold(title), True), (_fold(_without_number(title)), False)):
            for at in _occurrences(wanted, page):
                first, after = bisect_right(starts, at) - 1, bisect_right(starts, at + len(wanted) - 1)
                begins = at == starts[first] or (may_follow_number and self._follows_number(first, at))
                if begins and starts[after] == at + len(wanted):
                    found[self._spans[first][0], self._spans[after - 1][1]] = None
        return [Match(*span, rect) for span in found if (rect := self._rect(*span))]

    def standing_at(self, matches: list[Match], x: float | None, y: float) -> Match | None:
        """The nearest match that begins at a point or just below it."""
        near: list[tuple[float, Match]] = []
        for match in matches:
            left, top, right, bottom = self._geometry.rect_to_pixels(match.rect, self._scale)
            across, down = self._geometry.to_pixels(match.rect[0] if x is None else x, y, self._scale)
            if top - _MOST_SPACE_ABOVE <= down <= bottom + (bottom - top) / 2 and across <= right:
                near.append((abs(top - down) + abs(left - across) / 100, match))
        return min(near)[1] if near else None

    def index_below(self, x: float | None, y: float) -> int:
        """Where the text at a point begins: the highest line that is not above it or to its left."""
        below: list[tuple[int, int]] = []
        for start, _, rect in self._line_rects:
            _, top, right, bottom = self._geometry.rect_to_pixels(rect, self._scale)
            across, down = self._geometry.to_pixels(rect[0] if x is None else x, y, self._scale)
            if down <= bottom + 1 and across <= right:
                below.append((round(top / 8), start))
        return min(below)[1] if below else len(self.text)

    @property
    def _scale(self) -> float:
        return 1 / self._geometry.user_unit

    @cached_property
    def _folded(self) -> tuple[str, list[int]]:
        """The page as titles are compared, and where in that each line starts."""
        lines = [_fold(self.text[start:end]) for start, end in self._spans]
        return "".join(lines), [0, *accumulate(map(len, lines))]

    @cached_property
    def _line_rects(self) -> list[Match]:
        """From each line's first and last glyph."""
        lines = []
        for start, end in self._spans:
            line = self.text[start:end]
            if rect := self._characters.rect([end - len(line.lstrip()), start + len(line.rstrip()) - 1]):
                lines.append(Match(start, end, rect))
        return lines

    def _part_columns(self, wanted: str) -> None:
        """PDFium makes one line of two columns that are drawn in turn. Part those that hold a title."""
        page, starts = self._folded
        cuts = {
            space.start()
            for line in {bisect_right(starts, at) - 1 for at in _occurrences(wanted, page)}
            for space in _INNER_SPACE.finditer(self.text, *self._spans[line])
            if self._characters.is_generated(at := space.start())
            and self._characters.gap(at - 1, at + 1) > _COLUMN_GAP
        }
        if cuts:
            edges = sorted([*chain(*self._spans), *cuts, *(cut + 1 for cut in cuts)])
            self._spans = list(zip(edges[::2], edges[1::2], strict=True))
            del self._folded

    def _follows_number(self, line: int, at: int) -> bool:
        start, end = self._spans[line]
        number = _NUMBER.match(unicodedata.normalize("NFKC", self.text[start:end]))
        return number is not None and self._folded[1][line] + len(_fold(number[0])) == at

    def _rect(self, start: int, end: int) -> Rect | None:
        return self._characters.rect([at for at in range(start, end) if not self.text[at].isspace()])


def as_lines(text: str) -> str:
    """A stretch of a page's text, with a line feed between lines and no empty ones."""
    return "\n".join(filter(None, (readable(line).strip() for line in _LINE.findall(text))))


def _fold(text: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKC", readable(text)).casefold())


def _without_number(title: str) -> str:
    title = unicodedata.normalize("NFKC", title)
    number = _NUMBER.match(title)
    return title[number.end() :] if number else ""


def _occurrences(wanted: str, text: str) -> Iterator[int]:
    at = text.find(wanted) if wanted else -1
    while at >= 0:
        yield at
        at = text.find(wanted, at + 1)
