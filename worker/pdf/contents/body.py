"""The pages in which entries are looked up, read as they are needed."""

from collections.abc import Generator
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import TypeVar

from ....protocol.results import Notice
from ....protocol.viewing import Link
from ..context import Context
from ..glyphs.whole_page import read_page
from ..limitation import Limitation
from ..links import read_links
from ..pages import Page
from ..text.face import Face
from ..text.line import Line
from ..text.matching import Match, TitleFinder
from ..text.page_text import Neighbourhood, PageText
from .entries import Entry, PageNumber, ascends, ends_in_number, read_entries, read_page_number

_T = TypeVar("_T")
# Work that can be paused, and that says where a page could not be read.
Steps = Generator[Notice | None, None, _T]

# Fewer entries than this can agree by chance.
FEWEST_ENTRIES = 3
# Of the steps from one entry to the next, at least this share does not lead back.
_IN_ORDER = 0.7
# More than the search for an offset reads, so that the next one finds them here.
_PAGES_KEPT = 96
_CHARACTERS_KEPT = 1_000_000
# A running header is told by so many pages on each side.
_PAGES_AROUND = 2
# As a share of the size of a page's lines: no running header is as large.
_TITLE_SIZE = 1.2


class BodyPage:
    def __init__(self, text: PageText, links: list[Link], faces: dict[int, Face]) -> None:
        """`faces` is of the numbers that end a run, by where the run ends."""
        self._faces = faces
        self.text = text
        self.size = sum(len(run.text) for run in text.runs)
        self._links = links
        self.neighbourhood: Neighbourhood | None = None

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
        entries = plain if len(plain) >= FEWEST_ENTRIES else self.entries
        steps = [ascends(*pair) for pair in pairwise(entries)]
        return len(entries) >= FEWEST_ENTRIES and sum(steps) >= _IN_ORDER * len(steps) - 0.5

    @cached_property
    def entry_lines(self) -> set[int]:
        rows = (row for entry in self.entries if entry.is_plain_entry for row in (*entry.above, entry))
        return {at for row in rows for at in row.lines}

    def rules_out(self, line: Line) -> bool:
        """Whether a line of any page is an artifact, or repeats an entry in its place, like a menu."""
        return line.artifact or _place_of(line) in self._entry_places

    @cached_property
    def _entry_places(self) -> set[tuple[int, int, str]]:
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
        """The one that was used last is the last."""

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
        if matches and (index == source.text.index or _has_leaders(page)):
            matches = [match for match in matches if page.entry_lines.isdisjoint(match.lines)]
        lines = page.text.lines
        matches = [match for match in matches if not source.rules_out(lines[match.lines[-1]])]
        if any(page.text.is_near_edge(lines[match.lines[-1]]) for match in matches):
            near = yield from self._neighbourhood(page)
            body = [match for match in matches if near.is_body(lines[match.lines[-1]])]
            if body or not (yield from self._heads_its_pages(title, page, matches[0])):
                return body
        return matches

    def _heads_its_pages(self, title: str, page: BodyPage, match: Match) -> Steps[bool]:
        """Some repeat a section's title over each of its pages. The first of these is its heading."""
        text = page.text
        if text.lines[match.lines[-1]].size < _TITLE_SIZE * median(line.size for line in text.lines):
            return False
        if not text.index:
            return True
        before = yield from self.page(text.index - 1)
        lines = (before.text.lines[earlier.lines[-1]] for earlier in before.finder.find(title))
        return not any(map(text.lines[match.lines[-1]].is_level_with, lines))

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
                read = _read_page(self._context, self.pages[index])
        except Limitation as limitation:
            yield limitation.notice(index)
        yield None
        kept = self._kept
        while len(kept) >= _PAGES_KEPT or sum(page.size for page in kept.values()) > _CHARACTERS_KEPT:
            del kept[next(iter(kept))]
        return read


def _read_page(context: Context, page: Page) -> BodyPage:
    with read_page(context, page) as (text, extraction):
        numbered = (run for run in text.runs if run.spans and ends_in_number(run))
        faces = {run.spans[-1].stop: extraction.last_face(run) for run in numbered}
    return BodyPage(text, [link for link in read_links(context, page) if link.page_index is not None], faces)


def _place_of(line: Line) -> tuple[int, int, str]:
    return round(line.left), round(line.baseline), line.text


def _has_leaders(page: BodyPage) -> bool:
    """Whether it is plainly a page of contents too, such as a chapter's own."""
    return page.may_be_contents and sum(entry.is_set_apart for entry in page.entries) >= FEWEST_ENTRIES
