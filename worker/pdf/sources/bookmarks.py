"""Headings and sections from the bookmarks. With no bookmarks, a document's text is one section."""

from collections.abc import Generator, Iterable, Iterator
from functools import partial

from ....protocol.results import Heading, Notice
from ...reader import Item
from ..context import Context
from ..glyphs.whole_page import read_page
from ..limitation import Limitation, too_many_headings
from ..objects import Ref
from ..pages import Page
from ..text.flow import Flow
from ..text.page_text import Neighbourhood, PageText
from .bookmark_places import locate, unlocated
from .bookmark_tree import Bookmark, BookmarkTree
from .page_reader import PageReader, ReadPage
from .untagged import Located, write_untagged


class Bookmarks:
    """The outline is walked once, and kept with the document."""

    def __init__(self, context: Context, bookmarks: list[Bookmark], faults: list[Notice]) -> None:
        self._context = context
        self._bookmarks = bookmarks
        self._faults = faults
        self._by_page: dict[Ref | None, list[Bookmark]] = {}
        for bookmark in bookmarks:
            self._by_page.setdefault(bookmark.destination.page, []).append(bookmark)

    @classmethod
    def walk(cls, context: Context) -> Generator[None, None, "Bookmarks"]:
        bookmarks, faults = [], []
        try:
            for found in context.guarded(BookmarkTree(context)):
                if isinstance(found, Bookmark):
                    bookmarks.append(found)
                else:
                    faults.append(found.notice())
                yield None
        except Limitation as limitation:
            faults.append(limitation.notice())
        return cls(context, bookmarks, faults)

    def __bool__(self) -> bool:
        return bool(self._bookmarks or self._faults)

    def pages(self, places: Iterable[int]) -> Iterator[Item]:
        yield from self._faults
        for place in places:
            yield from (yield from self._headings(place))

    def document(self) -> Iterator[Item]:
        places = yield from self._places()
        unreported: dict[int, Iterator[Heading]] = {}
        for bookmark in self._bookmarks:
            if (place := places.get(bookmark.destination.page)) is None:
                continue
            if place not in unreported:
                unreported[place] = iter((yield from self._headings(place)))
            if heading := next(unreported[place], None):
                yield heading

    def sections(self) -> Iterator[Item]:
        """In the order of the pages, whatever the order of the bookmarks."""
        yield from self._places()
        flow = Flow()
        yield from PageReader(self._context, self._read).each(partial(self._write_page, flow))
        yield from flow.end()

    def _write_page(self, flow: Flow, read: ReadPage[list[Located]], near: Neighbourhood) -> Iterator[Item]:
        yield from self._limit_notices(read.page)
        located = self._unlocated(read.page) if read.found is None else read.found
        yield from write_untagged(read.text, located, near, flow)

    def _places(self) -> Generator[Item, None, dict[Ref | None, int]]:
        """The place of each page, as far as the bookmarks need."""
        yield from self._faults
        places: dict[Ref | None, int] = {}
        missing = set(self._by_page) - {None}
        try:
            for page in self._context.guarded(self._context.pages) if missing else ():
                places[page.ref] = page.place
                missing.discard(page.ref)
                yield None
                if not missing:
                    break
        except Limitation as limitation:
            yield self._context.pages.notice(limitation)
        if dead := sum(len(bookmarks) for ref, bookmarks in self._by_page.items() if ref not in places):
            yield Notice(
                "bookmark_without_page", None, f"Bookmarks left out for leading to no page here: {dead}."
            )
        return places

    def _headings(self, place: int) -> Generator[Notice | None, None, list[Heading]]:
        page, located = None, []
        notices: list[Notice] = []
        try:
            with self._context.reading():
                page = self._context.pages[place]
                notices += self._limit_notices(page)
                located = self._read(page)[1] if page.ref in self._by_page else []
        except Limitation as limitation:
            located = self._unlocated(page) if page else []
            notices.append(limitation.notice(place))
        yield from (*notices, None)
        return [heading for heading, _ in located]

    def _on(self, page: Page) -> list[Bookmark]:
        return self._by_page.get(page.ref, [])[: self._context.response.headings_per_page]

    def _limit_notices(self, page: Page) -> Iterator[Notice]:
        if len(self._by_page.get(page.ref, ())) > (most := self._context.response.headings_per_page):
            yield too_many_headings(most).notice(page.place)

    def _unlocated(self, page: Page) -> list[Located]:
        return [unlocated(bookmark, page.place) for bookmark in self._on(page)]

    def _read(self, page: Page) -> tuple[PageText, list[Located]]:
        with read_page(self._context, page) as (text, extraction):
            bookmarks = self._on(page)
            return text, list(locate(bookmarks, text, extraction, page.geometry())) if bookmarks else []
