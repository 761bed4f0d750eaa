"""Corrections to PDFium's characters. Each keeps one code point for each index."""

import re
from collections.abc import Set
from functools import cache
from itertools import groupby

from ....protocol.text import UNSPACED
from .. import pdfium
from ..pdfium import Handle
from .characters import NOTHING, UNKNOWN, Characters

# Typesetters put a quarter of an em between CJK and Latin, and stretch CJK lines. Neither is a space.
CJK_WORD_GAP = 0.4

_LAM, _ALEFS, _ALLAH = "\u0644", "\u0622\u0623\u0625\u0627", "\u0644\u0644\u0647"


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Wide character classes are slow to compile, and most documents never need these."""
    space_beside_cjk = re.compile(f" (?:(?<={UNSPACED} )(?=\\S)|(?<=\\S )(?={UNSPACED}))")
    return space_beside_cjk, re.compile("[\u0590-\u08ff]{2,}")


def spell(
    characters: Characters, objects: list[Handle | None], unmapped: Set[int], inkless: Set[Handle]
) -> str:
    text = characters.text()
    corrections = {at: _unmapped(text[at], objects[at], inkless) for at in unmapped}
    if not text.isascii() and max(text) >= "\u0590":
        space_beside_cjk, right_to_left = _patterns()
        for space in space_beside_cjk.finditer(text):
            if characters.is_generated(space.start()):
                corrections[space.start()] = _cjk_gap(characters, space.start())
        for word in right_to_left.finditer(text):
            corrections |= _turn_ligatures(characters, text, range(*word.span()))
    return "".join(map(corrections.get, range(len(text)), text)) if corrections else text


def _unmapped(code: str, obj: Handle | None, inkless: Set[Handle]) -> str:
    """PDFium gives a glyph's code where it has no Unicode. In most fonts that would be a guess."""
    if obj in inkless:
        return " "
    # Only Type 3 fonts have no name. PDFium does not read their glyphs' names, which are ASCII's by custom.
    return code if " " <= code <= "~" and pdfium.font_name(pdfium.text_font(obj), None, 0) <= 1 else UNKNOWN


def _cjk_gap(characters: Characters, at: int) -> str:
    """What a space that PDFium has put in stands for. It also puts one between two columns."""
    if characters.changes_line(at - 1, at + 1):
        return "\n"
    return NOTHING if characters.gap(at - 1, at + 1) < CJK_WORD_GAP else " "


def _turn_ligatures(characters: Characters, text: str, word: range) -> dict[int, str]:
    """PDFium turns right-to-left text into reading order, and with it the letters within one glyph."""
    sides = characters.boxes(word)
    corrections: dict[int, str] = {}
    for _, glyph in groupby(word, lambda at: sides[4 * (at - word.start) : 4 * (at - word.start + 1)]):
        indexes = list(glyph)
        letters = text[indexes[0] : indexes[-1] + 1]
        # These two have code points of their own, which PDFium spells out the right way round.
        if len(letters) > 1 and not (
            (letters[0] == _LAM and letters[-1] in _ALEFS) or letters.endswith(_ALLAH)
        ):
            corrections.update(zip(indexes, reversed(letters), strict=True))
    return corrections
