"""Finding a title among a page's lines, for bookmarks and for printed contents."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, islice
from typing import NamedTuple

from .letters import BULLETS
from .line import Line
from .numbering import split_number

# "C++" and "C#" are other titles than "C".
_PUNCTUATION = re.compile(r"[^\w+#]|_")
_SPACES = re.compile(r"\s")
# An appendix may have a bare letter for its number, and a part a bare Roman numeral.
_BARE_LETTERS = re.compile(r"\s*([A-Z]|[IVX]+)(?:\s|$)")
# As a share of the font's size: wider than the tab after a number.
_COLUMN_GAP = 4
# No title stands on a page more often than this, even inside other words.
_MOST_OCCURRENCES = 2_000


class Match(NamedTuple):
    lines: range
    distance: int
    """0 where the lines spell the title, and more the more they differ in punctuation, case and number."""


class TitleFinder:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        folded = [fold(line.text) for line in lines]
        self._text = "".join(folded)
        self._starts = [0, *accumulate(map(len, folded))]

    def find(self, title: str) -> list[Match]:
        """The whole lines that read as the title, in order. A leading number may be in only one of them."""
        whole, number, bare = _forms(title)
        found: dict[int, Match] = {}
        for wanted, own_number in ((whole, ()), (bare, number)):
            for at in islice(_occurrences(wanted, self._text), _MOST_OCCURRENCES):
                after = self._line_at(at + len(wanted) - 1) + 1
                if self._starts[after] != at + len(wanted) or after in found or not self._is_edge(after):
                    continue
                first = self._first_line(at, own_number)
                if first is not None and (match := self._compare(title, range(first, after))):
                    found[after] = match
        return [found[after] for after in sorted(found)]

    def _first_line(self, at: int, number: tuple[str, ...]) -> int | None:
        """Of a match that begins at this letter. What stands before it must be a number, and no other one."""
        first = self._line_at(at)
        if at == self._starts[first] and self._is_edge(first):
            return first - self._is_label_above(first - 1, number)
        first -= not self._is_edge(first)
        if not self._is_edge(first):
            return None
        text, length = self._lines[first].text, at - self._starts[first]
        own = split_number(text)
        if own.number and len(fold(text)) - len(fold(own.rest)) == length:
            return first if not number or own.number == number else None
        if own.word and len(fold(own.word)) == length:
            return first
        letters = None if number else _BARE_LETTERS.match(text)
        return first if letters and len(letters[1]) == length else None

    def _is_label_above(self, line: int, number: tuple[str, ...]) -> bool:
        """Whether a line is the "Chapter 2" over a chapter's title."""
        if line < 0:
            return False
        own = split_number(self._lines[line].text)
        is_label = own.number == number if number else bool(own.word)
        return is_label and not own.rest and self._lines[line].baseline > self._lines[line + 1].baseline

    def _compare(self, title: str, lines: range) -> Match | None:
        text = "".join(line.text for line in self._lines[lines.start : lines.stop]).strip()
        if _is_end_of_sentence(text, title):
            return None
        if _SPACES.sub("", text) == _SPACES.sub("", title):
            return Match(lines, 0)
        lacks_number = len(fold(text)) < len(fold(title))
        is_item = text[0] in BULLETS and text[0] != title[0]
        return Match(lines, 1 + lacks_number + is_item)

    def _line_at(self, at: int) -> int:
        return bisect_right(self._starts, at) - 1

    def _is_edge(self, line: int) -> bool:
        """Whether a line is more than the rest of the line before it."""
        if not 0 < line < len(self._lines):
            return True
        earlier, later = self._lines[line - 1], self._lines[line]
        if not earlier.is_level_with(later) or earlier.gap_to(later) > _COLUMN_GAP or earlier.is_wide:
            return True
        return self._starts[line - 1] == self._starts[line]


def fold(text: str) -> str:
    """Its letters and digits, in one case and one width."""
    return _PUNCTUATION.sub("", unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=256)
def _forms(title: str) -> tuple[str, tuple[str, ...], str]:
    """A title is looked for on many pages in a row."""
    number, rest, *_ = split_number(title)
    if not number and (letters := _BARE_LETTERS.match(rest)) and rest[letters.end() :][:1].isupper():
        number, rest = (letters[1],), rest[letters.end() :]
    return fold(title), number, fold(rest) if number else ""


def _is_end_of_sentence(text: str, title: str) -> bool:
    """A paragraph's last line may be just the words of a title."""
    return text[0].islower() and text[-1] in ".,;" and text[-1] != title[-1] and not title[0].islower()


def _occurrences(wanted: str, text: str) -> Iterator[int]:
    at = text.find(wanted) if wanted else -1
    while at >= 0:
        yield at
        at = text.find(wanted, at + 1)
