"""Reading the text of a document's pages in order, each with the pages around it."""

import zlib
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Generic, NamedTuple, Protocol, TypeVar

from ....protocol.messages import Share
from ....protocol.replies import Seam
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


def pages_read_by(share: Share, page_count: int, spare: int = 0) -> range:
    """Its own pages and the one before them, with the neighbours of each."""
    own = share.part_of(page_count)
    reach = PAGES_AROUND + spare
    return range(max(own.start - 1 - reach, 0), min(own.stop + reach, page_count))


class PageWriter(Protocol[_T]):
    """Turns pages into sections, and holds back the text that a later page may go on with."""

    def write(self, read: ReadPage[_T], near: Neighbourhood) -> Iterator[Item]: ...

    def unfinished(self) -> object:
        """All that it holds back, as plain values."""

    def end(self) -> Iterator[Item]: ...


class PageReader(Generic[_T]):
    """Only a few pages are held at a time."""

    def __init__(
        self, context: Context, read: Callable[[Page], tuple[PageText, _T]], writer: PageWriter[_T]
    ) -> None:
        self._context = context
        self._read = read
        self._writer = writer
        self._has_text = self._has_pictures = False

    def each(self, share: Share) -> Iterator[Item]:
        """A share writes a few pages before its own, to take up the text that the one before it leaves."""
        own = share.part_of(self._context.pages.count)
        for step in self._with_neighbours(pages_read_by(share, self._context.pages.count)):
            if not isinstance(step, tuple):
                yield step
            elif (place := step[0].page.place) < own.stop:
                yield from self._seam(place) if share.index and place == own.start else ()
                items = self._write(*step)
                yield from items if place in own else (item for item in items if isinstance(item, Notice))
        if self._has_pictures and not self._has_text:
            yield NO_TEXT
        yield from self._writer.end() if share.index + 1 == share.count else self._seam(own.stop)

    def _seam(self, place: int) -> Iterator[Seam]:
        yield Seam(place, zlib.crc32(ascii(self._writer.unfinished()).encode()))

    def _with_neighbours(
        self, places: range
    ) -> Iterator[tuple[ReadPage[_T], list[PageText]] | Notice | None]:
        held: deque[ReadPage[_T]] = deque(maxlen=2 * PAGES_AROUND + 1)
        try:
            for page in self._context.guarded(self._context.pages.within(places)):
                held.append((yield from self._load(page)))
                if len(held) > PAGES_AROUND:
                    yield _among(held[-1 - PAGES_AROUND], held)
        except Limitation as limitation:
            yield self._context.pages.notice(limitation)
        for read in list(held)[-PAGES_AROUND:]:
            yield _among(read, held)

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

    def _write(self, read: ReadPage[_T], around: list[PageText]) -> Iterator[Item]:
        text = read.text
        near = Neighbourhood(text, around)
        if (
            text.annotations
            or text.has_actual_text
            or any(near.is_body(run) and run.text.strip() for run in text.runs)
        ):
            self._has_text = True
        elif text.has_picture:
            self._has_pictures = True
            yield page_without_text(text.index)
        yield from self._writer.write(read, near)
        yield None


def _among(read: ReadPage[_T], held: Iterable[ReadPage[_T]]) -> tuple[ReadPage[_T], list[PageText]]:
    return read, [each.text for each in held if abs(each.text.index - read.text.index) <= PAGES_AROUND]
