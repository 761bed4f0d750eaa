"""Where each character of a line stands."""

import unicodedata
from collections.abc import Iterator
from itertools import accumulate

from ....protocol.values import Rect
from ...normalization import SOFT_HYPHEN
from ..glyphs.characters import FAR
from ..glyphs.extraction import Extraction
from ..text.bidi import RIGHT_TO_LEFT, read_glyphs
from ..text.letters import finish
from ..text.line import Line, project


def shown_text(line: Line) -> str:
    """The line as a reader sees it. A soft hyphen at its end is drawn."""
    return finish(line.text) + "-" * line.text.rstrip().endswith(SOFT_HYPHEN)


class LineBoxes:
    """Valid after the extraction is closed."""

    def __init__(self, line: Line, extraction: Extraction, page_is_right_to_left: bool) -> None:
        text = shown_text(line)
        glyphs = list(_placed_glyphs(line, page_is_right_to_left)) if line.glyphs else extraction.cells(line)
        if not (glyphs and abs(sum(sum(cell) for _, cell in glyphs)) < FAR):
            glyphs = [(text, line.rect)]
        self._boxes = _align("".join(text.split()), glyphs, line.direction)

    def around(self, start: int, end: int) -> Rect:
        """The characters are counted without white space."""
        lefts, bottoms, rights, tops = zip(*self._boxes[start:end] or self._boxes[-1:], strict=True)
        across, up = lefts + rights, bottoms + tops
        return min(across), min(up), max(across), max(up)


def _placed_glyphs(line: Line, page_is_right_to_left: bool) -> Iterator[tuple[str, Rect]]:
    """Where some glyphs are read from right to left, the line knows where each stands along it."""
    _, bottom, _, top = project(line.rect, line.direction)
    for text, glyph in read_glyphs(line.glyphs, line.size, page_is_right_to_left):
        yield text, project((glyph.left, bottom, glyph.right, top), line.direction.conjugate())


def _align(letters: str, glyphs: list[tuple[str, Rect]], direction: complex) -> list[Rect]:
    """A box for each letter. A glyph can stand for several letters, and a letter for several glyphs."""
    if letters == "".join([text for text, _ in glyphs]) and len(letters) == len(glyphs):
        return [cell for _, cell in glyphs]
    boxes = [box for text, cell in glyphs for box in _divide(cell, text, direction)] or [glyphs[0][1]]
    starts = [0, *accumulate(len(_decomposed(letter)) for letter in letters)]
    # Where the two counts differ, as after a correction of the spelling, the letters are spread evenly.
    return [boxes[start * len(boxes) // starts[-1]] for start in starts[:-1]]


def _divide(cell: Rect, text: str, direction: complex) -> list[Rect]:
    """An equal part of the cell for each letter, which its accents share."""
    parts = [_decomposed(letter) for letter in text.strip()]
    if len(parts) == 1:
        return [cell] * len(parts[0])
    left, bottom, right, top = project(cell, direction)
    if RIGHT_TO_LEFT.match(text):
        left, right = right, left
    step, back = (right - left) / max(len(parts), 1), direction.conjugate()
    return [
        project((left + at * step, bottom, left + (at + 1) * step, top), back)
        for at, part in enumerate(parts)
        for _ in part.strip()
    ]


def _decomposed(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)
