"""Turning a worker's batches into results, within the memory that one result may cost."""

from sys import getsizeof
from typing import Any

from ...protocol.checks import require
from ...protocol.limits import Limits
from ...protocol.pages import Pages, touches
from ...protocol.replies import Batch, Piece
from ...protocol.requests import ReadRequest
from ...protocol.results import About, Block, Heading, Notice, Outline, Section, Sections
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


class _Body:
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

    def __init__(self, limits: Limits, pages: Pages | None) -> None:
        self.budget = Budget(limits)
        self._pages = pages
        self._seen: set[Notice] = set()
        self._notices: list[Notice] = []
        self._ids: set[str] = set()

    def add(self, batch: Batch) -> None:
        for notice in batch.notices:
            if notice not in self._seen:
                self.budget.charge(_weigh(notice))
                self._seen.add(notice)
                self._notices.append(notice)
        for item in batch.items:
            if isinstance(item, Piece):
                self._add_text(item)
            else:
                self.budget.charge(_weigh(item))
                self._claim_id(item)
                self._add_heading(item)

    def take(self, about: About) -> Any:
        raise NotImplementedError

    def _add_heading(self, heading: Heading) -> None:
        raise NotImplementedError

    def _add_text(self, piece: Piece) -> None:
        require(False, "text that was not asked for")

    def _claim_id(self, heading: Heading) -> None:
        if not heading.continued:
            require(heading.id not in self._ids, "two headings with one ID")
            self._ids.add(heading.id)

    def _take_notices(self) -> list[Notice]:
        notices, self._notices = self._notices, []
        return notices


class HeadingCollector(Collector):
    def __init__(self, limits: Limits, pages: Pages | None) -> None:
        super().__init__(limits, pages)
        self._headings: list[Heading] = []

    def take(self, about: About) -> Outline:
        headings, self._headings = tuple(self._headings), []
        return Outline.build(about, self._take_notices(), headings=headings)

    def _add_heading(self, heading: Heading) -> None:
        self._headings.append(heading)


class SectionCollector(Collector):
    def __init__(self, limits: Limits, pages: Pages | None) -> None:
        super().__init__(limits, pages)
        self._sections: list[Section] = []
        self._trail: list[Heading] = []
        """From the top level down to the heading of the section that is being read."""
        self._body = _Body(self.budget)
        self._span: tuple[int, int] | None = None

    def add(self, batch: Batch) -> None:
        super().add(batch)
        if batch.last:
            self._end_section()

    def take(self, about: About) -> Sections:
        sections, self._sections = tuple(self._sections), []
        return Sections.build(about, self._take_notices(), sections=sections)

    def _add_heading(self, heading: Heading) -> None:
        if self._trail or self._body:
            self._end_section()
        while self._trail and self._trail[-1].level >= heading.level:
            self._trail.pop()
        self._trail.append(heading)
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
        self._body = _Body(self.budget)
        self.budget.charge(_RECORD_BYTES + _POINTER_BYTES * len(self._trail))
        first, last = self._span or (None, None)
        if self._is_wanted():
            heading = self._trail[-1] if self._trail else None
            path = tuple(above.title for above in self._trail)
            self._sections.append(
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
        if self._pages is None or self._span is None:
            return True
        return touches(self._pages, *self._span)


def collector_for(request: ReadRequest[Any], limits: Limits) -> Collector:
    kinds: dict[type[Any], type[Collector]] = {Outline: HeadingCollector, Sections: SectionCollector}
    return kinds[request.result](limits, request.pages)


def weigh(batch: Batch) -> int:
    """What it costs to keep a batch as it is."""
    return _RECORD_BYTES + sum(map(_weigh, (*batch.items, *batch.notices)))


def _weigh(record: Heading | Piece | Notice) -> int:
    if isinstance(record, Piece):
        return _BLOCK_BYTES + (_RECT_BYTES if record.rect else 0) + getsizeof(record.text)
    if isinstance(record, Notice):
        return _RECORD_BYTES + getsizeof(record.message)
    texts = record.id, record.title, record.number, record.page_label, record.anchor
    return _RECORD_BYTES + sum(map(getsizeof, filter(None, texts)))
