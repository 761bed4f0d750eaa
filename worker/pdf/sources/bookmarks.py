"""Headings and sections from the bookmarks."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from ....protocol.messages import WHOLE, Share
from ....protocol.results import Heading, Notice
from ...reader import Item
from ..context import Context
from ..glyphs.extraction import Extraction
from ..limitation import Limitation
from ..objects import Ref
from ..pages import Page
from ..text.page_text import PageText
from .bookmark_places import locate, unlocated
from .bookmark_rules import with_groups, without_page_counters
from .bookmark_tree import Bookmark, read_bookmarks
from .listed import ListedHeadings
from .untagged import Located


class Bookmarks(ListedHeadings[Bookmark]):
    """The outline is walked once, and kept with the document."""

    def __init__(self, context: Context, bookmarks: list[Bookmark], faults: list[Notice]) -> None:
        super().__init__(context, {}, faults)
        self._bookmarks = bookmarks
        for bookmark in bookmarks:
            self._by_page.setdefault(bookmark.destination.page, []).append(bookmark)

    @classmethod
    def walk(cls, context: Context) -> Generator[None, None, "Bookmarks"]:
        found, faults = [], []
        try:
            for each in context.guarded(read_bookmarks(context)):
                if isinstance(each, Bookmark):
                    found.append(each)
                else:
                    faults.append(each.notice())
                yield None
        except Limitation as limitation:
            faults.append(limitation.notice())
        bookmarks = []
        grouped = list(with_groups(found, partial(_is_page, context)))
        for bookmark in without_page_counters(grouped, context.pages.count):
            bookmarks.append(bookmark)
            yield None
        return cls(context, bookmarks, faults)

    def document(self, share: Share = WHOLE) -> Iterator[Item]:
        """In the outline's order. A share has its part of the outline."""
        yield from self.notices
        places = yield from self._places()
        own = share.part_of(len(self._bookmarks))
        earlier = Counter(bookmark.destination.page for bookmark in self._bookmarks[: own.start])
        unreported: dict[int, Iterator[Heading]] = {}
        for bookmark in self._bookmarks[own.start : own.stop]:
            if (place := places.get(page := bookmark.destination.page)) is None:
                continue
            if place not in unreported:
                unreported[place] = islice((yield from self._headings(place)), earlier[page], None)
            if heading := next(unreported[place], None):
                yield heading

    def sections(self, share: Share) -> Iterator[Item]:
        yield from self._places()
        yield from super().sections(share)

    def _places(self) -> Generator[Item, None, dict[Ref | None, int]]:
        """The place of each page, as far as the bookmarks need."""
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

    def _locate(
        self, listed: Sequence[Bookmark], page: Page, text: PageText, extraction: Extraction
    ) -> list[Located]:
        return locate(listed, text, extraction, page.geometry())

    def _unlocated(self, listed: Sequence[Bookmark], page: Page) -> list[Located]:
        return [unlocated(bookmark, page.place) for bookmark in listed]


def _is_page(context: Context, ref: Ref | None) -> bool:
    """A page behind a break in the page tree may be one."""
    with suppress(Limitation), context.reading():
        return ref is not None and context.pages.find(ref) is not None
    return True
