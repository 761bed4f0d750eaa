"""Words whose letters are set apart, as in program listings and tracked titles.

PDFium makes up a space between most of their letters. True lone letters have a word's gap between them.
"""

import re
from collections.abc import Iterator, Sequence

from ....protocol.patterns import compile_lazily
from .characters import Characters

# Latin, Greek and Cyrillic
_LETTER = "[A-Za-z\xc0-\u052f]"
_LONE_LETTERS = compile_lazily(f" {_LETTER} {_LETTER} ")
_SPACE = re.compile(r"(?<=\S) (?=\S)")
# As shares of the font's size. No line's spaces are as narrow as the first, and TeX's usual one is wider
# than the second.
_NARROWEST_SPACE, _WIDEST_SPACING = 0.2, 0.31
# A gap between two letter-spaced words has a space in it too.
_WORD_GAP = 0.5


def find_letter_spacing(characters: Characters, text: str, lines: Sequence[tuple[int, int]]) -> Iterator[int]:
    """The spaces that part no words."""
    for start, end in lines if _LONE_LETTERS.search(text) else ():
        words = text[start:end].split() if _LONE_LETTERS.search(text, start, end) else []
        if 2 * sum(len(word) == 1 and word.isalpha() for word in words) > sum(map(str.isalpha, words)):
            yield from _within_words(characters, text, start, end)


def _within_words(characters: Characters, text: str, start: int, end: int) -> Iterator[int]:
    spaces = [space.start() for space in _SPACE.finditer(text, start, end)]
    made_up = filter(characters.is_generated, spaces)
    gaps = {at: gap for at in made_up if (gap := characters.gap(at - 1, at + 1)) is not None}
    in_words = [gap for at, gap in gaps.items() if text[at - 1].isalpha() and text[at + 1].isalpha()]
    usual = sorted(in_words)[len(in_words) // 2] if len(in_words) > 1 else _WORD_GAP
    has_word_gaps = any(gap > _WORD_GAP for gap in in_words)
    if usual < (_WIDEST_SPACING if has_word_gaps or len(gaps) < len(spaces) else _NARROWEST_SPACE):
        widest = _WORD_GAP if has_word_gaps else usual + _NARROWEST_SPACE
        yield from (at for at, gap in gaps.items() if gap < widest)
