"""Showing PDFium one heading at a time.

What PDFium makes of a glyph depends on the page around it: it drops glyphs that repeat others, such as a
shadow's, and guesses how lines run. Alone, a heading reads the same on a whole page and on an excerpt.
"""

from collections.abc import Set
from functools import reduce
from math import hypot

from .. import pdfium
from ..content.scanner import multiply
from ..objects import Key
from ..pdfium import Handle
from .characters import Characters, quarter_turns
from .page_objects import PageObjects

# Shrunk to a point far away, a text object is like no other.
_HIDDEN = pdfium.float_structure(0, 0, 0, 0, 1e9, 1e9)
# As a multiple of the font's size and of its own width: taller than any one glyph.
_COLUMN = 1.5


class HeadingFilter:
    def __init__(self, page: PageObjects, keys: Set[Key]) -> None:
        """Takes all text but that of this marked content off the page."""
        page.keep_texts(lambda marking: not keys.isdisjoint(marking.keys))
        # An outline widens the bounds by which PDFium compares objects, and an excerpt has no line widths.
        for obj, mode in page.read_modes().items():
            if mode != pdfium.FILLED_TEXT:
                pdfium.restyle(obj, pdfium.FILLED_TEXT)
        self._page = page
        self._shown = set(page.texts)
        self._matrices: dict[Handle, object] = {}
        self._objects: dict[Key, list[Handle]] = {}
        for obj, marking in page.texts.items():
            for key in marking.keys:
                self._objects.setdefault(key, []).append(obj)

    def characters(self, keys: list[Key]) -> Characters:
        objects = [obj for key in keys for obj in self._objects.get(key, ())]
        self._show(set(objects))
        return self._page.characters(quarter_turns(self._direction(objects[0])) if objects else 0)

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

    def _direction(self, text: Handle) -> complex:
        """The way in which an object's glyphs follow each other on the page."""
        objects = self._page.with_forms_around(text)
        matrix = reduce(multiply, [tuple(pdfium.floats(pdfium.object_matrix, 6, obj)) for obj in objects])
        return -complex(*matrix[2:4]) if _is_column(text) else complex(*matrix[:2])


def _is_column(text: Handle) -> bool:
    """PDFium does not say which fonts write downwards."""
    left, bottom, right, top = pdfium.bounds([text])
    if top - bottom < _COLUMN * (right - left):
        return False
    a, b, c, d, _, _ = pdfium.floats(pdfium.object_matrix, 6, text)
    (size,) = pdfium.floats(pdfium.text_size, 1, text)
    return abs(a) > abs(b) and top - bottom > _COLUMN * abs(size) * hypot(c, d)
