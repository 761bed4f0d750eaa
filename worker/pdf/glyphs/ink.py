"""The one glyph reader: each heading's text and rectangle, from an excerpt or from the whole page."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....protocol.codes import Reason
from ....protocol.values import Rect
from .lettering import Lettering, Piece
from .sheet import Sheet
from .spotlight import Spotlight


class Ink(NamedTuple):
    text: str
    rect: Rect | None
    doubt: Reason | None
    pictured: bool
    """It draws something other than text."""


def read_ink(sheet: Sheet, headings: Sequence[Sequence[Piece]]) -> Iterator[Ink]:
    drawing = sheet.draw()
    spotlight = Spotlight(drawing, {piece.key for pieces in headings for piece in pieces})
    drawing.reveal_spaces()
    for pieces in headings:
        keys = [piece.key for piece in pieces]
        with spotlight.characters(keys) as characters:
            lettering = Lettering(drawing, characters)
            runs = lettering.select(pieces)
            text, rect = lettering.text(runs), lettering.rect(runs)
        doubt = next(filter(None, (drawing.doubt(owner) for owner, _ in keys)), None)
        yield Ink(text, rect, doubt, not drawing.pictured.isdisjoint(keys))
