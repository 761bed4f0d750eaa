"""Sections from the tags: the tagged content in logical order, and other text where it stands on the page."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from ....protocol.results import join_fragments
from ....protocol.values import Rect
from ...reader import Item, Text
from ..glyphs.whole_page import read_page
from ..limitation import Limitation
from ..objects import Ref
from ..pages import Page
from ..tags.blocks import Blocks, Part, TaggedBlock
from ..tags.expansion import expand_all
from ..text.flow import Flow, Fragment, finished, paragraphs_of
from ..text.line import COLUMN_GAP, Line, enclose, merge_runs
from ..text.marked import MarkedRuns, Piece
from ..text.order import arrange, places_among
from ..text.page import Neighbourhood, PageText
from ..text.paragraphs import Paragraph, split_columns
from .pages import PageReader, ReadPage
from .tagged import Tagged
from .tagged_blocks import BlockWriter
from .tagged_page import piece_of


@dataclass(slots=True)
class _Entry:
    """A block that waits for its pages."""

    block: TaggedBlock
    unread: int
    fragments: dict[int, list[Fragment]] = field(default_factory=dict)
    """By the part's place in the block."""
    loose_before: list[Text] = field(default_factory=list)
    loose_after: list[Text] = field(default_factory=list)


class TaggedSections:
    """The pages are read in their own order, each once. A block is given as soon as those before it are."""

    def __init__(self, tagged: Tagged) -> None:
        """`tagged` has already given the whole document's headings."""
        self._headings = tagged.reported
        self._structure = tagged.structure
        self._context = tagged.structure.context
        self._waiting: deque[_Entry] = deque()
        self._by_page: dict[Ref, list[tuple[_Entry, int]]] = {}
        self._latest: _Entry | None = None
        """The last block of the latest page that has one."""
        self._writer = BlockWriter()
        self._flow = Flow()
        """For pages that have no tagged text."""

    def read(self) -> Iterator[Item]:
        yield from self._lay_out()
        yield from PageReader(self._context, self._read_page).each(self._write_page)
        yield from self._add_loose(self._flow.end())
        for entry in self._waiting:
            yield from self._write(entry)
        yield from self._writer.end()

    def _lay_out(self) -> Iterator[Item]:
        blocks = Blocks(self._structure.tree, self._headings)
        try:
            for events in self._context.guarded(expand_all(self._structure.tree)):
                for event in events:
                    blocks.add(event)
                yield None
        except Limitation as limitation:
            yield limitation.notice()
        pages = yield from self._pages()
        for block in blocks.blocks:
            places = [place for place, part in enumerate(block.parts) if part.page in pages]
            self._waiting.append(entry := _Entry(block, len(places)))
            for place in places:
                self._by_page.setdefault(block.parts[place].page, []).append((entry, place))

    def _pages(self) -> Generator[None, None, set[Ref]]:
        pages: set[Ref] = set()
        with suppress(Limitation):  # said when the pages are read
            for page in self._context.guarded(self._context.pages):
                pages.add(page.ref)
                yield None
        return pages

    def _read_page(self, page: Page) -> tuple[PageText, None]:
        parts = (entry.block.parts[place] for entry, place in self._by_page.get(page.ref, ()))
        content = [marked for part in parts for marked in part.content]
        replaced = {
            each.key for each in content if each.stand_in and piece_of(each, self._structure).stand_in
        }
        with read_page(self._context, page, {marked.key for marked in content}, replaced) as (text, _):
            return text, None

    def _write_page(self, read: ReadPage[None], near: Neighbourhood) -> Iterator[Item]:
        page, owners = read.text, self._by_page.pop(read.page.ref, [])
        marked = MarkedRuns([run for run in page.runs if not run.artifact], page.pictures)
        rects: dict[int, Rect] = {}
        # What a heading lists is its own, whoever else lists it.
        for at in sorted(range(len(owners)), key=lambda at: not owners[at][0].block.hidden):
            entry, place = owners[at]
            entry.unread -= 1
            runs = marked.take(self._pieces(entry.block.parts[place]))
            if lines := merge_runs(runs, page.orientation.right_to_left):
                rects[at] = enclose([line.rect for line in lines])
                _fill(entry, place, lines, page.index, near)
        anchors = [(owners[at][0], rects[at]) for at in sorted(rects)]
        yield from self._place_loose(page, marked.left(), anchors, near)
        while self._waiting and not self._waiting[0].unread:
            if self._waiting[0] is self._latest:
                self._latest = None
            yield from self._write(self._waiting.popleft())

    def _pieces(self, part: Part) -> list[Piece]:
        return [piece_of(marked, self._structure) for marked in part.content]

    def _place_loose(
        self, page: PageText, runs: list[Line], anchors: Sequence[tuple[_Entry, Rect]], near: Neighbourhood
    ) -> Iterator[Text]:
        """Text that the tags leave out goes after the block under which it stands."""
        lines = merge_runs(runs, page.orientation.right_to_left, COLUMN_GAP)
        lines = arrange(list(filter(near.is_body, lines)), page.orientation, page.box) if lines else []
        fragments = list(paragraphs_of(page.with_annotations(lines), page.index, near.wraps))
        if not anchors:
            yield from self._add_loose(text for fragment in fragments for text in self._flow.add(fragment))
            return
        yield from self._add_loose(self._flow.end())
        boxes = [page.orientation.box(rect) for _, rect in anchors] if fragments else []
        own = [page.orientation.box_of(fragment.paragraph.lines) for fragment in fragments]
        for place, fragment in zip(places_among(boxes, own), fragments, strict=True):
            entry = anchors[max(place - 1, 0)][0]
            (entry.loose_after if place or _began_earlier(entry, page.index) else entry.loose_before).append(
                finished(fragment.text())
            )
        self._latest = anchors[-1][0]

    def _add_loose(self, texts: Iterable[Text]) -> Iterator[Text]:
        if self._latest:
            self._latest.loose_after += texts
        else:
            yield from self._write_loose(texts)

    def _write_loose(self, texts: Iterable[Text]) -> Iterator[Text]:
        for text in texts:
            yield from self._writer.end()
            yield text

    def _write(self, entry: _Entry) -> Iterator[Item]:
        yield from self._write_loose(entry.loose_before)
        if entry.block.heading:
            fragments = self._headings[entry.block.heading]
            yield from self._writer.end()
            yield from join_fragments(fragments.values())
            yield Text("", max(fragments))
        else:
            yield from self._writer.add(entry.block, entry.fragments)
        yield from self._write_loose(entry.loose_after)


def _began_earlier(entry: _Entry, page_index: int) -> bool:
    return any(fragment.page_index < page_index for part in entry.fragments.values() for fragment in part)


def _fill(entry: _Entry, place: int, lines: list[Line], page_index: int, near: Neighbourhood) -> None:
    block = entry.block
    if not block.hidden and (block.kind != "paragraph" or any(map(near.is_body, lines))):
        columns = [lines] if block.kind == "row" else split_columns(lines)
        entry.fragments[place] = [Fragment(Paragraph(column), page_index, near.wraps) for column in columns]
