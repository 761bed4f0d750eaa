"""All of a page's lines, with running headers and annotations, as the text layer and the search see them."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..annotations import read_annotations
from ..context import Context
from ..glyphs.extraction import Extraction
from ..glyphs.whole_page import read_page
from ..text.line import Line
from ..text.page_text import PageText
from ..text.wraps import Wraps
from .line_boxes import LineBoxes, shown_text


class Layer:
    def __init__(self, page: PageText, extraction: Extraction) -> None:
        self._page = page
        self._extraction = extraction
        # Ruby comes last, or it would part the phrases that it stands over.
        lines = sorted(_with_annotations(page), key=lambda line: line.is_ruby)
        shown = [(line, shown_text(line)) for line in lines]
        self.lines = [line for line, text in shown if text]
        self.texts = [text for _, text in shown if text]
        self.is_only_a_picture = page.has_picture and all(line.artifact for line in self.lines)

    def wraps(self) -> Wraps:
        """No other page is asked what a wrap stands for, so that a page costs only its own reading."""
        return Wraps([self._page.plain])

    def boxes(self, line: Line) -> LineBoxes:
        return LineBoxes(line, self._extraction, self._page.orientation.right_to_left)


def _with_annotations(page: PageText) -> Iterator[Line]:
    annotations = page.annotations_among(page.lines)
    for at, line in enumerate(page.lines):
        yield from (*annotations.get(at, ()), line)
    yield from annotations.get(len(page.lines), ())


@contextmanager
def read_layer(context: Context, page_index: int) -> Iterator[Layer]:
    """The block must not pause: another request would take PDFium's page away."""
    with context.reading():
        page = context.pages[page_index]
        with read_page(context, page) as (text, extraction):
            text.add_annotations(read_annotations(context, page))
            yield Layer(text, extraction)
