"""Headings and sections from the bookmarks. With no bookmarks, a document's text is one section."""

from collections.abc import Generator, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from ....protocol.codes import Reason
from ....protocol.geometry import PageGeometry, Point
from ....protocol.results import Heading, Notice
from ....protocol.values import Rect
from ...reader import Item
from ..context import Context
from ..glyphs.reading import Reading
from ..glyphs.whole_page import read_page
from ..limitation import Limitation, too_many_headings
from ..objects import Ref
from ..pages import Page
from ..text.flow import Flow, paragraphs_of
from ..text.line import Line
from ..text.matching import TitleFinder
from ..text.page import Neighbourhood, PageText
from .bookmarks import Bookmark, Outline
from .pages import PageReader, ReadPage

# Producers aim at the top of the paragraph, which includes the space before it. In points.
_MOST_SPACE_ABOVE = 48


class _Located(NamedTuple):
    heading: Heading
    lines: range = range(0)
    """The page's lines that are its title. If there are none, the range starts where its text does."""


class _Match(NamedTuple):
    lines: range
    rect: Rect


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

    def _write_page(self, flow: Flow, read: ReadPage[list[_Located]], near: Neighbourhood) -> Iterator[Item]:
        page = read.text
        yield from self._limit_notices(read.page)
        located = self._unlocated(read.page) if read.found is None else read.found
        titles = {at for _, lines in located for at in lines}
        starts: dict[int, list[Heading]] = {}
        for heading, lines in sorted(located, key=lambda each: (each.lines.start, len(each.lines))):
            starts.setdefault(lines.start, []).append(heading)
        places = {id(line): at for at, line in enumerate(page.lines)}
        body: list[Line] = []
        for line in (*page.with_annotations(page.lines), None):
            at = len(page.lines) if line is None else places.get(id(line), -1)
            if at in starts or line is None:
                for fragment in paragraphs_of(body, page.index, near.wraps):
                    yield from flow.add(fragment)
                body = []
            if at in starts:
                yield from flow.end()
                yield from starts[at]
            if line and at not in titles and near.is_body(line):
                body.append(line)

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
            self._context.diagnostics.check()
            located = self._unlocated(page) if page else []
            notices.append(limitation.notice(place))
        yield from (*notices, None)
        return [heading for heading, _ in located]

    def _on(self, page: Page) -> list[Bookmark]:
        return self._by_page.get(page.ref, [])[: self._context.response.headings_per_page]

    def _limit_notices(self, page: Page) -> Iterator[Notice]:
        if len(self._by_page.get(page.ref, ())) > (most := self._context.response.headings_per_page):
            yield too_many_headings(most).notice(page.place)

    def _unlocated(self, page: Page) -> list[_Located]:
        return [
            _Located(_heading(bookmark, page.place, None, "page_not_read")) for bookmark in self._on(page)
        ]

    def _read(self, page: Page) -> tuple[PageText, list[_Located]]:
        with read_page(self._context, page) as (text, reading):
            bookmarks = self._on(page)
            return text, list(_locate(bookmarks, text, reading, page.geometry())) if bookmarks else []


def _locate(
    bookmarks: list[Bookmark], page: PageText, reading: Reading, geometry: PageGeometry
) -> Iterator[_Located]:
    finder, end = TitleFinder(page.lines), 0
    for bookmark in bookmarks:
        _, x, y = bookmark.destination
        matches = [
            _Match(lines, rect)
            for lines in finder.find(bookmark.title)
            if (rect := reading.rect(page.lines[lines.start : lines.stop]))
        ]
        match = (
            (matches[0] if len(matches) == 1 else None)
            if y is None
            else _standing_at(matches, x, y, geometry)
        )
        if match:
            end = match.lines.stop
            yield _Located(_heading(bookmark, page.index, match.rect, None), match.lines)
            continue
        # With no point, a section starts with the page, or after the bookmark before it.
        end = end if y is None else _first_below(page.lines, x, y, geometry)
        reason: Reason = "title_ambiguous" if matches and y is None else "title_not_found"
        yield _Located(_heading(bookmark, page.index, None, reason), range(end, end))


def _standing_at(matches: list[_Match], x: float | None, y: float, geometry: PageGeometry) -> _Match | None:
    """The nearest match that begins at a point or just below it."""
    near: list[tuple[float, int]] = []
    for at, match in enumerate(matches):
        (left, top, right, bottom), (across, down) = _as_displayed(match.rect, x, y, geometry)
        if top - _MOST_SPACE_ABOVE <= down <= bottom + (bottom - top) / 2 and across <= right:
            near.append((abs(top - down) + abs(left - across) / 100, at))
    return matches[min(near)[1]] if near else None


def _first_below(lines: list[Line], x: float | None, y: float, geometry: PageGeometry) -> int:
    """Where the text at a point begins: the highest line that is not above it or to its left."""
    below: list[tuple[int, int]] = []
    for at, line in enumerate(lines):
        (_, top, right, bottom), (across, down) = _as_displayed(line.rect, x, y, geometry)
        if down <= bottom - line.size / 8 and across <= right:
            below.append((round(top / 8), at))
    return min(below)[1] if below else len(lines)


def _as_displayed(rect: Rect, x: float | None, y: float, geometry: PageGeometry) -> tuple[Rect, Point]:
    """A rectangle and a destination, in points from the top left. With no `x`, both have one left side."""
    scale = 1 / geometry.user_unit
    return geometry.rect_to_pixels(rect, scale), geometry.to_pixels(rect[0] if x is None else x, y, scale)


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
