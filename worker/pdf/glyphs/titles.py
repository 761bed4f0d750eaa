"""Each tagged heading's text and rectangle, from an excerpt or from the whole page."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....protocol.codes import Reason
from ....protocol.values import Rect
from ..text.line import merge_runs
from ..text.marked import MarkedRuns, Piece
from ..text.wraps import Wraps
from .reading import Reading, picture_boxes
from .sheet import Sheet
from .spotlight import Spotlight


class Title(NamedTuple):
    text: str
    rect: Rect | None
    doubt: Reason | None
    pictured: bool
    """It draws something other than text."""


def read_titles(sheet: Sheet, headings: Sequence[Sequence[Piece]]) -> Iterator[Title]:
    drawing = sheet.draw()
    all_keys = {piece.key for pieces in headings for piece in pieces}
    pictures = picture_boxes(drawing, all_keys)
    spotlight = Spotlight(drawing, all_keys)
    drawing.reveal_spaces()
    for pieces in headings:
        keys = [piece.key for piece in pieces]
        with Reading.of_drawing(drawing, spotlight.characters(keys)) as reading:
            marked = MarkedRuns(reading.runs, pictures)
            lines = merge_runs(marked.take(pieces), reading.right_to_left)
            rect = reading.rect(marked.taken())
        doubt = next(filter(None, (drawing.doubt(owner) for owner, _ in keys)), None)
        yield Title(Wraps().paragraph(lines), rect, doubt, not pictures.keys().isdisjoint(keys))
