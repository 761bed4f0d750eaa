"""The structure tree as a row of blocks: headings, paragraphs, list items, table rows and notes."""

from collections.abc import Container

from msgspec import Struct, field

from ....protocol.results import BlockKind
from ..objects import Ref
from .expansion import Enter, Event, Leave, Marked
from .roles import INLINE
from .tree import Tree

_CELLS = ("/TD", "/TH")
_NOTES = ("/Note", "/FENote")
_WITHIN_LINE = INLINE - {"/Lbl", *_NOTES}


class Part(Struct):
    """Content that follows on without a break, on one page."""

    page: Ref
    before: str
    """What parts it from the content before it: tabs, a space, or nothing but the end of a page."""
    is_label: bool = False
    content: list[Marked] = field(default_factory=list)


class TaggedBlock(Struct):
    kind: BlockKind
    heading: Ref = ""
    hidden: bool = False
    """It is a heading's own text, or an artifact."""
    parts: list[Part] = field(default_factory=list)
    after: str = ""
    """The tabs of a row's last cells, where those are empty."""


class _Story(Struct):
    """Where content goes. A note has a story of its own, so that the paragraph around it stays whole."""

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
        self._stories = [_Story()]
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
        story = self._stories[-1]
        if story.block is None:
            kind: BlockKind = "row" if story.rows else "item" if self._item_begins else story.kind
            story.block, self._item_begins = TaggedBlock(kind, hidden=self._hiding > 0), False
            self.blocks.append(story.block)
        parts = story.block.parts
        if story.before or not parts or parts[-1].page != marked.page:
            parts.append(Part(marked.page, story.before, story.labels > 0))
            story.before = ""
        parts[-1].content.append(marked)

    def _hide(self, event: Enter | Leave, role: str | None) -> None:
        """An artifact leaves the block around it whole. A heading ends it."""
        if type(event) is Leave:
            self._hiding -= 1
            self._stories.pop()
            return
        heading = None
        if role != "/Artifact":
            for story in self._stories:
                story.block, story.before, story.cells = None, "", min(story.cells, 1)
            heading = TaggedBlock("paragraph", heading=event.ref, hidden=True)
            self.blocks.append(heading)
            self._item_begins = False
        self._hiding += 1
        self._stories.append(_Story(block=heading))

    def _cross(self, role: str | None, entering: bool) -> None:
        """The start or the end of an element that may part blocks, cells or words."""
        story = self._stories[-1]
        if role in _NOTES and entering:
            self._stories.append(_Story("note"))
        elif role in _NOTES:
            self._stories.pop()
        elif role == "/TR":
            self._end_block(story)
            story.rows += 1 if entering else -1
            story.cells = 0
        elif role in _CELLS and story.rows:
            if entering:
                story.before = story.before.strip(" ") + "\t" * (story.cells > 0)
                story.cells += 1
        elif role == "/Lbl":
            story.labels += 1 if entering else -1
            if not entering and story.block and self._is_only_label(story.block):
                story.before = story.before or " "
        elif story.rows or (role == "/Figure" and story.block):
            story.before = story.before or " "
        elif not (entering and role != "/LI" and story.block and self._is_only_label(story.block)):
            self._end_block(story)
            self._item_begins = entering if role == "/LI" else self._item_begins

    def _end_block(self, story: _Story) -> None:
        if story.block and story.block.kind == "row":
            story.block.after = story.before.strip(" ")
        story.block, story.before = None, ""

    def _is_only_label(self, block: TaggedBlock) -> bool:
        """A label goes with the block after it."""
        return block.parts[-1].is_label
