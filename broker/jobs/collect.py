"""Turning a worker's batches into results, within the memory that one result may cost."""

from sys import getsizeof
from typing import Any

from ...protocol.checks import require
from ...protocol.limits import Limits
from ...protocol.pages import touches
from ...protocol.replies import Batch, Piece
from ...protocol.requests import (
    ListLinks,
    ListPages,
    ReadHeadings,
    ReadRequest,
    ReadSections,
    ReadText,
    Search,
)
from ...protocol.results import About, Block, Heading, Notice, Outline, Section, Sections, descend
from ...protocol.values import Value, bulk
from ...protocol.viewing import Hits, TextLayer, Word
from .. import failures

# What CPython spends on a record beside its text: the object, its numbers and its places in containers.
_RECORD_BYTES = 640
_BLOCK_BYTES = 128
_RECT_BYTES = 176
_POINTER_BYTES = 8


class Budget:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self.spent = 0

    def charge(self, size: int) -> None:
        self.spent += size
        if self.spent > self._limits.response.result_bytes:
            raise failures.result_too_large(self._limits)


class _JoinedText:
    """The blocks and the text of the section that is being read."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._blocks: list[Block] = []
        self._parts: list[str] = []
        """The blocks' texts and the joints between them."""
        self._first: Piece | None = None
        """The piece that began the latest block, which later pieces may add to."""
        self._more: list[str] = []

    def __bool__(self) -> bool:
        return bool(self._blocks or self._first)

    def add(self, piece: Piece) -> None:
        self._budget.charge(getsizeof(piece.text) + 2 * _POINTER_BYTES)
        if piece.joint is None:
            require(self._first, "more of a block that has not begun")
            self._more.append(piece.text)
        else:
            self._budget.charge(_BLOCK_BYTES + (_RECT_BYTES if piece.rect else 0))
            self._end_block()
            self._first = piece

    def finish(self) -> tuple[str, tuple[Block, ...]]:
        self._end_block()
        return self._join(self._parts), tuple(self._blocks)

    def _end_block(self) -> None:
        if self._first is None:
            return
        text, page_index, kind, rect, joint = self._first
        if self._more:
            pieces, self._more = [text, *self._more], []
            text = self._join(pieces)
            self._budget.charge(-sum(map(getsizeof, pieces)))
        continued = bool(self._blocks) and joint != "\n"
        self._parts += (joint, text) if self._blocks and joint else (text,)
        self._blocks.append(
            Block(kind=kind, text=text, page_index=page_index, rect=rect, continued=continued)
        )

    def _join(self, parts: list[str]) -> str:
        """Room for the whole is charged before it exists. One wide character widens all the others."""
        if len(parts) == 1:
            return parts[0]
        at_most = sum(map(len, parts)) * (1 if all(map(str.isascii, parts)) else 4)
        self._budget.charge(at_most)
        text = "".join(parts)
        self._budget.charge(getsizeof(text) - at_most)
        return text


class Collector:
    """Batches go in, and `take` gives what has been completed since it was last called."""

    def __init__(self, request: Any, limits: Limits) -> None:
        self.budget = Budget(limits)
        self._request = request
        self._seen: set[Notice] = set()
        self._notices: list[Notice] = []
        self._records: list[Any] = []

    @property
    def has_news(self) -> bool:
        return bool(self._records or self._notices)

    def add(self, batch: Batch[Any]) -> None:
        for notice in batch.notices:
            if notice not in self._seen:
                self.budget.charge(_weigh(notice))
                self._seen.add(notice)
                self._notices.append(notice)
        for item in batch.items:
            self._add(item)

    def take(self, about: About) -> Any:
        records, notices, self._records, self._notices = self._records, self._notices, [], []
        return self._build(about, notices, tuple(records))

    def _add(self, item: Any) -> None:
        self.budget.charge(_weigh(item))
        self._records.append(item)

    def _build(self, about: About, notices: list[Notice], records: tuple[Any, ...]) -> Any:
        return records


class PageCollector(Collector):
    def _build(self, about: About, notices: list[Notice], records: tuple[Any, ...]) -> Any:
        is_in_order = all(page.page_index == index for index, page in enumerate(records))
        require(is_in_order and len(records) == about.page_count, "other pages than the document has")
        return records


class HitCollector(Collector):
    def _build(self, about: About, notices: list[Notice], records: tuple[Any, ...]) -> Hits:
        return Hits.build(about, notices, hits=records)


class WordCollector(Collector):
    """A word is a block to `_JoinedText`, which joins the pieces of one that is longer than a frame."""

    def __init__(self, request: Any, limits: Limits) -> None:
        super().__init__(request, limits)
        self._body = _JoinedText(self.budget)

    def _add(self, item: Piece) -> None:
        self.budget.charge(_BLOCK_BYTES)
        self._body.add(item)

    def _build(self, about: About, notices: list[Notice], records: tuple[Any, ...]) -> TextLayer:
        text, blocks = self._body.finish()
        words, end = [], 0
        for block in blocks:
            assert block.rect
            words.append(Word(block.text, start := text.index(block.text, end), block.rect))
            end = start + len(block.text)
        page_index = self._request.page_index
        return TextLayer.build(about, notices, page_index=page_index, text=text, words=tuple(words))


class HeadingCollector(Collector):
    def __init__(self, request: Any, limits: Limits) -> None:
        super().__init__(request, limits)
        self._ids: set[str] = set()

    def _add(self, item: Heading | Piece) -> None:
        if isinstance(item, Piece):
            self._add_text(item)
            return
        self.budget.charge(_weigh(item))
        if not item.continued:
            require(item.id not in self._ids, "two headings with one ID")
            self._ids.add(item.id)
        self._add_heading(item)

    def _build(self, about: About, notices: list[Notice], records: tuple[Any, ...]) -> Any:
        return Outline.build(about, notices, headings=records)

    def _add_heading(self, heading: Heading) -> None:
        self._records.append(heading)

    def _add_text(self, piece: Piece) -> None:
        require(False, "text that was not asked for")


class SectionCollector(HeadingCollector):
    def __init__(self, request: Any, limits: Limits) -> None:
        super().__init__(request, limits)
        self._trail: list[Heading] = []
        """From the top level down to the heading of the section that is being read."""
        self._body = _JoinedText(self.budget)
        self._span: tuple[int, int] | None = None

    def add(self, batch: Batch[Any]) -> None:
        super().add(batch)
        if batch.last:
            self._end_section()

    def _build(self, about: About, notices: list[Notice], records: tuple[Any, ...]) -> Sections:
        return Sections.build(about, notices, sections=records)

    def _add_heading(self, heading: Heading) -> None:
        if self._trail or self._body:
            self._end_section()
        descend(self._trail, heading)
        self._span = None
        self._reach(heading.page_index)

    def _add_text(self, piece: Piece) -> None:
        self._reach(piece.page_index)
        if piece.text:
            self._body.add(piece)

    def _reach(self, page: int | None) -> None:
        if page is not None:
            first, last = self._span or (page, page)
            self._span = min(first, page), max(last, page)

    def _end_section(self) -> None:
        text, blocks = self._body.finish()
        self._body = _JoinedText(self.budget)
        self.budget.charge(_RECORD_BYTES + _POINTER_BYTES * len(self._trail))
        first, last = self._span or (None, None)
        if self._is_wanted():
            heading = self._trail[-1] if self._trail else None
            path = tuple(above.title for above in self._trail)
            self._records.append(
                Section(
                    heading=heading,
                    path=path,
                    text=text,
                    blocks=blocks,
                    first_page_index=first,
                    last_page_index=last,
                )
            )

    def _is_wanted(self) -> bool:
        if self._request.pages is None or self._span is None:
            return True
        return touches(self._request.pages, *self._span)


_COLLECTORS: dict[type[ReadRequest[Any]], type[Collector]] = {
    ReadHeadings: HeadingCollector,
    ReadSections: SectionCollector,
    Search: HitCollector,
    ListPages: PageCollector,
    ReadText: WordCollector,
    ListLinks: Collector,
}


def collector_for(request: ReadRequest[Any], limits: Limits) -> Collector:
    return _COLLECTORS[type(request)](request, limits)


def weigh(batch: Batch[Any]) -> int:
    """What it costs to keep a batch as it is."""
    return _RECORD_BYTES + sum(map(_weigh, (*batch.items, *batch.notices)))


def _weigh(record: Piece | Value) -> int:
    if isinstance(record, Piece):
        return _BLOCK_BYTES + (_RECT_BYTES if record.rect else 0) + getsizeof(record.text)
    texts, rects = bulk(record)
    return _RECORD_BYTES + _RECT_BYTES * rects + sum(map(getsizeof, texts))
