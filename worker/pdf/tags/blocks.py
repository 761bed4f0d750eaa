"""The structure tree as a row of blocks: headings, paragraphs, list items, table rows and notes."""

from collections.abc import Container
from dataclasses import dataclass, field

from ....protocol.results import BlockKind
from ..objects import Ref
from .expansion import Enter, Event, Leave, Marked
from .roles import INLINE
from .tree import Tree

_CELLS = ("/TD", "/TH")
_NOTES = ("/Note", "/FENote")


@dataclass(slots=True)
class Part:
    """Content that follows on without a break, on one page."""

    page: Ref
    before: str
    """What parts it from the content before it: tabs, a space, or nothing but the end of a page."""
    is_label: bool = False
    content: list[Marked] = field(default_factory=list)


@dataclass(slots=True)
class TaggedBlock:
    kind: BlockKind
    heading: Ref = ""
    hidden: bool = False
    """It is a heading's own text, or an artifact."""
    parts: list[Part] = field(default_factory=list)
    after: str = ""
    """The tabs of a row's last cells, where those are empty."""


@dataclass(slots=True)
class _Flow:
    """Where content goes. A note has a flow of its own, so that the paragraph around it stays whole."""

    kind: BlockKind = "paragraph"
    block: TaggedBlock | None = None
    before: str = ""
    rows: int = 0
    cells: int = 0
    labels: int = 0


class Blocks:
    def __init__(self, tree: Tree, headings: Container[Ref]) -> None:
        self.blocks: list[TaggedBlock] = []
        self._tree = tree
        self._headings = headings
        self._flows = [_Flow()]
        self._hiding = 0
        self._item_begins = False

    def add(self, event: Event) -> None:
        if type(event) is Marked:
            self._add_content(event)
        elif type(event) is Enter or type(event) is Leave:
            role = self._tree.role(event.node).name
            if event.ref in self._headings or role == "/Artifact":
                self._hide(event, role)
            elif not self._hiding and role not in _WITHIN_LINE:
                self._cross(role, entering=type(event) is Enter)

    def _add_content(self, marked: Marked) -> None:
        flow = self._flows[-1]
        if flow.block is None:
            kind: BlockKind = "row" if flow.rows else "item" if self._item_begins else flow.kind
            flow.block, self._item_begins = TaggedBlock(kind, hidden=self._hiding > 0), False
            self.blocks.append(flow.block)
        parts = flow.block.parts
        if flow.before or not parts or parts[-1].page != marked.page:
            parts.append(Part(marked.page, flow.before, flow.labels > 0))
            flow.before = ""
        parts[-1].content.append(marked)

    def _hide(self, event: Enter | Leave, role: str | None) -> None:
        """An artifact leaves the block around it whole. A heading ends it."""
        if type(event) is Leave:
            self._hiding -= 1
            self._flows.pop()
            return
        heading = None
        if role != "/Artifact":
            for flow in self._flows:
                flow.block, flow.before, flow.cells = None, "", min(flow.cells, 1)
            heading = TaggedBlock("paragraph", heading=event.ref, hidden=True)
            self.blocks.append(heading)
            self._item_begins = False
        self._hiding += 1
        self._flows.append(_Flow(block=heading))

    def _cross(self, role: str | None, entering: bool) -> None:
        flow = self._flows[-1]
        if role in _NOTES:
            self._flows.append(_Flow("note")) if entering else self._flows.pop()
        elif role == "/TR":
            self._end_block(flow)
            flow.rows += 1 if entering else -1
            flow.cells = 0
        elif role in _CELLS and flow.rows:
            if entering:
                flow.before = flow.before.strip(" ") + "\t" * (flow.cells > 0)
                flow.cells += 1
        elif role == "/Lbl":
            flow.labels += 1 if entering else -1
            if not entering and flow.block and self._is_only_label(flow.block):
                flow.before = flow.before or " "
        elif flow.rows or (role == "/Figure" and flow.block):
            flow.before = flow.before or " "
        elif not (entering and role != "/LI" and flow.block and self._is_only_label(flow.block)):
            self._end_block(flow)
            self._item_begins = entering if role == "/LI" else self._item_begins

    def _end_block(self, flow: _Flow) -> None:
        if flow.block and flow.block.kind == "row":
            flow.block.after = flow.before.strip(" ")
        flow.block, flow.before = None, ""

    def _is_only_label(self, block: TaggedBlock) -> bool:
        """A label goes with the block after it."""
        return block.parts[-1].is_label


_WITHIN_LINE = INLINE - {"/Lbl", *_NOTES}
