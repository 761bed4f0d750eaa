"""The lines of one page that look like entries of a table of contents. Only the body can tell if they are."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from msgspec.structs import replace

from ....protocol.patterns import compile_lazily
from ....protocol.values import Rect
from ....protocol.viewing import Link
from ..text.face import Face
from ..text.line import Line, enclose
from ..text.numbering import split_number
from ..text.page_text import PageText
from ..text.wraps import Wraps
from .page_numbers import FILLING, LEADERS, PageNumber, has_leader, split_page_number

_LEADER = compile_lazily(f"(?:[{LEADERS}] ?){{5}}")
_LEADING_NUMBER = re.compile(r"\s*(\d{1,4})\s+(?=\S)")
_CAPTION = compile_lazily(
    r"""(?: fig(?:ure|ura|uur|ur)? | tab(?:le|leau|elle|el|la|ela|ella)? | abb(?:ildung)? | illustration
          | listing | exhibit | chart | algorithm | equation | example | gráfico | quadro | cuadro | rysunek
          | рис(?:унок)? | таблица | 図表? | 图 | 圖 | 表 | 그림 | 표 | איור | טבלה | شكل | جدول
        ) \.?\s* (?:[A-Z]{1,2}[.-]?)? \d""",
    re.VERBOSE | re.IGNORECASE,
)

_MOST_LINES = 4
# These four are in ems.
_ROW_DRIFT = 0.45  # the most by which the baselines of one row differ
_LABEL_GAP = 6  # the widest tab after a section's number
_LINE_PITCH = 2  # the farthest apart that two lines of one entry stand
_LIST_GAP = 3.2  # a gap with room for the title of another list
# How much of an entry's width a line fills if it may have wrapped, and if it must have.
_MAY_WRAP, _MUST_WRAP = 0.5, 0.8
# The most links that are tested against one line.
_MOST_LINKS = 32


@dataclass(eq=False)
class Entry:
    """A row of one column. With neither number nor link, it can only be the start of one that wraps."""

    title: Line
    lines: list[int]
    """The page's lines that it is made of."""
    end: float
    """The right side of its page number, or of its title."""
    face: Face
    """The font of its page number, which does not vary with the script of the title."""
    number: PageNumber | None = None
    is_set_apart: bool = False
    """Whether a leader or a gap stands before the number. If not, it may be prose that ends in one."""
    link: Link | None = None
    pitch: float = 0
    """The distance from the baseline of the row before it."""
    above: list["Entry"] = field(default_factory=list)
    """The rows that it may have wrapped from, from the top."""

    @property
    def is_plain_entry(self) -> bool:
        return self.is_set_apart or self.link is not None

    @cached_property
    def readings(self) -> list[tuple[str, list["Entry"]]]:
        """Each title that it may have, the likeliest first, with its rows. A caption has none."""
        return list(self._readings())

    def _readings(self) -> Iterator[tuple[str, list["Entry"]]]:
        rows = [*self.above, self]
        starts = list(range(len(rows)))
        if len(split_number(self.title.text).number) > 1 or not self.above:
            starts.insert(0, starts.pop())
        elif self.above[-1].title.width > _MUST_WRAP * (self.end - self.above[-1].title.left) and self.number:
            starts.pop()
        for start in starts:
            title = Wraps().paragraph(row.title for row in rows[start:] if row.title.text)
            if _CAPTION.match(unicodedata.normalize("NFKC", title)):
                return
            if any(map(str.isalpha, title)):
                yield title, rows[start:]


def ascends(earlier: Entry, later: Entry) -> bool:
    if earlier.number and later.number:
        return earlier.number.series != later.number.series or earlier.number.value <= later.number.value
    if earlier.link and later.link:
        return (earlier.link.page_index or 0) <= (later.link.page_index or 0)
    return True


def read_entries(page: PageText, links: Sequence[Link], faces: Mapping[int, Face]) -> list[Entry]:
    """The page's entries, in reading order."""
    rows = sorted((row for band in _bands(page) for row in _rows(page.lines, band)), key=_main_line)
    covering = _Links(links)
    for at, row in enumerate(rows):
        row.link = covering.over(
            enclose([page.lines[at].rect for at in row.lines]), _linked_share(row, page.lines)
        )
        ends = (span.stop for span in reversed(page.lines[row.lines[-1]].spans))
        row.face = next((faces[end] for end in ends if end in faces), row.face)
        row.pitch = rows[at - 1].title.baseline - row.title.baseline if at else 0
        if at and _may_wrap(rows[at - 1], row):
            row.above = [*rows[at - 1].above, rows[at - 1]][1 - _MOST_LINES :]
    _take_leading_numbers([row for row in rows if row.link and not row.is_set_apart], page.lines)
    return _before_second_list(
        [row for row in rows if (row.number or row.link) and (row.title.text or row.above)]
    )


def _linked_share(row: Entry, lines: Sequence[Line]) -> float:
    """A citation covers only a word of its line. An entry's link may cover only its page number."""
    return 0 if row.is_set_apart or _LEADING_NUMBER.match(lines[row.lines[-1]].text) else 0.5


def _before_second_list(entries: list[Entry]) -> list[Entry]:
    """Under a title of its own, a list of figures starts again from the front."""
    plain = [entry for entry in entries if entry.is_set_apart]
    for last, first in pairwise(plain):
        is_apart = last.title.baseline - first.title.baseline > _LIST_GAP * first.title.size
        if is_apart and not ascends(last, first):
            return entries[: entries.index(first)]
    return entries


def _take_leading_numbers(rows: Sequence[Entry], lines: Sequence[Line]) -> None:
    """Some contents print the page's number before the title. The links tell it from a section's number."""
    found = [(row, _LEADING_NUMBER.match(lines[row.lines[-1]].text)) for row in rows]
    offsets = [
        (row, match, (row.link.page_index or 0) - int(match[1])) for row, match in found if match and row.link
    ]
    numbers = [int(match[1]) for _, match, _ in offsets]
    if all(later == earlier + 1 for earlier, later in pairwise(numbers)):
        return
    [(usual, count)] = Counter(offset for *_, offset in offsets).most_common(1)
    for row, match, offset in offsets if count > len(rows) / 2 else ():
        if offset == usual:
            label = [lines[at].text for at in row.lines[:-1]]
            row.title = replace(row.title, text=" ".join([*label, match.string[match.end() :]]))
            row.number, row.above = PageNumber("", int(match[1]), match[1]), []


def _main_line(row: Entry) -> int:
    return row.lines[0]


def _bands(page: PageText) -> Iterator[list[int]]:
    """The lines on each baseline, from left to right."""
    lines = page.lines
    across = (at for at, line in enumerate(lines) if line.direction == page.orientation.direction)
    bands: list[list[int]] = []
    for at in sorted(across, key=lambda at: lines[at].baseline):
        if bands and lines[at].baseline - lines[bands[-1][0]].baseline < _ROW_DRIFT * lines[at].size:
            bands[-1].append(at)
        else:
            bands.append([at])
    return (sorted(band, key=lambda at: lines[at].left) for band in bands)


def _rows(lines: Sequence[Line], band: list[int]) -> Iterator[Entry]:
    """A band holds a row for each column: a title, between a section's number and a page's."""
    row: list[int] = []
    for at in band:
        line = lines[at]
        before, number = split_page_number(line.text)
        is_tail = not before.strip(FILLING)
        if row and not is_tail and not _is_label_of(lines[row[-1]], line):
            yield _entry(lines, row)
            row = []
        row.append(at)
        if number and (has_leader(before) or (is_tail and len(row) > 1)):
            yield _entry(lines, row)
            row = []
    if row:
        yield _entry(lines, row)


def _is_label_of(label: Line, title: Line) -> bool:
    return not label.is_wide and label.gap_to(title) < _LABEL_GAP


def _entry(lines: Sequence[Line], row: list[int]) -> Entry:
    own = [lines[at] for at in row]
    last, number = split_page_number(own[-1].text)
    texts = [*(line.text for line in own[:-1]), last]
    before = " ".join(texts)
    is_set_apart = number is not None and (has_leader(before) or "\t" in last[-2:] or not last.strip())
    if number and not is_set_apart and (number.series == "roman" or last[-1:] in tuple(LEADERS)):
        before, number = before + number.printed, None
    worded = [line for line, text in zip(own, texts, strict=True) if text.strip(FILLING)] or own
    text = before.rstrip(FILLING) if number or has_leader(before) else before
    title = replace(
        worded[-1],
        text=text.lstrip() if text.strip(FILLING) else "",
        left=own[0].left,
    )
    return Entry(title, row, own[-1].right, Face(title.size), number, is_set_apart and bool(title.text))


def _may_wrap(upper: Entry, lower: Entry) -> bool:
    one, other = upper.title, lower.title
    if upper.is_set_apart or not one.text or not 0 < one.baseline - other.baseline < _LINE_PITCH * one.size:
        return False
    if other.text and _LEADER.search(one.text):
        return False
    if upper.link and lower.link:
        return _target(upper.link) == _target(lower.link)
    is_full = upper.end - one.left > _MAY_WRAP * (lower.end - one.left)
    return (
        is_full
        and one.left - _LABEL_GAP * one.size < other.left < upper.end
        and abs(one.size - other.size) < one.size / 10
    )


def _target(link: Link) -> tuple[int | None, float | None, float | None]:
    return link.page_index, link.x, link.y


class _Links:
    def __init__(self, links: Iterable[Link]) -> None:
        self._links = sorted(links, key=_bottom)

    def over(self, rect: Rect, share: float) -> Link | None:
        """The link that covers more than this share of a row's width."""
        left, bottom, right, top = rect
        middle = (bottom + top) / 2
        end = bisect_right(self._links, middle, key=_bottom)
        for link in reversed(self._links[max(end - _MOST_LINKS, 0) : end]):
            shared = min(right, link.rect[2]) - max(left, link.rect[0])
            if link.rect[3] >= middle and shared > share * (right - left):
                return link
        return None


def _bottom(link: Link) -> float:
    return link.rect[1]
