"""Finding a query in text, whatever its case, width, accents and line wraps."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise

from ..protocol.patterns import compile_lazily
from ..protocol.replies import SHORT_TEXT
from .normalization import clean

# Latin, Greek and Cyrillic accents, Hebrew points, Arabic vowel marks and tatweel, and variation selectors.
# In other scripts a mark makes another letter.
_IGNORED = compile_lazily(
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f"
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670"
    "\u200c\u200d\ufe00-\ufe0f\U000e0100-\U000e01ef]"
)
# What a keyboard has for letters with a stroke, for typographic marks, and for Persian's kaf and yeh.
_TYPED = str.maketrans("øłđħı‘’‚‛′“”„‟‐‒–—−־کی", "oldhi'''''\"\"\"\"------كي")
# A match must not end inside a letter: before a kana's voicing mark, or in the middle of a Hangul syllable.
_END = "(?![\u3099\u309a\u1160-\u11ff])"
# Nothing, a hyphen at a wrap, or a space between two lone letters, as in "s p a c e d" text.
_INSIDE_WORD = r"(?:|-\n| (?<=\b\w )(?=\w\b))"
# The scripts from here on put no space between words, or wrap inside words as readily as between them.
_FIRST_UNSPACED = "\u0e00"
_LATIN_AND_GREEK_EXTENDED = range(0x1D00, 0x2000)
# Characters on each side of a hit.
_CONTEXT = 40
_MOST_FOLDINGS = 65_536


class _Foldings(dict[int, str]):
    def __missing__(self, code: int) -> str:
        plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        folded = " " if plain.isspace() and plain != "\n" else _IGNORED.sub("", plain).translate(_TYPED)
        if len(self) < _MOST_FOLDINGS:
            self[code] = folded
        return folded


_FOLDINGS = _Foldings()


def fold(text: str) -> str:
    """Each character is folded by itself, so that a place in the result leads back to one in the text."""
    return text.lower().replace("\t", " ") if text.isascii() else text.translate(_FOLDINGS)


class Finder:
    """In the texts that it is given, a line feed is a line wrap."""

    def __init__(self, query: str) -> None:
        words = fold(clean(query)).split()
        letters = [(letter, at == 0) for word in words for at, letter in enumerate(word)]
        steps = (
            _between(before, after, is_spaced) + re.escape(after)
            for (before, _), (after, is_spaced) in pairwise(letters)
        )
        # A query of nothing but accents matches nothing.
        self._pattern = re.compile(re.escape(words[0][0]) + "".join(steps) + _END if words else "(?!)")

    def is_in(self, folded: str) -> bool:
        return self._pattern.search(folded) is not None

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """The start and end of each match."""
        spans = map(re.Match.span, self._pattern.finditer(fold(text)))
        return spans if text.isascii() else _unfolded(spans, text)


def excerpt(text: str, start: int, end: int) -> str:
    """A match with the whole words around it."""
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    if start > _CONTEXT:
        before = before.partition(" ")[2] or before
    if end + _CONTEXT < len(text):
        after = after.rpartition(" ")[0] or after
    return (before + text[start : min(end, start + SHORT_TEXT // 2)] + after).strip()


def _between(before: str, after: str, is_spaced: bool) -> str:
    """What may stand between two characters of a query. White space counts only where it parts two words."""
    if not (_is_in_spaced_word(before) and _is_in_spaced_word(after)):
        return "[ \n]*+"
    if is_spaced:
        return "[ \n]++"
    return _INSIDE_WORD if before.isalpha() and after.isalpha() else ""


def _is_in_spaced_word(character: str) -> bool:
    return character.isalnum() and (
        character < _FIRST_UNSPACED or ord(character) in _LATIN_AND_GREEK_EXTENDED
    )


def _unfolded(spans: Iterator[tuple[int, int]], text: str) -> Iterator[tuple[int, int]]:
    ends: list[int] = []
    done = 0
    for start, end in spans:
        ends = ends or list(accumulate(map(len, map(_FOLDINGS.__getitem__, map(ord, text)))))
        first, last = bisect_right(ends, start), bisect_left(ends, end)
        if first >= done:  # one character, such as "ß", can hold two matches
            done = bisect_right(ends, ends[last])
            yield first, done
