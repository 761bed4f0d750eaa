"""On a page with no tags at all, as merging two files leaves it, its bookmarks stand in."""

from collections.abc import Iterable, Iterator

from ....protocol.results import Heading, Notice
from ...reader import Item
from .bookmarks import Bookmarks
from .declarations import Declarations
from .tagged_headings import TaggedHeadings

_PARTLY_TAGGED = Notice("partly_tagged", None, "Some pages have no tags, so their bookmarks stand in.")


class StandIns:
    def __init__(self, declarations: Declarations, tagged: TaggedHeadings) -> None:
        self._declarations = declarations
        self._pages = declarations.context.pages
        self._tagged = tagged
        self.used: dict[int, Bookmarks] = {}
        """By page, so far."""

    def among(self, items: Iterable[Item], places: range) -> Iterator[Item]:
        """Each of these pages comes before the first tagged heading that stands after it."""
        done = places.start
        for item in items:
            if isinstance(item, Heading) and item.page_index is not None and item.page_index > done:
                yield from self._on_pages(range(done, item.page_index))
                done = item.page_index
            yield item
        yield from self._on_pages(range(done, places.stop))

    def on(self, place: int) -> Iterator[Item]:
        """The notice comes first, so that a share which meets one has the document read in one piece."""
        if self._tagged.is_untagged(place):
            bookmarks = yield from self._declarations.bookmarks()
            if bookmarks.count_on(self._pages[place]):
                self.used[place] = bookmarks
                yield _PARTLY_TAGGED
                yield from bookmarks.pages([place])

    def _on_pages(self, places: range) -> Iterator[Item]:
        for place in self._pages.until_broken(places):
            yield from self.on(place)
            yield None
