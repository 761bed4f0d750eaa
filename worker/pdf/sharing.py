"""Dividing a long reading into shares, which any workers may read at once."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from math import isqrt
from typing import Any

from ...protocol.messages import Share
from ...protocol.replies import MOST_SHARES
from ...protocol.requests import ReadHeadings, ReadRequest, ReadSections, Search
from ...protocol.results import Notice, Source
from ..reader import Item
from .limitation import Limitation
from .objects import dictionary
from .sources.choice import Choosing, Chosen, choose
from .sources.coverage import Coverage
from .sources.declarations import Declarations
from .sources.stand_ins import StandIns
from .tags.shares import span_of

# Small enough to keep every worker busy to the end, and large enough to make finding its edges negligible.
_PAGES_PER_SHARE = 48
# The tagged headings of a shorter document are read sooner than another worker has opened it.
_FEWEST_SHARES_OF_TAGS = 3
# From a share, this has the document read in one piece, and no caller sees it.
_SOURCE_IN_DOUBT = Notice("partly_tagged", None, "Another source may have to give the headings.")


class Sharing:
    def __init__(self, declarations: Declarations) -> None:
        self._declarations = declarations
        self._context = declarations.context
        self._chosen: dict[Source, tuple[list[Item], Chosen]] = {}

    def count(self, request: ReadRequest[Any]) -> int:
        """The count follows from the file alone, so that one worker reads the same shares as many do."""
        most = self._context.pages.count // _PAGES_PER_SHARE
        if not most or self._context.diagnostics.recovered:
            return 1
        match request:
            case Search():
                count = most
            case ReadSections():
                # Each cut has seven pages read twice. An even count ends two workers at the same time.
                count = 2 * isqrt(most)
            case ReadHeadings() if self._divides_tags(request.source):
                count = most if most >= _FEWEST_SHARES_OF_TAGS else 1
            case ReadHeadings() if self._divides_bookmarks(request.source):
                count = most
            case _:
                count = 1
        return min(count, MOST_SHARES)

    def headings(self, source: Source, share: Share) -> Iterator[Item]:
        if self._divides_tags(source):
            yield from self._tagged_headings(source, share)
        elif bookmarks := (yield from self._choose(source)).bookmarks:
            yield from bookmarks.document(share)
        else:
            yield _SOURCE_IN_DOUBT

    def sections(self, source: Source, share: Share) -> Iterator[Item]:
        yield from (yield from self._choose(source)).sections(share)

    def within_quotas(self, items: Iterable[Item], share: Share) -> Iterator[Item]:
        """No share may use more than its part of a quota that is on the whole document."""
        for item in items:
            if item:
                self._check(share)
            yield item
        self._check(share)

    def _divides_tags(self, source: Source) -> bool:
        return source in ("auto", "tags") and self._declarations.has_divisible_tags()

    def _divides_bookmarks(self, source: Source) -> bool:
        """Many files have an outline with nothing in it."""
        with suppress(Limitation), self._context.reading():
            catalog = self._context.catalog
            may_be_source = source == "bookmarks" or (source == "auto" and "/StructTreeRoot" not in catalog)
            return may_be_source and dictionary(dictionary(catalog, "/Outlines"), "/First") is not None
        return False

    def _tagged_headings(self, source: Source, share: Share) -> Iterator[Item]:
        """The first share weighs the tags against the bookmarks, while other workers already read on."""
        if tagged := (yield from self._declarations.tags()):
            if source == "auto" and share.index == 0 and not Coverage(self._context).is_plain(tagged):
                yield _SOURCE_IN_DOUBT
                return
            with self._context.reading():
                span = span_of(tagged.structure, share.part_of(self._context.pages.count), share.count)
            yield from StandIns(self._declarations, tagged).among(tagged.document(span), span.pages)

    def _choose(self, source: Source) -> Choosing:
        """A worker chooses the source once for all the shares that it reads."""
        if source not in self._chosen:
            notices: list[Item] = []
            chosen = yield from _noting(choose(self._declarations, source), notices)
            self._chosen[source] = notices, chosen
        notices, chosen = self._chosen[source]
        yield from notices
        return chosen

    def _check(self, share: Share) -> None:
        for quota in (self._context.usage.input, *self._context.diagnostics.quotas):
            quota.check(quota.used * share.count)


def _noting(choosing: Choosing, notices: list[Item]) -> Choosing:
    """Only signs of life are passed on."""
    while True:
        try:
            notices += filter(None, [next(choosing)])
        except StopIteration as stop:
            chosen: Chosen = stop.value
            return chosen
        yield None
