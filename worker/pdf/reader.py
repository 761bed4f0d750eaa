"""An open PDF, and the choice between its tags and its bookmarks."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from msgspec.structs import replace

from ...protocol.geometry import PageGeometry, Rotation
from ...protocol.limits import Limits
from ...protocol.messages import Half
from ...protocol.picture import Picture
from ...protocol.results import About, Heading, Notice, Source
from ..input import Input
from ..reader import Item
from .context import Context
from .labels import Labels
from .limitation import Limitation
from .metadata import read_title
from .pages import Page
from .render import render
from .sources.bookmarked import Bookmarked
from .sources.tagged import Tagged
from .sources.tagged_sections import TaggedSections
from .tags.halves import Share, everything, half
from .tags.structure import Structure

_UNTAGGED = Notice("untagged", None, "The PDF has no tags, so only bookmarks can declare its headings.")
_NO_HEADINGS = Notice("no_tagged_headings", None, "The PDF is tagged, but its tags hold no heading.")


class PdfReader:
    def __init__(
        self, input: Input, password: str | None, repair: bool, limits: Limits, *, excerpts: bool = True
    ) -> None:
        """Without `excerpts`, PDFium reads whole pages. The tests hold the two ways equal."""
        self._excerpts = excerpts
        self._context = Context(input, password, repair, limits)
        self._bookmarked: Bookmarked | None = None
        self.about = About(
            format="pdf", title=read_title(self._context), page_count=self._context.pages.count
        )

    def headings(self, source: Source, pages: Sequence[int] | None) -> Iterator[Item]:
        return self._finished(self._headings(source, pages))

    def sections(self, source: Source) -> Iterator[Item]:
        return self._finished(self._sections(source))

    def half(self, which: Half) -> Iterator[Item]:
        return self._finished(self._half(which))

    def geometry(self, page_index: int) -> PageGeometry:
        with self._page(page_index) as page:
            return page.geometry()

    def render(self, page_index: int, scale: float, rotation: Rotation) -> Picture:
        with self._page(page_index) as page:
            return render(self._context, page, scale, rotation)

    def close(self) -> None:
        self._context.close()

    def _headings(self, source: Source, pages: Sequence[int] | None) -> Iterator[Item]:
        tagged = None if source == "bookmarks" else (yield from self._tags())
        if tagged:
            yield from _tagged_document(tagged) if pages is None else tagged.pages(pages)
            if tagged.reported or pages is not None:
                return
        if source != "tags":
            bookmarked = yield from self._bookmarks()
            yield from bookmarked.document() if pages is None else bookmarked.pages(pages)

    def _half(self, which: Half) -> Iterator[Item]:
        if tagged := (yield from self._tags()):
            with self._context.reading():
                share = half(tagged.structure, which)
            yield from _tagged_document(tagged, share)
            self._context.check_share(share.sharers)

    def _sections(self, source: Source) -> Iterator[Item]:
        tagged = None if source == "bookmarks" else (yield from self._tags())
        if tagged:
            yield from (None if isinstance(item, Heading) else item for item in _tagged_document(tagged))
        bookmarked = Bookmarked(self._context, [], [])
        if source != "tags" and not (tagged and tagged.reported):
            bookmarked = yield from self._bookmarks()
        yield from TaggedSections(tagged).read() if tagged and not bookmarked else bookmarked.sections()

    def _tags(self) -> Generator[Item, None, Tagged | None]:
        """None where there are no tags, or none that can be used. A notice says which."""
        try:
            with self._context.reading():
                structure = self._structure
            if structure:
                yield from structure.prepare()
                return Tagged(structure, self._excerpts)
            if not self._context.diagnostics.lost_objects:
                yield _UNTAGGED
        except Limitation as limitation:
            yield limitation.notice()
        return None

    def _bookmarks(self) -> Generator[Item, None, Bookmarked]:
        if self._bookmarked is None:
            self._bookmarked = yield from Bookmarked.walk(self._context)
        return self._bookmarked

    @cached_property
    def _structure(self) -> Structure | None:
        root = self._context.catalog.get("/StructTreeRoot")
        return None if root is None else Structure(self._context, root)

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self._context)

    def _finished(self, items: Iterable[Item]) -> Iterator[Item]:
        """Label each heading's page, and give each notice once."""
        given: set[Notice] = set()
        for item in self._with_notices(items):
            if isinstance(item, Heading) and item.page_index is not None:
                item = replace(item, page_label=self._labels.of(item.page_index))
            elif isinstance(item, Notice):
                if item in given:
                    continue
                given.add(item)
            yield item

    def _with_notices(self, items: Iterable[Item]) -> Iterator[Item]:
        try:
            yield from self._labels.notices
            yield from items
            self._context.diagnostics.check()
        except Limitation as limitation:
            yield limitation.notice()
        yield from self._context.notices()

    @contextmanager
    def _page(self, page_index: int) -> Iterator[Page]:
        try:
            with self._context.reading():
                yield self._context.pages[page_index]
        except Limitation as limitation:
            raise limitation.error() from None


def _tagged_document(tagged: Tagged, share: Share | None = None) -> Iterator[Item]:
    verified = True
    for item in tagged.document(share or everything(tagged.structure)):
        verified &= not isinstance(item, Notice)
        yield item
    if verified and not (tagged.reported or tagged.structure.context.diagnostics.lost_objects):
        yield _NO_HEADINGS
