"""Which source gives a document's headings and sections."""

from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ....protocol.messages import Share
from ....protocol.results import Heading, Notice, Source
from ...reader import Item
from ..tags.shares import span_of, whole_span
from .bookmarks import Bookmarks
from .contents import Contents
from .coverage import Coverage
from .declarations import Declarations
from .lookahead import Lookahead
from .page_reader import pages_read_by
from .stand_ins import StandIns
from .tagged_headings import TaggedHeadings
from .tagged_sections import TaggedSections

_NO_HEADINGS = Notice("no_tagged_headings", None, "The PDF is tagged, but its tags hold no heading.")
_UNCONFIRMED = Notice(
    "bookmarks_unconfirmed", None, "The headings are bookmarks, and no page shows its bookmark's title."
)


class Chosen(NamedTuple):
    """Neither has been started, and a request takes one of the two."""

    headings: Iterable[Item]
    sections: Callable[[Share], Iterator[Item]]
    bookmarks: Bookmarks | None = None
    """If they are the source."""


Choosing = Generator[Item, None, Chosen]


def choose(declarations: Declarations, source: Source) -> Choosing:
    """For a whole document."""
    if source == "bookmarks":
        return _listed((yield from declarations.bookmarks()))
    if source == "contents":
        return _listed((yield from Contents.search(declarations.context, declarations.labels)))
    tagged = yield from declarations.tags()
    if source == "tags":
        tags = _tagged_headings(tagged)
        yield from tags.count(1)
        return _tags(declarations, tagged, tags, None)
    return (yield from _Auto(declarations, tagged).choose())


def read_pages(declarations: Declarations, source: Source, places: Iterable[int]) -> Iterator[Item]:
    """`auto` stays lazy: tags where a page has them, and else its bookmarks."""
    if source == "contents":
        yield from (yield from Contents.search(declarations.context, declarations.labels)).pages(places)
    elif source != "bookmarks" and (tagged := (yield from declarations.tags())):
        stand_ins = StandIns(declarations, tagged)
        for place in places:
            yield from tagged.pages([place])
            yield from stand_ins.on(place) if source == "auto" else ()
    elif source != "tags":
        yield from (yield from declarations.bookmarks()).pages(places)


class _Auto:
    """What each source that was passed over said of itself stays in the result."""

    def __init__(self, declarations: Declarations, tagged: TaggedHeadings | None) -> None:
        self._declarations = declarations
        self._context = declarations.context
        self._tagged = tagged
        self._tags = _tagged_headings(tagged)
        self._exact = Lookahead(self._bookmarked(), lambda heading: heading.precision == "exact")

    def choose(self) -> Choosing:
        if self._tagged and (yield from self._tags_suffice(self._tagged)):
            return _tags(
                self._declarations, self._tagged, self._tags, StandIns(self._declarations, self._tagged)
            )
        yield from self._tags.notices()
        bookmarks = yield from self._declarations.bookmarks()
        if (yield from self._exact.count(1)):
            return Chosen(self._exact, bookmarks.sections, bookmarks)
        yield from self._exact.notices()
        if contents := (yield from Contents.search(self._context, self._declarations.labels)):
            return _listed(contents)
        yield from contents.notices
        if self._exact.has_headings:
            yield _UNCONFIRMED
            return Chosen(self._exact, bookmarks.sections, bookmarks)
        if self._tagged is None:
            return _listed(contents)
        return _tags(self._declarations, self._tagged, _tagged_headings(None), None)

    def _tags_suffice(self, tagged: TaggedHeadings) -> Generator[None, None, bool]:
        """Whether they hold headings, and at least half as many as there are exact bookmarks."""
        if not (yield from self._tags.count(1)):
            return False
        coverage = Coverage(self._context)
        if coverage.is_plain(tagged):
            return True
        headings = yield from self._tags.count(coverage.enough_headings)
        return (
            headings >= coverage.enough_headings
            or (yield from self._exact.count(2 * headings + 1)) <= 2 * headings
        )

    def _bookmarked(self) -> Iterator[Item]:
        yield from (yield from self._declarations.bookmarks()).document()


def _listed(source: Bookmarks | Contents) -> Chosen:
    return Chosen(source.document(), source.sections, source if isinstance(source, Bookmarks) else None)


def _tags(
    declarations: Declarations, tagged: TaggedHeadings | None, items: Lookahead, stand_ins: StandIns | None
) -> Chosen:
    if tagged is None:
        return Chosen((), Bookmarks(declarations.context, [], []).sections)
    headings = stand_ins.among(items, range(declarations.context.pages.count)) if stand_ins else items

    def sections(share: Share) -> Iterator[Item]:
        if share.count > 1:
            return chain(
                items.notices(), _tagged_share(declarations, tagged.afresh(), share, bool(stand_ins))
            )
        used = stand_ins.used if stand_ins else {}
        whole = TaggedSections(tagged, used, whole_span(tagged.structure), share)
        return chain(_without_headings(headings), whole.read())

    return Chosen(headings, sections)


def _tagged_share(
    declarations: Declarations, tagged: TaggedHeadings, share: Share, stands_in: bool
) -> Iterator[Item]:
    """An element may begin before the page that leads to it, so the span has a spare page on each side."""
    context = declarations.context
    with context.reading():
        span = span_of(tagged.structure, pages_read_by(share, context.pages.count, spare=1), share.count)
    headings = tagged.document(span)
    yield from _without_headings(
        StandIns(declarations, tagged).among(headings, span.pages) if stands_in else headings
    )
    yield from TaggedSections(tagged, {}, span, share).read()


def _without_headings(items: Iterable[Item]) -> Iterator[Item]:
    return (None if isinstance(item, Heading) else item for item in items)


def _tagged_headings(tagged: TaggedHeadings | None) -> Lookahead:
    return Lookahead(_tagged_document(tagged), lambda heading: not heading.continued)


def _tagged_document(tagged: TaggedHeadings | None) -> Iterator[Item]:
    if tagged is None:
        return
    verified = True
    for item in tagged.document(whole_span(tagged.structure)):
        verified &= not isinstance(item, Notice)
        yield item
    if verified and not (tagged.reported or tagged.structure.context.diagnostics.lost_objects):
        yield _NO_HEADINGS
