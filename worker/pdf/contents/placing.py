"""From an entry to its heading: the page that it names, and the lines there that read as its title."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from ....protocol.values import Rect
from ..context import Context
from ..labels import Labels
from ..limitation import Quota
from ..text.matching import Match, fold
from ..text.points import Point
from .body_pages import CHARACTERS_SEARCHED, FEWEST_ENTRIES, Body, BodyPage, Steps
from .entries import Entry
from .page_numbers import PageNumber

# In pages: how far after the last heading a series of numbers may start, and how far an offset may change.
_LONGEST_LEAD, _LARGEST_SHIFT = 48, 12
# Rows with no leaders are mostly a table, which is not worth as long a search.
_LEAD_WITHOUT_LEADERS = 12
# The number of entries on which an offset is tested.
_WITNESSES = 8
# After so many entries in a row that stand nowhere, a page's others are tried only where they point.
_MOST_MISSES = 8

_Witness = tuple[Entry, PageNumber]


class Placed(NamedTuple):
    title: str
    rows: list[Entry]
    """The rows of the contents that the title was read from. The last one has the page number or link."""
    page_index: int
    lines: range
    rect: Rect | None
    """None where the page must be read again to measure it."""


class Placer:
    """Takes the pages of one table of contents in order, and learns its offsets on the way."""

    def __init__(self, context: Context, body: Body, labels: Labels, start: int) -> None:
        """The first heading is looked for from the page `start` on."""
        self._limits = context.limits
        self._body = body
        self._labels = labels
        self._start = self._reached = start
        self._offsets: dict[str, int] = {}
        """For each series of page numbers, a page's index less its number."""
        self._taken: set[tuple[int, int]] = set()
        self._latest = (-1, 0)
        self.has_disagreement = False
        """Whether a page's titles stood in the body, but under no one offset."""

    def place(self, source: BodyPage) -> Steps[list[Placed]]:
        tries = Quota(self._limits, "contents_offsets_per_page")
        entries, has_links = source.entries, _has_useful_links(source.entries)
        placed: dict[Entry, Placed] = {}
        misses = 0
        for at, entry in enumerate(entries):
            found = yield from self._on_named_page(entry, source, has_links)
            if not found and entry.number and misses < _MOST_MISSES:
                found = yield from self._under_new_offset(entries, at, source, tries)
            if found:
                placed[entry] = found
            misses = 0 if found else misses + 1
            yield None
        # The first entries may be too few, or too far back, to have shown the offset themselves.
        for entry in entries if placed else ():
            if entry not in placed and (found := (yield from self._on_named_page(entry, source, False))):
                placed[entry] = found
            yield None
        self.has_disagreement = not placed and tries.used >= FEWEST_ENTRIES
        wrapped = {row for found in placed.values() for row in found.rows[:-1]}
        return [placed[entry] for entry in entries if entry in placed and entry not in wrapped]

    def names_a_page(self, entry: Entry) -> bool:
        """An excerpt of a book may have the contents of all of it."""
        number = entry.number
        offset = self._offsets.get(number.series) if number else None
        return number is None or offset is None or number.value + offset < len(self._body.pages)

    def _on_named_page(self, entry: Entry, source: BodyPage, has_links: bool) -> Steps[Placed | None]:
        for index in self._named_pages(entry, has_links):
            if found := (yield from self._on_page(entry, index, source)):
                return found
        return None

    def _named_pages(self, entry: Entry, has_links: bool) -> Iterator[int]:
        if has_links and entry.link and entry.link.page_index is not None:
            yield entry.link.page_index
        if number := entry.number:
            if number.series in self._offsets:
                yield number.value + self._offsets[number.series]
            if number.printed in self._labelled:
                yield self._labelled[number.printed]

    @cached_property
    def _labelled(self) -> dict[str | None, int]:
        """A cover may share its label with the first page of the body."""
        return {self._labels.of(page.place): page.place for page in self._body.pages}

    def _under_new_offset(
        self, entries: Sequence[Entry], at: int, source: BodyPage, tries: Quota
    ) -> Steps[Placed | None]:
        """Try the offset of each nearby page that has this title, and take the one that most entries fit."""
        entry, number = entries[at], entries[at].number
        assert number
        witnesses = _witnesses(entries[at : at + 4 * _WITNESSES], number.series)
        votes: list[tuple[int, int]] = []
        characters = 0
        for index in (yield from self._window(number, source)):
            characters += (yield from self._body.page(index)).size
            if characters > CHARACTERS_SEARCHED:
                break
            if (yield from self._stands_on(entry, index, source)):
                tries.charge()
                agreeing = yield from self._count_agreeing(witnesses, index - number.value, source)
                is_printed = entry.is_set_apart and (yield from self._body.shows_number(index, number))
                votes.append((agreeing + is_printed * (FEWEST_ENTRIES - 1), index))
                if is_printed and agreeing >= max(FEWEST_ENTRIES, len(witnesses)):
                    break  # the rest of the window is most of a short document, and cannot fit better
        (most, index), (second, _) = sorted([*votes, (0, 0), (0, 0)], reverse=True)[:2]
        if most < FEWEST_ENTRIES or most == second:
            return None
        self._offsets[number.series] = index - number.value
        return (yield from self._on_page(entry, index, source))

    def _window(self, number: PageNumber, source: BodyPage) -> Steps[range]:
        """The pages that are searched for an entry's title."""
        if number.series in self._offsets:
            expected = number.value + self._offsets[number.series]
            start, end = max(self._reached, expected - _LARGEST_SHIFT), expected + _LARGEST_SHIFT + 1
        elif number.series == "roman":
            start, end = max(number.value - _LARGEST_SHIFT, 0), number.value + _LARGEST_SHIFT
        else:
            start = yield from self._body.last_with_leaders(self._reached)
            end = start + (_LONGEST_LEAD if source.has_leaders or self._taken else _LEAD_WITHOUT_LEADERS)
        return range(start, min(end, len(self._body.pages)))

    def _count_agreeing(self, witnesses: Sequence[_Witness], offset: int, source: BodyPage) -> Steps[int]:
        """How many different titles stand where an offset puts them."""
        titles = set()
        for entry, own in witnesses:
            if (yield from self._stands_on(entry, own.value + offset, source)):
                titles.add(fold(entry.readings[0][0]))
        return len(titles)

    def _stands_on(self, entry: Entry, index: int, source: BodyPage) -> Steps[bool]:
        for title, _ in entry.readings:
            if (yield from self._body.find(title, index, source)):
                return True
        return False

    def _on_page(self, entry: Entry, index: int, source: BodyPage) -> Steps[Placed | None]:
        for title, rows in entry.readings:
            matches = yield from self._body.find(title, index, source)
            if free := [match for match in matches if (index, match.lines.stop) not in self._taken]:
                page = yield from self._body.page(index)
                lines = self._choose(free, entry, page).lines
                self._taken.add((index, lines.stop))
                self._latest, self._reached = (index, lines.stop), max(index, self._start)
                return Placed(
                    title, rows, index, lines, page.measure(page.text.lines[lines.start : lines.stop])
                )
        return None

    def _choose(self, matches: list[Match], entry: Entry, page: BodyPage) -> Match:
        """Among several lines with one title: the link's, or else the most alike after the last heading."""
        text, link = page.text, entry.link
        if len(matches) > 1 and link and link.page_index == text.index and link.y is not None:
            point = Point(link.x, link.y, text, self._body.pages[text.index].geometry())
            closest = min(match.distance for match in matches)
            if match := point.nearest(match for match in matches if match.distance <= max(closest, 1)):
                return match
        return min(
            matches,
            key=lambda match: (
                (text.index, match.lines.stop) < self._latest,
                match.distance > 1,
                -round(text.lines[match.lines[-1]].size),
                match.distance,
            ),
        )


def _witnesses(entries: Sequence[Entry], series: str) -> list[_Witness]:
    numbered = ((each, each.number) for each in entries if each.number and each.number.series == series)
    return list(islice(numbered, _WITNESSES))


def _has_useful_links(entries: Sequence[Entry]) -> bool:
    """Some exports lead every link to one page, whatever the printed numbers say."""
    linked = [(entry.link.page_index, entry.number) for entry in entries if entry.link]
    return len({page for page, _ in linked}) > 1 or len({number for _, number in linked}) < FEWEST_ENTRIES
