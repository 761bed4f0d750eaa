"""Accents that are drawn as glyphs of their own, over or under a letter, as TeX does."""

import re
from itertools import repeat
from typing import NamedTuple

from ....protocol.values import Rect
from ..text.line import project
from .characters import Characters

# Each spacing accent, and the combining mark that it stands for.
_MARKS = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛ˊˋ",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0301\u0300",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_MARKS))}\u0300-\u030c\u0327\u0328]")
# PDFium sorts a line by its text objects, so an accent can come as far from its letter as a line is long.
_NEAR, _FAR = 3, 160


class Accent(NamedTuple):
    own: int
    letter: int
    mark: str


def find_accents(characters: Characters, text: str) -> list[Accent]:
    if text.isascii() and not any(accent in text for accent in "`^~"):
        return []
    return [
        Accent(found.start(), letter, _MARKS.get(found[0], found[0]))
        for found in _ACCENT.finditer(text)
        if (letter := _letter_under(characters, text, found.start())) is not None
    ]


def _letter_under(characters: Characters, text: str, accent: int) -> int | None:
    direction, size = characters.font(accent)
    [box] = characters.boxes([accent])
    box = project(box, direction)
    middle, size = (box[0] + box[2]) / 2, max(size, 2 * (box[2] - box[0]))
    for reach in (_NEAR, _FAR):
        around = range(max(0, accent - reach), min(len(text), accent + reach + 1))
        letters = [at for at in around if at != accent and text[at].isalpha()]
        cells = dict(zip(letters, map(project, characters.cells(letters), repeat(direction)), strict=True))
        under = [at for at, cell in cells.items() if cell[0] < middle < cell[2] and _touches(box, cell, size)]
        if under:
            return min(under, key=lambda at: abs(cells[at][0] + cells[at][2] - 2 * middle))
        if reach == _NEAR and _has_own_place(characters, text, accent, direction):
            break
    return None


def _touches(accent: Rect, cell: Rect, size: float) -> bool:
    return accent[1] < cell[3] + size / 8 and accent[3] > cell[1]


def _has_own_place(characters: Characters, text: str, accent: int, direction: complex) -> bool:
    """Whether it follows the character before it, as the backticks and tildes of program code do."""
    before = accent - 1 - (text[accent - 1 : accent] == " ")
    if text[accent] in "`^~" and (before < 0 or text[before] in "\r\n"):
        return True
    own, other = (project(characters.cell(at), direction) for at in (accent, max(before, 0)))
    return text[accent] in "`^~" and own[0] > other[0]
