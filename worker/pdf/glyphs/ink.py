"""The one glyph reader: each heading's text and rectangle, from an excerpt or from the whole page."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import ceil
from typing import NamedTuple

from ....protocol.codes import Reason
from ....protocol.values import Rect
from .. import pdfium
from ..objects import Key
from ..pdfium import Handle
from .characters import Characters
from .drawing import Drawing
from .lettering import Lettering, Piece
from .sheet import Sheet

# Shrunk to a point far away, a text object is like no other.
_HIDDEN = pdfium.float_structure(0, 0, 0, 0, 1e9, 1e9)


class Ink(NamedTuple):
    text: str
    rect: Rect | None
    doubt: Reason | None
    pictured: bool
    """It draws something other than text."""


def read_ink(sheet: Sheet, headings: Sequence[Sequence[Piece]]) -> Iterator[Ink]:
    """Each heading is read alone, since PDFium drops glyphs that repeat others, such as a shadow's."""
    drawing = sheet.draw()
    drawing.keep_only({piece.key for pieces in headings for piece in pieces})
    drawing.reveal_spaces()
    spotlight = _Spotlight(drawing)
    for pieces in headings:
        keys = [piece.key for piece in pieces]
        first = spotlight.show(keys)
        with _upright(drawing.page.handle, drawing.quarter_turns(first)), drawing.marks.actual_text_hidden():
            characters = Characters(drawing.page, sheet.limits)
        with characters:
            lettering = Lettering(drawing, characters)
            runs = lettering.select(pieces)
            text, rect = lettering.text(runs), lettering.rect(runs)
        doubt = next(filter(None, (drawing.doubt(owner) for owner, _ in keys)), None)
        yield Ink(text, rect, doubt, not drawing.pictured.isdisjoint(keys))


class _Spotlight:
    """Shows the text of some marked content, and hides the rest."""

    def __init__(self, drawing: Drawing) -> None:
        self._shown = set(drawing.texts)
        self._matrices: dict[Handle, object] = {}
        self._objects: dict[Key, list[Handle]] = {}
        for obj, label in drawing.texts.items():
            for key in label.keys:
                self._objects.setdefault(key, []).append(obj)

    def show(self, keys: list[Key]) -> Handle | None:
        """Returns the first object that is shown."""
        objects = [obj for key in keys for obj in self._objects.get(key, ())]
        wanted = set(objects)
        for obj in self._shown - wanted:
            matrix = self._matrices[obj] = type(_HIDDEN)()
            pdfium.object_matrix(obj, matrix)
            pdfium.set_object_matrix(obj, _HIDDEN)
            pdfium.set_object_active(obj, False)
        for obj in wanted - self._shown:
            pdfium.set_object_matrix(obj, self._matrices[obj])
            pdfium.set_object_active(obj, True)
        self._shown = wanted
        return objects[0] if objects else None


@contextmanager
def _upright(page: Handle, quarter_turns: int) -> Iterator[None]:
    """Make PDFium's guesses about lines depend on the heading alone, and not on the page around it.

    It sorts each line from left to right as displayed, so the page is turned to the text. It guesses
    whether lines run across or down from how the page is filled, and says "across" for a tiny page.
    """
    turns, (left, top, right, bottom) = pdfium.page_rotation(page), pdfium.floats(pdfium.page_box, 4, page)
    pdfium.set_page_rotation(page, quarter_turns)
    pdfium.set_crop_box(page, ceil(left), ceil(bottom), ceil(left) + 1, ceil(bottom) + 1)
    try:
        yield
    finally:
        pdfium.set_crop_box(page, left, bottom, right, top)
        pdfium.set_page_rotation(page, turns)
