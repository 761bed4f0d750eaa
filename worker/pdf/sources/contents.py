"""Headings and sections from a printed table of contents."""

from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

from ....protocol.results import Heading, Notice
from ....protocol.values import Rect
from ...reader import Item
from ..contents.body_pages import Body, Steps
from ..contents.detection import Detector
from ..contents.levels import levels_of
from ..context import Context
from ..glyphs.extraction import Extraction
from ..labels import Labels
from ..limitation import Limitation
from ..objects import Ref
from ..pages import Page
from ..text.page_text import PageText
from .listed import ListedHeadings
from .untagged import Located


class _Verified(NamedTuple):
    ordinal: int
    level: int
    title: str
    lines: range
    rect: Rect | None


class Contents(ListedHeadings[_Verified]):
    """The headings come in the order in which they stand in the body."""

    def __init__(
        self, context: Context, by_page: dict[Ref | None, list[_Verified]], notices: list[Notice], body: Body
    ) -> None:
        super().__init__(context, by_page, notices)
        self._texts = body.texts()
        """The pages that the search has read are not read again for their sections."""

    @classmethod
    def search(cls, context: Context, labels: Labels) -> Generator[Item, None, "Contents"]:
        """It reads page content, so nothing of it is kept from one request to the next."""
        pages = yield from _reachable_pages(context)
        detector = Detector(context, body := Body(context, pages), labels)
        try:
            yield from detector.run()
        except Limitation as limitation:
            yield limitation.notice()
        entries = zip(
            (each for page in detector.pages for each in page), levels_of(detector.pages), strict=True
        )
        in_order = sorted(entries, key=lambda each: (each[0].page_index, each[0].lines.stop))
        by_page: dict[Ref | None, list[_Verified]] = {}
        for ordinal, ((title, _, index, lines, rect), level) in enumerate(in_order):
            by_page.setdefault(pages[index].ref, []).append(_Verified(ordinal, level, title, lines, rect))
        message = (
            f"Entries of the printed contents left out for not standing on their pages: {detector.missed}."
        )
        notices = [Notice("contents_entry_not_found", None, message)] * bool(detector.missed)
        return cls(context, by_page, notices, body)

    def __bool__(self) -> bool:
        return bool(self._by_page)

    def document(self) -> Iterator[Item]:
        pages = (self._context.pages.find(ref) for ref in self._by_page if ref)
        return self.pages(page.place for page in pages if page)

    def read(self, page: Page) -> tuple[PageText, list[Located]]:
        text = self._texts.pop(page.place, None)
        return (text, self._locate_on(page)) if text and self._is_measured(page) else super().read(page)

    def _locate_on(self, page: Page) -> list[Located]:
        return list(_located(self._on(page), page)) if self._is_measured(page) else super()._locate_on(page)

    def _is_measured(self, page: Page) -> bool:
        return all(each.rect for each in self._on(page))

    def _locate(
        self, listed: Sequence[_Verified], page: Page, text: PageText, extraction: Extraction
    ) -> Iterator[Located]:
        rects = (extraction.rect(text.lines[each.lines.start : each.lines.stop]) for each in listed)
        return _located([each._replace(rect=rect) for each, rect in zip(listed, rects, strict=True)], page)

    def _unlocated(self, listed: Sequence[_Verified], page: Page) -> list[Located]:
        return []


def _located(listed: Sequence[_Verified], page: Page) -> Iterator[Located]:
    for ordinal, level, title, lines, rect in listed:
        if rect:
            heading = Heading(
                id=f"c{ordinal}",
                level=level,
                title=title,
                source="pdf-contents",
                precision="exact",
                page_index=page.place,
                rect=rect,
                x=rect[0],
                y=rect[3],
            )
            yield Located(heading, lines)


def _reachable_pages(context: Context) -> Steps[list[Page]]:
    pages: list[Page] = []
    try:
        for page in context.guarded(context.pages):
            pages.append(page)
            yield None
    except Limitation as limitation:
        yield context.pages.notice(limitation)
    return pages
