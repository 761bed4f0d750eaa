"""Reading the text of a document's pages in order, each with the pages around it."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from typing import Generic, NamedTuple, TypeVar

from ....protocol.results import Notice
from ...reader import Item
from ..annotations import read_annotations
from ..context import Context
from ..limitation import Limitation
from ..pages import Page
from ..text.page_text import PAGES_AROUND, Neighbourhood, PageText

_T = TypeVar("_T")

NO_TEXT = Notice("no_text", None, "The PDF has pictures of its pages and no text. Send it to OCR.")


def page_without_text(page_index: int) -> Notice:
    return Notice("page_without_text", page_index, "The page has a picture and no text. It may need OCR.")


class ReadPage(NamedTuple, Generic[_T]):
    page: Page
    text: PageText
    """Empty where the page could not be read."""
    found: _T | None
    """What else the source took from the page."""


class PageReader(Generic[_T]):
    """Only a few pages are held at a time."""

    def __init__(self, context: Context, read: Callable[[Page], tuple[PageText, _T]]) -> None:
        self._context = context
        self._read = read
        self._has_text = self._has_pictures = False

    def each(self, write: Callable[[ReadPage[_T], Neighbourhood], Iterator[Item]]) -> Iterator[Item]:
        held: deque[ReadPage[_T]] = deque(maxlen=2 * PAGES_AROUND + 1)
        try:
            for page in self._context.guarded(self._context.pages):
                held.append((yield from self._load(page)))
                if len(held) > PAGES_AROUND:
                    yield from self._write(held[-1 - PAGES_AROUND], held, write)
        except Limitation as limitation:
            yield self._context.pages.notice(limitation)
        for read in list(held)[-PAGES_AROUND:]:
            yield from self._write(read, held, write)
        if self._has_pictures and not self._has_text:
            yield NO_TEXT

    def _load(self, page: Page) -> Generator[Notice | None, None, ReadPage[_T]]:
        read: ReadPage[_T] = ReadPage(page, PageText.empty(page.place), None)
        try:
            with self._context.reading():
                read = ReadPage(page, *self._read(page))
                read.text.add_annotations(read_annotations(self._context, page))
        except Limitation as limitation:
            yield limitation.notice(page.place)
        yield None
        return read

    def _write(
        self,
        read: ReadPage[_T],
        held: deque[ReadPage[_T]],
        write: Callable[[ReadPage[_T], Neighbourhood], Iterator[Item]],
    ) -> Iterator[Item]:
        text = read.text
        near = Neighbourhood(
            text, [each.text for each in held if abs(each.text.index - text.index) <= PAGES_AROUND]
        )
        if (
            text.annotations
            or text.has_actual_text
            or any(near.is_body(run) and run.text.strip() for run in text.runs)
        ):
            self._has_text = True
        elif text.has_picture:
            self._has_pictures = True
            yield page_without_text(text.index)
        yield from write(read, near)
        yield None
