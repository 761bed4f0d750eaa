"""Finds a query in each paragraph that the sections have, headings and notes included."""

from collections.abc import Iterable, Iterator

from ...protocol.results import Notice
from ...protocol.text import collapse, unwrap
from ...protocol.viewing import Hit
from ..finding import Finder, excerpt
from .blocks import Block, DocxParagraph, Mark, Skipped
from .counters import Counters
from .notes import Notes
from .outline import EMBEDDED_FILE


class DocxSearcher:
    def __init__(self, query: str, counters: Counters, notes: Notes) -> None:
        self._finder = Finder(query)
        self._counters = counters
        self._notes = notes
        self._index = self._latest = 0
        self._has_embedded_file = notes.embeds_file

    def read(self, blocks: Iterable[Block]) -> Iterator[Hit]:
        for block in blocks:
            if isinstance(block, Skipped):
                self._index += block.paragraphs
            elif isinstance(block, DocxParagraph):
                self._counters.count(block)
                self._latest, self._index = self._index, self._index + 1
                yield from self._hits((self._counters.label(block) or "") + unwrap(block.text.splitlines()))
            elif isinstance(block, Mark):
                self._has_embedded_file |= block is Mark.EMBEDDED_FILE
            else:
                for line in self._notes.take(block):
                    yield from self._hits(line)

    def notices(self) -> Iterator[Notice]:
        if self._has_embedded_file:
            yield EMBEDDED_FILE
        yield from self._notes.notices()

    def _hits(self, text: str) -> Iterator[Hit]:
        """A hit in a note has the paragraph that refers to the note."""
        for start, end in self._finder.spans(text):
            yield Hit(paragraph_index=self._latest, excerpt=collapse(excerpt(text, start, end)))
