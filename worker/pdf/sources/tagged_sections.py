"""Sections from the tags: the tagged content in logical order, and other text where it stands on the page."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from operator import itemgetter

from msgspec import Struct, field

from ....protocol.messages import Share
from ....protocol.results import join_fragments
from ....protocol.values import Rect
from ...reader import Item, Text
from ..glyphs.whole_page import read_page
from ..limitation import Limitation
from ..objects import Key, Ref
from ..pages import Page
from ..tags.blocks import Blocks, Part, TaggedBlock
from ..tags.expansion import expand_all
from ..tags.faults import fault
from ..tags.shares import Span
from ..text.boxes import places_among
from ..text.flow import Flow, Fragment, paragraphs_of
from ..text.line import COLUMN_GAP, Line, enclose, merge_runs
from ..text.marked import Listed, MarkedRuns
from ..text.order import arrange
from ..text.page_text import Neighbourhood, PageText
from ..text.paragraphs import Paragraph, split_columns
from .block_writer import BlockWriter
from .bookmarks import Bookmarks
from .page_reader import PageReader, ReadPage, pages_read_by
from .tagged_headings import TaggedHeadings
from .tagged_page import as_listed
from .untagged import Located


class _WaitingBlock(Struct):
    """A block that waits for its pages."""

    block: TaggedBlock
    unread: int
    fragments: dict[int, list[Fragment]] = field(default_factory=dict)
    """By the part's place in the block."""
    loose_after: list[Item] = field(default_factory=list)
    """Text that the tags leave out."""

    def digest(self) -> object:
        fragments = [(place, each.digest()) for place, own in self.fragments.items() for each in own]
        start = [part.content[0].key for part in self.block.parts[:1]]
        return self.block.kind, self.block.heading, start, fragments, self.loose_after


class TaggedSections:
    """The pages are read in their own order, each once. A block is given as soon as those before it are."""

    def __init__(
        self, tagged: TaggedHeadings, stand_ins: Mapping[int, Bookmarks], span: Span, share: Share
    ) -> None:
        """`tagged` has already given the span's headings. `stand_ins` is by page."""
        self._span = span
        self._share = share
        self._tagged = tagged
        self._stand_ins = stand_ins
        self._headings = tagged.reported
        self._structure = tagged.structure
        self._context = tagged.structure.context
        self._waiting: deque[_WaitingBlock] = deque()
        self._by_page: dict[Ref, list[tuple[_WaitingBlock, int]]] = {}
        self._latest: _WaitingBlock | None = None
        """The block after which text outside the tags now goes, unless it has been given already."""
        self._writer = BlockWriter()
        self._flow = Flow()
        """Of the text outside the tags."""

    def read(self) -> Iterator[Item]:
        yield from self._lay_out()
        yield from PageReader(self._context, self._read_page, self).each(self._share)

    def write(self, read: ReadPage[list[Located]], near: Neighbourhood) -> Iterator[Item]:
        owners = self._by_page.pop(read.page.ref, [])
        for entry, _ in owners:
            entry.unread -= 1
        if read.page.place in self._stand_ins:
            yield from self._add_loose(self._stand_ins[read.page.place].write_page(self._flow, read, near))
        else:
            yield from self._fill_blocks(read.text, owners, near)
        while self._waiting and not self._waiting[0].unread:
            if self._waiting[0] is self._latest:
                self._latest = None
            yield from self._write(self._waiting.popleft())

    def unfinished(self) -> object:
        begun = [
            (at, entry.digest(), entry is self._latest)
            for at, entry in enumerate(self._waiting)
            if not at or entry.fragments or entry.loose_after or entry is self._latest
        ]
        return begun, self._writer.unfinished(), self._flow.unfinished()

    def end(self) -> Iterator[Item]:
        yield from self._add_loose(self._flow.end())
        for entry in self._waiting:
            yield from self._write(entry)
        yield from self._writer.end()

    def _lay_out(self) -> Iterator[Item]:
        blocks = Blocks(self._structure.tree, self._headings)
        try:
            for events in self._context.guarded(
                expand_all(self._structure.tree, self._span.trimmed, self._span.sharers)
            ):
                for event in events:
                    blocks.add(event)
                yield None
        except Limitation as limitation:
            yield limitation.notice()
        pages = yield from self._pages()
        for block in blocks.blocks:
            places = [place for place, part in enumerate(block.parts) if part.page in pages]
            self._waiting.append(entry := _WaitingBlock(block, len(places)))
            for place in places:
                self._by_page.setdefault(block.parts[place].page, []).append((entry, place))
            yield None

    def _pages(self) -> Generator[None, None, set[Ref]]:
        """Those for which a block may wait."""
        tree = self._context.pages
        pages: set[Ref] = set()
        places = range(pages_read_by(self._share, tree.count).start, tree.count)
        with suppress(Limitation):  # said when the pages are read
            for page in self._context.guarded(tree.within(places)):
                pages.add(page.ref)
                yield None
        return pages

    def _read_page(self, page: Page) -> tuple[PageText, list[Located]]:
        if page.place in self._stand_ins:
            return self._stand_ins[page.place].read(page)
        parts = (entry.block.parts[place] for entry, place in self._by_page.get(page.ref, ()))
        content = [marked for part in parts for marked in part.content]
        replaced = {
            each.key for each in content if each.stand_in and as_listed(each, self._structure).stand_in
        }
        listed = {marked.key for marked in content}
        with read_page(self._context, page, listed, replaced) as (text, _):
            if self._share.count > 1 and self._may_be_listed_elsewhere(page, text.runs, listed):
                raise fault("page_unverified")
            return text, []

    def _may_be_listed_elsewhere(self, page: Page, runs: list[Line], listed: set[Key]) -> bool:
        """A share knows only its part of the tree, and the rest may list any marked text."""
        unlisted = [run for run in runs if listed.isdisjoint(run.keys) and not run.artifact]
        if not unlisted:
            return False
        if not listed:
            return not self._tagged.is_untagged(page.place)
        return any(run.keys for run in unlisted) or self._structure.offers_owner(page.resources())

    def _fill_blocks(
        self, page: PageText, owners: Sequence[tuple[_WaitingBlock, int]], near: Neighbourhood
    ) -> Iterator[Item]:
        marked = MarkedRuns([run for run in page.runs if not run.artifact], page.pictures)
        rects: dict[int, Rect] = {}
        # What a heading lists is its own, whoever else lists it.
        for at in sorted(range(len(owners)), key=lambda at: not owners[at][0].block.hidden):
            entry, place = owners[at]
            runs = marked.take(self._pieces(entry.block.parts[place]))
            if lines := merge_runs(runs, page.orientation.right_to_left):
                rects[at] = enclose([line.rect for line in lines])
                _fill(entry, place, lines, page.index, near)
            elif entry.block.heading and len(owners) == 1:  # a picture, which then heads the page
                rects[at] = (page.box[0], page.box[3], page.box[2], page.box[3])
        anchors = [(owners[at][0], rects[at]) for at in sorted(rects)]
        yield from self._place_loose(page, marked.left(), anchors, near)

    def _pieces(self, part: Part) -> list[Listed]:
        return [as_listed(marked, self._structure) for marked in part.content]

    def _place_loose(
        self,
        page: PageText,
        runs: list[Line],
        anchors: Sequence[tuple[_WaitingBlock, Rect]],
        near: Neighbourhood,
    ) -> Iterator[Item]:
        """Text that the tags leave out goes after the block under which it stands."""
        lines = merge_runs(runs, page.orientation.right_to_left, COLUMN_GAP)
        headings = (rect for entry, rect in anchors if entry.block.heading)
        lines = (
            arrange(list(filter(near.is_body, lines)), page.orientation, page.box, headings) if lines else []
        )
        for place, annotations in sorted(page.annotations_among(lines).items(), reverse=True):
            lines[place:place] = annotations
        fragments = list(paragraphs_of(lines, page.index, near.wraps))
        boxes = [page.orientation.box(rect) for _, rect in anchors] if fragments else []
        own = [page.orientation.box_of(fragment.paragraph.lines) for fragment in fragments]
        passed = 0
        for place, fragment in sorted(
            zip(places_among(boxes, own), fragments, strict=True), key=itemgetter(0)
        ):
            if place > passed:
                yield from self._go_on_after(anchors[place - 1][0])
                passed = place
            yield from self._add_loose(self._flow.add(fragment))
        if len(anchors) > passed:
            yield from self._go_on_after(anchors[-1][0])

    def _go_on_after(self, entry: _WaitingBlock) -> Iterator[Item]:
        yield from self._add_loose(self._flow.end())
        self._latest = entry

    def _add_loose(self, texts: Iterable[Item]) -> Iterator[Item]:
        if self._latest:
            self._latest.loose_after += texts
        else:
            yield from self._write_loose(texts)

    def _write_loose(self, texts: Iterable[Item]) -> Iterator[Item]:
        for text in texts:
            yield from self._writer.end()
            yield text

    def _write(self, entry: _WaitingBlock) -> Iterator[Item]:
        if entry.block.heading:
            fragments = self._headings[entry.block.heading]
            yield from self._writer.end()
            yield from join_fragments(fragments.values())
            yield Text("", max(fragments))
        else:
            yield from self._writer.add(entry.block, entry.fragments)
        yield from self._write_loose(entry.loose_after)


def _fill(entry: _WaitingBlock, place: int, lines: list[Line], page_index: int, near: Neighbourhood) -> None:
    block = entry.block
    if not block.hidden and (block.kind != "paragraph" or any(map(near.is_body, lines))):
        columns = [lines] if block.kind == "row" else split_columns(lines)
        entry.fragments[place] = [Fragment(Paragraph(column), page_index, near.wraps) for column in columns]
