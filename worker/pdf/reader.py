"""An open PDF, and the requests that it answers."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import isqrt
from typing import Any

from msgspec.structs import replace

from ...protocol.geometry import PageGeometry
from ...protocol.limits import Limits
from ...protocol.messages import WHOLE, Share
from ...protocol.replies import MOST_SHARES, Memo
from ...protocol.requests import (
    ListLinks,
    ListPages,
    Measure,
    Query,
    ReadHeadings,
    ReadRequest,
    ReadSections,
    ReadText,
    Render,
    Search,
    StructureRequest,
)
from ...protocol.results import About, Heading, Notice, Source
from ..input import Input
from ..reader import Item
from .context import Context
from .limitation import Limitation
from .links import read_links
from .metadata import read_title
from .pages import Page
from .sources.choice import Choosing, Chosen, choose, read_pages
from .sources.coverage import Coverage
from .sources.declarations import Declarations
from .sources.stand_ins import StandIns
from .tags.shares import span_of
from .viewing.render import Renderer
from .viewing.search import Searcher
from .viewing.words import read_words

# Small enough to keep every worker busy to the end, and large enough to make finding its edges negligible.
_PAGES_PER_SHARE = 48
# A shorter document is read sooner than another worker has opened it.
_FEWEST_SHARES = 3
# From a share, this has the document read in one piece, and no caller sees it.
_TAGS_IN_DOUBT = Notice("partly_tagged", None, "The tags may have fewer headings than the bookmarks.")


class PdfReader:
    def __init__(
        self, input: Input, password: str | None, repair: bool, limits: Limits, *, excerpts: bool = True
    ) -> None:
        """Without `excerpts`, PDFium reads whole pages. The tests hold the two ways equal."""
        self._context = Context(input, password, repair, limits)
        self._declarations = Declarations(self._context, excerpts)
        self._renderer = Renderer(self._context)
        self._chosen_for_shares: dict[Source, tuple[list[Item], Chosen]] = {}
        self.about = About(
            format="pdf", title=read_title(self._context), page_count=self._context.pages.count
        )

    @property
    def context(self) -> Context:
        return self._context

    def headings(self, source: Source, pages: Iterable[int] | None) -> Iterator[Item]:
        places = None if pages is None else self._context.pages.until_broken(pages)
        return self._finished(self._headings(source, places))

    def sections(self, source: Source) -> Iterator[Item]:
        return self._finished(self._sections(source))

    def count_shares(self, request: ReadRequest[Any]) -> int:
        """The count follows from the file alone, so that one worker reads the same shares as many do."""
        pages = self._context.pages.count
        if self._context.diagnostics.recovered:
            return 1
        if isinstance(request, ReadSections):
            return min(2 * isqrt(pages // _PAGES_PER_SHARE), MOST_SHARES) or 1
        count = min(pages // _PAGES_PER_SHARE, MOST_SHARES)
        if isinstance(request, ReadHeadings) and count >= _FEWEST_SHARES:
            return count if self._may_take_tags(request.source) else 1
        return max(count, 1) if isinstance(request, Search) else 1

    def share(self, request: StructureRequest[Any], share: Share) -> Iterator[Item]:
        read = self._sections_share if isinstance(request, ReadSections) else self._headings_share
        return self._finished(self._within_part_of_quotas(read(request.source, share), share))

    def search(self, request: Search, share: Share, memos: Iterable[Memo]) -> Iterator[Item]:
        items = Searcher(self._context, request, memos).search(share)
        return self._finished(self._within_part_of_quotas(items, share) if share.count > 1 else items)

    def read(self, request: ReadRequest[Any]) -> Iterator[Item]:
        match request:
            case ReadText():
                return self._finished(read_words(self._context, request.page_index))
            case ListLinks():
                with self._page(request.page_index) as page:
                    return iter(list(read_links(self._context, page)))
            case ListPages():
                return map(self._geometry, range(self._context.pages.count))
        raise NotImplementedError

    def answer(self, query: Query[Any]) -> object:
        assert isinstance(query, Measure | Render)
        geometry = self._geometry(query.page_index)
        if isinstance(query, Measure):
            return geometry
        with self._page(query.page_index) as page:
            return self._renderer.render(page, geometry, query)

    def close(self) -> None:
        self._context.close()

    def _headings(self, source: Source, pages: Iterable[int] | None) -> Iterator[Item]:
        if pages is None:
            yield from (yield from choose(self._declarations, source)).headings
        else:
            yield from read_pages(self._declarations, source, pages)

    def _may_take_tags(self, source: Source) -> bool:
        return source in ("auto", "tags") and self._declarations.has_divisible_tags()

    def _headings_share(self, source: Source, share: Share) -> Iterator[Item]:
        """The first share weighs the tags against the bookmarks, while other workers already read on."""
        if tagged := (yield from self._declarations.tags()):
            if source == "auto" and share.index == 0 and not Coverage(self._context).is_plain(tagged):
                yield _TAGS_IN_DOUBT
                return
            with self._context.reading():
                span = span_of(tagged.structure, share.part_of(self._context.pages.count), share.count)
            yield from StandIns(self._declarations, tagged).among(tagged.document(span), span.pages)

    def _sections(self, source: Source) -> Iterator[Item]:
        yield from (yield from choose(self._declarations, source)).sections(WHOLE)

    def _sections_share(self, source: Source, share: Share) -> Iterator[Item]:
        """A worker chooses the source once for all the shares that it reads."""
        if source not in self._chosen_for_shares:
            notices: list[Item] = []
            chosen = yield from _noting(choose(self._declarations, source), notices)
            self._chosen_for_shares[source] = notices, chosen
        notices, chosen = self._chosen_for_shares[source]
        yield from notices
        yield from chosen.sections(share)

    def _within_part_of_quotas(self, items: Iterable[Item], share: Share) -> Iterator[Item]:
        for item in items:
            if item:
                self._context.check_share(share.count)
            yield item
        self._context.check_share(share.count)

    def _finished(self, items: Iterable[Item]) -> Iterator[Item]:
        """Label each heading's page, and give each notice once."""
        given: set[Notice] = set()
        for item in self._with_notices(items):
            if isinstance(item, Heading) and item.page_index is not None:
                item = replace(item, page_label=self._declarations.labels.of(item.page_index))
            elif isinstance(item, Notice):
                if item in given:
                    continue
                given.add(item)
            yield item

    def _with_notices(self, items: Iterable[Item]) -> Iterator[Item]:
        try:
            yield from self._declarations.labels.notices
            yield from items
            self._context.diagnostics.check()
        except Limitation as limitation:
            yield limitation.notice()
        yield from self._context.notices()

    def _geometry(self, page_index: int) -> PageGeometry:
        with self._page(page_index) as page:
            return replace(page.geometry(), page_label=self._declarations.labels.of(page_index))

    @contextmanager
    def _page(self, page_index: int) -> Iterator[Page]:
        try:
            with self._context.reading():
                yield self._context.pages[page_index]
        except Limitation as limitation:
            raise limitation.error() from None


def _noting(choosing: Choosing, notices: list[Item]) -> Choosing:
    """Only signs of life are passed on."""
    while True:
        try:
            notices += filter(None, [next(choosing)])
        except StopIteration as stop:
            chosen: Chosen = stop.value
            return chosen
        yield None
