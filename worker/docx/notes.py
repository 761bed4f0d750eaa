"""Footnotes and endnotes. They are read before the body, and each is given where it is first referred to."""

from collections.abc import Iterable, Iterator

from ...protocol.codes import NoticeCode
from ...protocol.results import Notice
from .blocks import Block, DocxParagraph, Mark, NoteKey
from .counters import Counters
from .lines import Lines
from .markup import Element, attribute, integer
from .part_faults import PartFault
from .story import Story
from .styles import Styles
from .walk import Scope, walk


class Notes:
    def __init__(self, styles: Styles, counters: Counters) -> None:
        """The lists in notes have counters of their own, so that no heading's number depends on a note."""
        self._styles = styles
        self._counters = counters
        self._lines: dict[NoteKey, list[str]] = {}
        self._faults: dict[str, PartFault] = {}
        self._lost: dict[str, None] = {}
        self.embeds_file = False

    def read(self, chunks: Iterable[bytes], root_name: str, depth: int) -> Iterator[None]:
        """A part that raises an error gives no note."""
        part = _NotesPart(root_name.removesuffix("s"), self._styles, self._counters)
        for _ in walk(chunks, root_name, part, depth):
            part.lay_out()
            yield None
        self._lines |= part.notes
        self.embeds_file |= part.embeds_file

    def note_fault(self, root_name: str, fault: PartFault) -> None:
        self._faults[root_name] = fault

    def take(self, key: NoteKey) -> list[str]:
        """A note's lines, once: were it repeated, a small file could give an endless text."""
        if key not in self._lines:
            self._lost[f"{key.kind}s"] = None
            return []
        lines, self._lines[key] = self._lines[key], []
        return lines

    def notices(self) -> Iterator[Notice]:
        """A faulty part costs nothing unless the text refers to it."""
        for part in self._lost:
            fault = self._faults.get(part, PartFault.INCOMPLETE)
            code: NoticeCode = "notes_too_large" if fault.is_size else "notes_broken"
            yield fault.notice(code, part, f"{part} are missing from the text")


class _NotesPart(Scope):
    """Reads the root `w:footnotes` or `w:endnotes` (ECMA-376 Part 1, 17.11)."""

    def __init__(self, kind: str, styles: Styles, counters: Counters) -> None:
        self.notes: dict[NoteKey, list[str]] = {}
        self.embeds_file = False
        self._kind = kind
        self._styles = styles
        self._counters = counters
        self._blocks: list[Block] = []
        self._layout = Lines()
        self._latest: list[str] = []

    def enter(self, name: str, child: Element) -> Scope | None:
        if name != self._kind or (key := NoteKey(name, integer(attribute(child, "id")))) in self.notes:
            return None
        self.lay_out()
        self._latest = self.notes[key] = []
        return Story(self._blocks, self._styles, None)

    def lay_out(self) -> None:
        """Turn what has been read of the latest note into lines. A heading style counts for nothing here."""
        for block in self._blocks:
            if isinstance(block, DocxParagraph):
                self._counters.count(block)
                self._layout.add(block.text.strip(), self._counters.label(block))
            elif block is Mark.EMBEDDED_FILE:
                self.embeds_file = True
            elif isinstance(block, Mark):
                self._layout.mark(block)
        self._blocks.clear()
        self._latest += (line.text for line in self._layout.take())
