"""The pages in which entries are looked up, read as they are needed."""

from collections.abc import Callable, Generator, Iterable
from functools import cached_property
from itertools import islice, pairwise
from typing import TypeVar

from ....protocol.results import Notice
from ....protocol.values import Rect
from ....protocol.viewing import Link
from ..context import Context
from ..glyphs.whole_page import read_page
from ..limitation import Limitation, Quota
from ..links import read_links
from ..pages import Page
from ..text.face import Face
from ..text.line import Line
from ..text.matching import Match, TitleFinder
from ..text.page_text import Neighbourhood, PageText
from .entries import Entry, ascends, read_entries
from .page_numbers import PageNumber, ends_in_leader_and_number, ends_in_number, read_page_number

_T = TypeVar("_T")
# Work that can be paused, and that says where a page could not be read.
Steps = Generator[Notice | None, None, _T]

# Fewer entries than this can agree by chance.
FEWEST_ENTRIES = 3
# Of the steps from one entry to the next, at least this share does not lead back.
_IN_ORDER = 0.7
# More pages than one search for an offset reads, so that the next search does not read them again.
_PAGES_KEPT = 96
_CHARACTERS_KEPT = 1_000_000
# A longer search would not fit the cache, and each entry would read the same pages again.
CHARACTERS_SEARCHED = _CHARACTERS_KEPT // 2
# More entries than fit on a page that people read.
_CROWDED = 500
# A running header is told by so many pages on each side.
_PAGES_AROUND = 2
# As a share of the size of a page's lines: no running header is as large.
_TITLE_SIZE = 1.2


class BodyPage:
    def __init__(self, text: PageText, links: list[Link], faces: dict[int, Face]) -> None:
        """`faces` has the font of each number that ends a run, keyed by the index where the run ends."""
        self._faces = faces
        self.text = text
        self.size = sum(len(run.text) for run in text.runs)
        self._links = links
        self.neighbourhood: Neighbourhood | None = None
        self.measure: Callable[[Iterable[Line]], Rect | None] = lambda _: None
        """The rectangle of some of its lines, or None where only reading the page again can tell."""

    @cached_property
    def finder(self) -> TitleFinder:
        return TitleFinder(self.text.lines)

    @cached_property
    def entries(self) -> list[Entry]:
        if not self._links and not self._faces:
            return []
        return read_entries(self.text, self._links, self._faces)

    @cached_property
    def may_be_contents(self) -> bool:
        """Whether it has enough entries, whose pages mostly ascend. An index's do not."""
        if len(self._links) + len(self._faces) < FEWEST_ENTRIES:
            return False
        plain = [entry for entry in self.entries if entry.is_plain_entry]
        entries = plain if len(plain) >= FEWEST_ENTRIES else _close_together(self.entries)
        steps = [ascends(*pair) for pair in pairwise(entries)]
        return len(entries) >= FEWEST_ENTRIES and sum(steps) >= _IN_ORDER * len(steps) - 0.5

    @cached_property
    def leaders(self) -> int:
        return sum(map(ends_in_leader_and_number, self.text.runs)) if self._faces else 0

    @cached_property
    def has_leaders(self) -> bool:
        """A leader may also end its run, with the number in the next."""
        return bool(self.leaders) or any(
            run.text.rstrip().endswith(("..", ". .", "…")) for run in self.text.runs
        )

    @cached_property
    def entry_lines(self) -> set[int]:
        rows = (row for entry in self.entries if entry.is_plain_entry for row in (*entry.above, entry))
        return {at for row in rows for at in row.lines}

    def rules_out(self, line: Line) -> bool:
        """Whether a line of any page is an artifact, or repeats an entry in its place, like a menu."""
        return line.artifact or _place_of(line) in self._entry_places

    @cached_property
    def _entry_places(self) -> set[tuple[int, int, int, str]]:
        return {_place_of(self.text.lines[at]) for at in self.entry_lines}

    @cached_property
    def printed_numbers(self) -> set[tuple[str, int]]:
        """What stands alone, or at an end of a line, in the top or bottom margin."""
        words = (line.text.split() for line in self.text.lines if self.text.is_near_edge(line))
        ends = (text for each in words for text in (each[0], each[-1], "".join(each)))
        return {number[:2] for number in map(read_page_number, ends) if number}


class Body:
    def __init__(self, context: Context, pages: list[Page]) -> None:
        self._context = context
        self.pages = pages
        self._kept: dict[int, BodyPage] = {}
        """A cache of pages, with the most recently used one last."""
        self._entries = Quota(context.limits, "contents_entries")
        self._charged: set[int] = set()
        self._list_ends: dict[int, int] = {}
        self.keeps_rects = False
        """That takes a little time, which is spent only once there are entries to look up."""

    def texts(self) -> dict[int, PageText]:
        """Those of the pages that were read whole, and are still kept."""
        return {index: page.text for index, page in self._kept.items() if page.text.runs}

    def charge(self, index: int, entries: int) -> None:
        """Each page is charged once."""
        if index not in self._charged:
            self._charged.add(index)
            self._entries.charge(entries)

    def page(self, index: int) -> Steps[BodyPage]:
        page = self._kept.pop(index, None) or (yield from self._read(index))
        self._kept[index] = page
        return page

    def find(self, title: str, index: int, source: BodyPage) -> Steps[list[Match]]:
        """Where a title stands on a page, but for entries and running headers. `source` lists it."""
        if not 0 <= index < len(self.pages):
            return []
        page = yield from self.page(index)
        matches = page.finder.find(title)
        if matches and (index == source.text.index or _is_plainly_contents(page)):
            matches = [match for match in matches if page.entry_lines.isdisjoint(match.lines)]
        lines = page.text.lines
        matches = [match for match in matches if not source.rules_out(lines[match.lines[-1]])]
        if not any(page.text.is_near_edge(lines[match.lines[-1]]) for match in matches):
            return matches
        is_first = yield from self._heads_its_pages(title, page, matches[0])
        if is_first and len(matches) == 1:  # it stays whatever the four pages around it show
            return matches
        near = yield from self._neighbourhood(page)
        body = [match for match in matches if near.is_body(lines[match.lines[-1]])]
        return matches if is_first and not body else body

    def _heads_its_pages(self, title: str, page: BodyPage, match: Match) -> Steps[bool]:
        """Some books repeat a section's title over each of its pages. The first of these is its heading."""
        text = page.text
        usual = sorted(line.size for line in text.lines)[len(text.lines) // 2]
        if text.lines[match.lines[-1]].size < _TITLE_SIZE * usual:
            return False
        if not text.index:
            return True
        before = yield from self.page(text.index - 1)
        lines = (before.text.lines[earlier.lines[-1]] for earlier in before.finder.find(title))
        return not any(map(text.lines[match.lines[-1]].is_level_with, lines))

    def running_entries(self, page: BodyPage) -> Steps[set[Entry]]:
        """A header such as "Contents iii" looks like an entry, and its title does stand on that page."""
        lines = {entry: page.text.lines[entry.lines[0]] for entry in page.entries if not entry.link}
        outer = [
            entry
            for entry, line in lines.items()
            if page.text.is_near_edge(line) and not ends_in_leader_and_number(line)
        ]
        near = (yield from self._neighbourhood(page)) if outer else None
        return {entry for entry in outer if near and not near.is_body(lines[entry])}

    def last_with_leaders(self, start: int) -> Steps[int]:
        """The last page of the contents and lists that run on from `start`, or else `start` itself."""
        if start not in self._list_ends:
            end = start
            while end + 1 < len(self.pages) and (yield from self._lists_entries(end, end + 1)):
                end += 1
            self._list_ends[start] = end
        return self._list_ends[start]

    def _lists_entries(self, *indexes: int) -> Steps[bool]:
        for index in indexes:
            page = yield from self.page(index)
            if not (page.has_leaders and page.may_be_contents):
                return False
            self.charge(index, len(page.entries))
        return True

    def shows_number(self, index: int, number: PageNumber) -> Steps[bool]:
        return number[:2] in (yield from self.page(index)).printed_numbers

    def _neighbourhood(self, page: BodyPage) -> Steps[Neighbourhood]:
        if page.neighbourhood is None:
            index, around = page.text.index, []
            for other in range(
                max(index - _PAGES_AROUND, 0), min(index + _PAGES_AROUND + 1, len(self.pages))
            ):
                around.append(page.text if other == index else (yield from self.page(other)).text)
            page.neighbourhood = Neighbourhood(page.text, around)
        return page.neighbourhood

    def _read(self, index: int) -> Steps[BodyPage]:
        read = BodyPage(PageText.empty(index), [], {})
        try:
            with self._context.reading():
                read = _read_page(self._context, self.pages[index], self.keeps_rects)
        except Limitation as limitation:
            yield limitation.notice(index)
        yield None
        if read.leaders > _CROWDED:
            self.charge(index, read.leaders)
        kept = self._kept
        while len(kept) >= _PAGES_KEPT or sum(page.size for page in kept.values()) > _CHARACTERS_KEPT:
            del kept[next(iter(kept))]
        return read


def _read_page(context: Context, page: Page, keeps_rects: bool) -> BodyPage:
    with read_page(context, page) as (text, extraction):
        numbered = (run for run in text.runs if run.spans and ends_in_number(run))
        faces = {run.spans[-1].stop: extraction.last_face(run) for run in islice(numbered, _CROWDED)}
        read = BodyPage(
            text, [link for link in read_links(context, page) if link.page_index is not None], faces
        )
        if keeps_rects:
            read.measure = extraction.keep_rects()
    return read


def _close_together(entries: list[Entry]) -> list[Entry]:
    """Here and there a line of prose ends in a number, but seldom several in a row."""
    pairs = (pair for pair in pairwise(entries) if pair[1].lines[0] - pair[0].lines[-1] <= 2)
    return list(dict.fromkeys(entry for pair in pairs for entry in pair))


def _place_of(line: Line) -> tuple[int, int, int, str]:
    return round(line.left), round(line.right), round(line.baseline), line.text


def _is_plainly_contents(page: BodyPage) -> bool:
    """Whether the page clearly lists entries, as a chapter's own table of contents does."""
    return page.may_be_contents and sum(entry.is_set_apart for entry in page.entries) >= FEWEST_ENTRIES
