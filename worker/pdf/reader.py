"""An open PDF, and the requests that it answers."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace

from ...protocol.geometry import PageGeometry
from ...protocol.limits import Limits
from ...protocol.messages import WHOLE, Share
from ...protocol.replies import Memo
from ...protocol.requests import (
    ListLinks,
    ListPages,
    Measure,
    Query,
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
from .sharing import Sharing
from .sources.choice import choose, read_pages
from .sources.declarations import Declarations
from .viewing.render import Renderer
from .viewing.search import Searcher
from .viewing.words import read_words


class PdfReader:
    def __init__(
        self, input: Input, password: str | None, repair: bool, limits: Limits, *, excerpts: bool = True
    ) -> None:
        """Without `excerpts`, PDFium reads whole pages. The tests hold the two ways equal."""
        self._context = Context(input, password, repair, limits)
        self._declarations = Declarations(self._context, excerpts)
        self._renderer = Renderer(self._context)
        self._sharing = Sharing(self._declarations)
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
        return self._sharing.count(request)

    def share(self, request: StructureRequest[Any], share: Share) -> Iterator[Item]:
        read = self._sharing.sections if isinstance(request, ReadSections) else self._sharing.headings
        return self._finished(self._sharing.within_quotas(read(request.source, share), share))

    def search(self, request: Search, share: Share, memos: Iterable[Memo]) -> Iterator[Item]:
        items = Searcher(self._context, request, memos).search(share)
        return self._finished(self._sharing.within_quotas(items, share) if share.count > 1 else items)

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

    def _sections(self, source: Source) -> Iterator[Item]:
        yield from (yield from choose(self._declarations, source)).sections(WHOLE)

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
