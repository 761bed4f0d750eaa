"""For bookmarks and printed contents: headings that are listed, and then found among a page's lines."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from ....protocol.messages import Share
from ....protocol.results import Heading, Notice
from ...reader import Item
from ..context import Context
from ..glyphs.extraction import Extraction
from ..glyphs.whole_page import read_page
from ..limitation import Limitation, too_many_headings
from ..objects import Ref
from ..pages import Page
from ..text.flow import Flow
from ..text.page_text import Neighbourhood, PageText
from .page_reader import PageReader, ReadPage
from .untagged import Located, write_untagged

_T = TypeVar("_T")


class ListedHeadings(ABC, Generic[_T]):
    """Where nothing is listed, a document's text is one section."""

    def __init__(self, context: Context, by_page: dict[Ref | None, list[_T]], notices: list[Notice]) -> None:
        self._context = context
        self._by_page = by_page
        self.notices = notices

    @abstractmethod
    def document(self) -> Iterator[Item]: ...

    @abstractmethod
    def _locate(
        self, listed: Sequence[_T], page: Page, text: PageText, extraction: Extraction
    ) -> Iterable[Located]: ...

    @abstractmethod
    def _unlocated(self, listed: Sequence[_T], page: Page) -> Iterable[Located]:
        """What is given for a page that cannot be read."""

    def pages(self, places: Iterable[int]) -> Iterator[Item]:
        yield from self.notices
        for place in places:
            yield from (yield from self._headings(place))

    def sections(self, share: Share) -> Iterator[Item]:
        """In the order of the pages, whatever the order of the list."""
        yield from self.notices
        yield from PageReader(self._context, self.read, _Writer(self)).each(share)

    def read(self, page: Page) -> tuple[PageText, list[Located]]:
        with read_page(self._context, page) as (text, extraction):
            listed = self._on(page)
            return text, list(self._locate(listed, page, text, extraction)) if listed else []

    def write_page(self, flow: Flow, read: ReadPage[list[Located]], near: Neighbourhood) -> Iterator[Item]:
        yield from self._limit_notices(read.page)
        located = self._unlocated(self._on(read.page), read.page) if read.found is None else read.found
        yield from write_untagged(read.text, located, near, flow)

    def count_on(self, page: Page) -> int:
        return len(self._by_page.get(page.ref, ()))

    def _headings(self, place: int) -> Generator[Notice | None, None, list[Heading]]:
        page = None
        located: Iterable[Located]
        notices: list[Notice] = []
        try:
            with self._context.reading():
                page = self._context.pages[place]
                notices += self._limit_notices(page)
                located = self._locate_on(page) if self.count_on(page) else []
        except Limitation as limitation:
            located = self._unlocated(self._on(page), page) if page else []
            notices.append(limitation.notice(place))
        yield from (*notices, None)
        return [heading for heading, _ in located]

    def _locate_on(self, page: Page) -> list[Located]:
        return self.read(page)[1]

    def _on(self, page: Page) -> list[_T]:
        return self._by_page.get(page.ref, [])[: self._context.response.headings_per_page]

    def _limit_notices(self, page: Page) -> Iterator[Notice]:
        if self.count_on(page) > (most := self._context.response.headings_per_page):
            yield too_many_headings(most).notice(page.place)


class _Writer:
    def __init__(self, headings: ListedHeadings[Any]) -> None:
        flow = Flow()
        self.write = partial(headings.write_page, flow)
        self.unfinished, self.end = flow.unfinished, flow.end
