"""Each tagged heading's text and rectangle, from an excerpt or from the whole page."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....protocol.codes import Reason
from ....protocol.values import Rect
from ..text.line import merge_runs
from ..text.marked import Listed, MarkedRuns
from ..text.wraps import Wraps
from .extraction import Extraction, picture_boxes
from .heading_filter import HeadingFilter
from .loader import PageLoader


class Title(NamedTuple):
    text: str
    rect: Rect | None
    doubt: Reason | None
    pictured: bool
    """It draws something other than text."""


def read_titles(loader: PageLoader, headings: Sequence[Sequence[Listed]]) -> Iterator[Title]:
    objects = loader.load_objects()
    all_keys = {piece.key for pieces in headings for piece in pieces}
    pictures = picture_boxes(objects, all_keys)
    shown = HeadingFilter(objects, all_keys)
    objects.reveal_spaces()
    for pieces in headings:
        keys = [piece.key for piece in pieces]
        with Extraction.of_objects(objects, shown.characters(keys)) as extraction:
            marked = MarkedRuns(extraction.runs, pictures)
            lines = merge_runs(marked.take(pieces), extraction.right_to_left)
            rect = extraction.rect(marked.taken())
        doubt = next(filter(None, (objects.doubt(owner) for owner, _ in keys)), None)
        yield Title(Wraps().paragraph(lines), rect, doubt, not pictures.keys().isdisjoint(keys))
