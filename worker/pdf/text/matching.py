"""Finding a title among a page's lines."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from .line import Line

_IGNORED = re.compile("[\\s\\-\u00ad\u2010]")
_NUMBER = re.compile(
    r"""\s*(?:
        (?:\d+|[A-Z])(?:[.-]\d+)+\.?                    # 2.1  A.3  1-2
      | \(?\d+[.):]?                                    # 2  2.  (2)
      | \(?(?:[A-Za-z]|[IVXLC]+|[ivxlc]+)[.)]           # a)  IV.
      | 第\s*\w{1,5}?\s*[章節节部編编条]                # 第3章
    )\s*""",
    re.VERBOSE,
)
# As a share of the font's size: wider than the tab after a number.
_COLUMN_GAP = 4


class TitleFinder:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        folded = [_fold(line.text) for line in lines]
        self._text = "".join(folded)
        self._starts = [0, *accumulate(map(len, folded))]

    def find(self, title: str) -> list[range]:
        """The whole lines that read as the title. A leading number may be in only one of the two."""
        found: dict[int, range] = {}
        for wanted, may_follow_number in ((_fold(title), True), (_fold(_without_number(title)), False)):
            for at in _occurrences(wanted, self._text):
                first, after = self._line_at(at), self._line_at(at + len(wanted) - 1) + 1
                if self._starts[after] != at + len(wanted) or not self._is_edge(after):
                    continue
                if at == self._starts[first] and self._is_edge(first):
                    found.setdefault(after, range(first, after))
                elif may_follow_number:
                    first -= not self._is_edge(first)
                    if self._is_edge(first) and self._follows_number(first, at):
                        found.setdefault(after, range(first, after))
        return list(found.values())

    def _line_at(self, at: int) -> int:
        return bisect_right(self._starts, at) - 1

    def _is_edge(self, line: int) -> bool:
        """Whether a line is more than the rest of the line before it."""
        if not 0 < line < len(self._lines):
            return True
        earlier, later = self._lines[line - 1], self._lines[line]
        return not earlier.is_level_with(later) or earlier.gap_to(later) > _COLUMN_GAP or earlier.is_wide

    def _follows_number(self, line: int, at: int) -> bool:
        number = _NUMBER.match(unicodedata.normalize("NFKC", self._lines[line].text))
        return number is not None and self._starts[line] + len(_fold(number[0])) == at


def _fold(text: str) -> str:
    if text.isascii():
        return text.lower().replace(" ", "").replace("-", "")
    return _IGNORED.sub("", unicodedata.normalize("NFKC", text).casefold())


def _without_number(title: str) -> str:
    title = unicodedata.normalize("NFKC", title)
    number = _NUMBER.match(title)
    return title[number.end() :] if number else ""


def _occurrences(wanted: str, text: str) -> Iterator[int]:
    at = text.find(wanted) if wanted else -1
    while at >= 0:
        yield at
        at = text.find(wanted, at + 1)
