"""Headings and sections from the bookmarks. With no bookmarks, a document's text is one section."""

from collections.abc import Generator, Iterable, Iterator
from typing import NamedTuple

from ....protocol.codes import Reason
from ....protocol.results import Heading, Notice
from ....protocol.values import Rect
from ...reader import Item, Text
from ..content.survey import Content
from ..context import Context
from ..glyphs.characters import Characters
from ..glyphs.lines import Lines, as_lines
from ..glyphs.sheet import Sheet
from ..limitation import Limitation, too_many_headings
from ..objects import Ref
from .bookmarks import Bookmark, Outline


class _Located(NamedTuple):
    heading: Heading
    start: int = 0
    """Where in the page's text the section before it ends."""
    end: int = 0
    """Where its own text starts."""


class _Read(NamedTuple):
    located: list[_Located]
    text: str = ""
    notices: tuple[Notice, ...] = ()


class Bookmarked:
    """The outline is walked once, and kept with the document."""

    def __init__(self, context: Context, bookmarks: list[Bookmark], faults: list[Notice]) -> None:
        self._context = context
        self._bookmarks = bookmarks
        self._faults = faults
        self._by_page: dict[Ref | None, list[Bookmark]] = {}
        for bookmark in bookmarks:
            self._by_page.setdefault(bookmark.destination.page, []).append(bookmark)

    @classmethod
    def walk(cls, context: Context) -> Generator[None, None, "Bookmarked"]:
        bookmarks, faults = [], []
        try:
            for found in context.guarded(Outline(context)):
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
            read = self._read(place, with_text=False)
            yield from (*read.notices, None)
            yield from (located.heading for located in read.located)

    def document(self) -> Iterator[Item]:
        places = yield from self._places()
        unreported: dict[int, Iterator[_Located]] = {}
        for bookmark in self._bookmarks:
            if (place := places.get(bookmark.destination.page)) is None:
                continue
            if place not in unreported:
                read = self._read(place, with_text=False)
                unreported[place] = iter(read.located)
                yield from (*read.notices, None)
            if located := next(unreported[place], None):
                yield located.heading

    def sections(self) -> Iterator[Item]:
        """In the order of the pages, whatever the order of the bookmarks."""
        places = yield from self._places(all_pages=True)
        for place in places.values():
            located, text, notices = self._read(place, with_text=True)
            yield from (*notices, None)
            done = 0
            for heading, start, end in sorted(located, key=lambda each: each.start):
                yield from _text(text[done:start], place)
                yield heading
                done = max(done, end)
            yield from _text(text[done:], place)

    def _places(self, all_pages: bool = False) -> Generator[Item, None, dict[Ref | None, int]]:
        """The place of each page, as far as the bookmarks need."""
        yield from self._faults
        places: dict[Ref | None, int] = {}
        missing = set(self._by_page) - {None}
        try:
            for page in self._context.guarded(self._context.pages) if missing or all_pages else ():
                places[page.ref] = page.place
                missing.discard(page.ref)
                yield None
                if not (missing or all_pages):
                    break
        except Limitation as limitation:
            yield self._context.pages.notice(limitation)
        if dead := sum(len(bookmarks) for ref, bookmarks in self._by_page.items() if ref not in places):
            yield Notice(
                "bookmark_without_page", None, f"Bookmarks left out for leading to no page here: {dead}."
            )
        return places

    def _read(self, place: int, with_text: bool) -> _Read:
        bookmarks: list[Bookmark] = []
        notices: tuple[Notice, ...] = ()
        try:
            with self._context.reading():
                page = self._context.pages[place]
                bookmarks = self._by_page.get(page.ref, [])
                if len(bookmarks) > (most := self._context.response.headings_per_page):
                    bookmarks, notices = bookmarks[:most], (too_many_headings(most).notice(place),)
                if not (bookmarks or with_text):
                    return _Read([])
                content = Content(self._context, page)
                with Characters(
                    Sheet(content, content.survey()).whole_page(), self._context.limits
                ) as characters:
                    lines = Lines(characters, page.geometry())
                    return _Read(list(_locate(bookmarks, lines, place, with_text)), lines.text, notices)
        except Limitation as limitation:
            self._context.diagnostics.check()
            unlocated = [_Located(_heading(bookmark, place, None, "page_not_read")) for bookmark in bookmarks]
            return _Read(unlocated, notices=(*notices, limitation.notice(place)))


def _locate(bookmarks: list[Bookmark], lines: Lines, place: int, with_text: bool) -> Iterator[_Located]:
    end = 0
    for bookmark in bookmarks:
        _, x, y = bookmark.destination
        matches = lines.find(bookmark.title)
        match = (matches[0] if len(matches) == 1 else None) if y is None else lines.standing_at(matches, x, y)
        if match:
            start, end = match.start, match.end
            yield _Located(_heading(bookmark, place, match.rect, None), start, end)
            continue
        # With no point, a section starts with the page, or after the bookmark before it.
        end = lines.index_below(x, y) if with_text and y is not None else end
        reason: Reason = "title_ambiguous" if matches and y is None else "title_not_found"
        yield _Located(_heading(bookmark, place, None, reason), end, end)


def _heading(bookmark: Bookmark, place: int, rect: Rect | None, reason: Reason | None) -> Heading:
    x, y = (rect[0], rect[3]) if rect else bookmark.destination[1:]
    return Heading(
        id=f"b{bookmark.ordinal}",
        level=bookmark.level,
        title=bookmark.title,
        source="pdf-bookmark",
        precision="exact" if rect else "page" if y is None else "point",
        reason=reason,
        page_index=place,
        rect=rect,
        x=x,
        y=y,
    )


def _text(stretch: str, place: int) -> Iterator[Text]:
    return (Text(line, place) for line in as_lines(stretch).split("\n") if line)
