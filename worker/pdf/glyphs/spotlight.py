"""Showing PDFium one heading at a time.

What PDFium makes of a glyph depends on the page around it: it drops glyphs that repeat others, such as a
shadow's, and guesses how lines run. Alone, a heading reads the same on a whole page and on an excerpt.
"""

from collections.abc import Set
from functools import reduce
from math import ceil, hypot
from typing import NamedTuple

from .. import pdfium
from ..content.scanner import multiply
from ..objects import Key
from ..pdfium import Handle
from .characters import Characters
from .drawing import Drawing

# Shrunk to a point far away, a text object is like no other.
_HIDDEN = pdfium.float_structure(0, 0, 0, 0, 1e9, 1e9)
# As a multiple of the font's size and of its own width: taller than any one glyph.
_COLUMN = 1.5


class _View(NamedTuple):
    quarter_turns: int
    box: tuple[float, ...]

    def apply(self, page: Handle) -> None:
        pdfium.set_page_rotation(page, self.quarter_turns)
        pdfium.set_crop_box(page, *self.box)


class Spotlight:
    def __init__(self, drawing: Drawing, keys: Set[Key]) -> None:
        """Takes all but this marked content off the page."""
        drawing.keep_only(keys)
        # An outline widens the bounds by which PDFium compares objects, and an excerpt has no line widths.
        for obj, mode in zip(drawing.texts, map(pdfium.text_mode, drawing.texts), strict=True):
            if mode != pdfium.FILLED_TEXT:
                pdfium.restyle(obj, pdfium.FILLED_TEXT)
        self._drawing = drawing
        left, top, right, bottom = pdfium.floats(pdfium.page_box, 4, drawing.page.handle)
        self._view = _View(pdfium.page_rotation(drawing.page.handle), (left, bottom, right, top))
        self._shown = set(drawing.texts)
        self._matrices: dict[Handle, object] = {}
        self._objects: dict[Key, list[Handle]] = {}
        for obj, label in drawing.texts.items():
            for key in label.keys:
                self._objects.setdefault(key, []).append(obj)

    def characters(self, keys: list[Key]) -> Characters:
        """PDFium sorts each line from left to right as displayed, so the page is turned to the text.

        It guesses from how a page is filled whether lines run across or down. For a tiny page it says across.
        """
        objects = [obj for key in keys for obj in self._objects.get(key, ())]
        self._show(set(objects))
        left, bottom = map(ceil, self._view.box[:2])
        view = _View(self._quarter_turns(objects[0]) if objects else 0, (left, bottom, left + 1, bottom + 1))
        if view == self._view:  # as most excerpts are
            return self._drawing.characters()
        view.apply(self._drawing.page.handle)
        try:
            return self._drawing.characters()
        finally:
            self._view.apply(self._drawing.page.handle)

    def _show(self, wanted: set[Handle]) -> None:
        for obj in self._shown - wanted:
            matrix = self._matrices[obj] = type(_HIDDEN)()
            pdfium.object_matrix(obj, matrix)
            pdfium.set_object_matrix(obj, _HIDDEN)
            pdfium.set_object_active(obj, False)
        for obj in wanted - self._shown:
            pdfium.set_object_matrix(obj, self._matrices[obj])
            pdfium.set_object_active(obj, True)
        self._shown = wanted

    def _quarter_turns(self, text: Handle) -> int:
        """How far to turn the page clockwise so that an object reads from left to right."""
        objects = self._drawing.with_forms_around(text)
        matrix = reduce(multiply, (tuple(pdfium.floats(pdfium.object_matrix, 6, obj)) for obj in objects))
        across, up = (-matrix[2], -matrix[3]) if _is_column(text) else matrix[:2]
        return (1 if up > 0 else 3) if abs(up) > abs(across) else (2 if across < 0 else 0)


def _is_column(text: Handle) -> bool:
    """PDFium does not say which fonts write downwards."""
    left, bottom, right, top = pdfium.bounds([text])
    if top - bottom < _COLUMN * (right - left):
        return False
    a, b, c, d, _, _ = pdfium.floats(pdfium.object_matrix, 6, text)
    (size,) = pdfium.floats(pdfium.text_size, 1, text)
    return abs(a) > abs(b) and top - bottom > _COLUMN * abs(size) * hypot(c, d)
