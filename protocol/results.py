"""What a caller gets. Attribute names are also the JSON keys."""

from __future__ import annotations

import operator
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, Self

from msgspec.structs import replace

from .codes import LIMITATION_CODES, QUOTA_CODES, LimitationCode, NoticeCode, Reason
from .cutting import cut
from .locating import Place, last_before
from .text import join_lines
from .values import Coordinate, Fraction, Index, Ordinal, Rect, Value

# Raise this whenever the same file would give other headings or sections.
RULES_VERSION = 2
# About 400 tokens of English, which common embedding models take whole.
PASSAGE_CHARS = 1500

Format = Literal["pdf", "docx"]
Source = Literal["auto", "tags", "bookmarks", "contents"]
BlockKind = Literal["paragraph", "item", "row", "note"]


class Heading(Value, frozen=True, kw_only=True):
    """A heading that the file declares, or the part of one that stands on one page."""

    id: str
    level: Ordinal
    title: str
    number: str | None = None
    source: Literal["pdf-tag", "pdf-bookmark", "pdf-contents", "docx-style", "docx-outline"]
    precision: Literal["exact", "point", "page", "paragraph"]
    reason: Reason | None = None
    page_index: Index | None = None
    page_label: str | None = None
    rect: Rect | None = None
    x: Coordinate | None = None
    y: Coordinate | None = None
    continued: bool = False
    paragraph_index: Index | None = None
    anchor: str | None = None


class Notice(Value, frozen=True):
    """A limitation of the result, or a remark on it."""

    code: NoticeCode
    page_index: Index | None
    message: str


class Block(Value, frozen=True, kw_only=True):
    """A line of a section's text, or the fragment of one that stands in one column of one page."""

    kind: BlockKind
    text: str
    page_index: Index | None = None
    rect: Rect | None = None
    continued: bool = False


class Section(Value, frozen=True, kw_only=True):
    """The text under one heading, up to the next heading of any level."""

    heading: Heading | None
    path: tuple[str, ...]
    text: str
    blocks: tuple[Block, ...]
    first_page_index: Index | None
    last_page_index: Index | None


class Passage(Value, frozen=True, kw_only=True):
    """A stretch of one section's text that is short enough for an index."""

    id: str
    path: tuple[str, ...]
    text: str
    blocks: tuple[Block, ...]
    first_page_index: Index | None
    last_page_index: Index | None


class Node(Value, frozen=True):
    """A heading, with its fragments joined, and the headings below it."""

    heading: Heading
    children: tuple[Node, ...]


class About(Value, frozen=True, kw_only=True):
    """What is known of a document as soon as it is open."""

    format: Format
    title: str | None
    page_count: Index | None


class Result(About, frozen=True, kw_only=True):
    """What every result of a reading says about the document, and about how complete it is."""

    rules_version: int
    structure_limited: bool
    truncated: bool
    complete: bool
    unavailable_reason: LimitationCode | None
    notices: tuple[Notice, ...]

    @classmethod
    def build(cls, about: About, notices: Iterable[Notice], **content: Any) -> Self:
        """Derive the flags from the notices, so that the two cannot disagree."""
        distinct = tuple(dict.fromkeys(notices))
        limitations: list[Any] = [notice.code for notice in distinct if notice.code in LIMITATION_CODES]
        return cls(
            format=about.format,
            title=about.title,
            page_count=about.page_count,
            rules_version=RULES_VERSION,
            structure_limited=bool(limitations),
            truncated=not QUOTA_CODES.isdisjoint(limitations),
            complete=not limitations,
            unavailable_reason=limitations[0] if limitations else None,
            notices=distinct,
            **content,
        )

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """One result from a stream's parts, as in `Outline.join(parts)`."""
        (content,) = set(cls.__struct_fields__) - set(Result.__struct_fields__)
        items = tuple(item for part in parts for item in getattr(part, content))
        return cls.build(parts[0], (notice for part in parts for notice in part.notices), **{content: items})


class Sections(Result, frozen=True, kw_only=True):
    """A document's sections, in logical order."""

    sections: tuple[Section, ...]

    def passages(self, max_chars: int = PASSAGE_CHARS) -> tuple[Passage, ...]:
        """Cut each section's text: between blocks where that can be, else between sentences or words."""
        if operator.index(max_chars) < 1:
            raise ValueError(f"max_chars must be 1 or more, not {max_chars}.")
        return tuple(passage for section in self.sections for passage in _passages(section, max_chars))


class Outline(Result, frozen=True, kw_only=True):
    """The headings of a document or of some of its pages, in logical order."""

    headings: tuple[Heading, ...]

    def tree(self) -> tuple[Node, ...]:
        """Nest the headings by level. A heading that crosses pages becomes one node, at its first page."""
        # Built from the end, so that a node's children exist before it does and nothing recurses.
        later: list[Node] = []
        for heading in reversed(join_fragments(self.headings)):
            children = []
            while later and later[-1].heading.level > heading.level:
                children.append(later.pop())
            later.append(Node(heading, tuple(children)))
        return tuple(reversed(later))

    def find(self, id: str) -> Heading | None:
        """The heading with this `id`. Of one that crosses pages, it is the first fragment."""
        return next((heading for heading in self.headings if heading.id == id), None)

    def path(self, heading: Heading) -> tuple[Heading, ...]:
        """The headings from the top level down to this one."""
        trail: list[Heading] = []
        seen: set[str] = set()
        for each in self.headings:
            if each.id not in seen:
                seen.add(each.id)
                descend(trail, each)
            if each.id == heading.id:
                return tuple(trail)
        raise ValueError(f"The outline has no heading with the id {heading.id!r}.")

    def at(self, page_index: int, x: float, y: float) -> Heading | None:
        """The heading under which a point lies, or None if it lies before them all."""
        require_page(page_index, self)
        places = [
            Place(each.page_index or 0, each.rect, each.x, each.y, each.title) for each in self.headings
        ]
        index = last_before(places, page_index, x, y)
        return None if index is None else self.find(self.headings[index].id)


class OutlinePart(Outline, frozen=True, kw_only=True):
    """The headings that a stream has found since its last part."""

    progress: Fraction


class SectionsPart(Sections, frozen=True, kw_only=True):
    """The sections that a stream has read since its last part."""

    progress: Fraction


def require_pages(about: About) -> int:
    if about.page_count is None:
        raise ValueError("A Word file has no pages. Ask for its headings or sections as a whole.")
    return about.page_count


def require_page(page_index: int, about: About) -> None:
    if not 0 <= page_index < require_pages(about):
        raise IndexError(f"There is no page_index {page_index}: the document has {about.page_count} pages.")


def descend(trail: list[Heading], heading: Heading) -> None:
    """Make a trail from the top level end at the next heading."""
    while trail and trail[-1].level >= heading.level:
        trail.pop()
    trail.append(heading)


def join_fragments(headings: Iterable[Heading]) -> list[Heading]:
    """Each heading once, at its first page, with the title of all its fragments."""
    groups: dict[str, list[Heading]] = {}
    for heading in headings:
        groups.setdefault(heading.id, []).append(heading)
    return [replace(group[0], title=join_lines(part.title for part in group)) for group in groups.values()]


def _passages(section: Section, max_chars: int) -> Iterator[Passage]:
    starts, ends = _block_bounds(section)
    for start, end in cut(section.text, max_chars):
        blocks = tuple(
            _part_of(section.blocks[index], start - starts[index], end - starts[index])
            for index in range(bisect_right(ends, start), bisect_left(starts, end))
        )
        pages = [block.page_index for block in blocks if block.page_index is not None]
        yield Passage(
            id=f"{section.heading.id if section.heading else 'start'}-{start}",
            path=section.path,
            text=section.text[start:end],
            blocks=blocks,
            first_page_index=min(pages, default=None),
            last_page_index=max(pages, default=None),
        )


def _block_bounds(section: Section) -> tuple[list[int], list[int]]:
    """Where in the section's text each block starts, and where each ends."""
    starts, ends, end = [], [], 0
    for block in section.blocks:
        start = section.text.index(block.text, end)
        end = start + len(block.text)
        starts.append(start)
        ends.append(end)
    return starts, ends


def _part_of(block: Block, start: int, end: int) -> Block:
    if start <= 0 and end >= len(block.text):
        return block
    return replace(block, text=block.text[max(start, 0) : end], continued=block.continued or start > 0)
