"""Turns blocks into headings and the text between them."""

import re
from collections.abc import Iterable, Iterator

from ...protocol.results import Heading, Notice, Source
from ...protocol.text import join_lines
from ..reader import Item, Text
from .blocks import Block, Mark, NoteKey, Paragraph, Passed
from .counters import Counters
from .lines import Lines
from .notes import Notes
from .styles import BODY_OUTLINE_LEVEL

_OUTLINE_LEVELS = frozenset(map(str, range(BODY_OUTLINE_LEVEL)))

_OUTLINE_LEVELS_ONLY = Notice(
    "outline_levels_only",
    None,
    "No paragraph has a heading style, though some have an outline level. Give those a heading style.",
)
_EMBEDDED_FILE = Notice(
    "embedded_file",
    None,
    "Part of the text is in an embedded file or a master document's subdocument, which is not read. "
    "Merge it into the document in Word.",
)


class Outliner:
    def __init__(self, counters: Counters, title_units: int, notes: Notes | None, source: Source) -> None:
        """Without `notes` it gives headings alone."""
        self._notes = notes
        self._source = source
        self._counters = counters
        self._title_units = title_units
        self._lines = Lines() if notes else None
        self._index = 0
        self._has_heading = self._has_outline_level = self._has_embedded_file = False

    def read(self, blocks: Iterable[Block]) -> Iterator[Item]:
        for block in blocks:
            if isinstance(block, Passed):
                self._index += block.paragraphs
            elif isinstance(block, Paragraph):
                yield from self._paragraph(block)
                self._index += 1
            elif block is Mark.EMBEDDED_FILE:
                self._has_embedded_file = True
            elif self._lines and self._notes:
                if isinstance(block, NoteKey):
                    self._lines.add_note(self._notes.take(block))
                else:
                    self._lines.mark(block)
        yield from self._text()

    def notices(self) -> Iterator[Notice]:
        if self._has_outline_level and not self._has_heading:
            yield _OUTLINE_LEVELS_ONLY
        if self._has_embedded_file or (self._notes and self._notes.embeds_file):
            yield _EMBEDDED_FILE
        if self._notes:
            yield from self._notes.notices()

    def _paragraph(self, paragraph: Paragraph) -> Iterator[Item]:
        self._counters.count(paragraph)
        level = None if self._source == "bookmarks" else paragraph.heading_level
        if level is None:
            if paragraph.values.get("outlineLvl") in _OUTLINE_LEVELS and self._source != "bookmarks":
                self._has_outline_level = True
            if self._lines:
                self._lines.add(paragraph.text, self._counters.label(paragraph))
        elif title := as_title(paragraph.text, self._title_units):
            self._has_heading = True
            if self._lines:
                self._lines.interrupt()
            yield from self._text()
            yield self._heading(paragraph, level, title)

    def _heading(self, paragraph: Paragraph, level: int, title: str) -> Heading:
        return Heading(
            id=f"p{self._index}",
            level=level,
            title=title,
            number=self._counters.number(paragraph),
            source="docx-style",
            precision="paragraph",
            paragraph_index=self._index,
            anchor=paragraph.anchor,
        )

    def _text(self) -> Iterator[Text]:
        if self._lines:
            yield from self._lines.take()


def as_title(text: str, units: int) -> str:
    # With more words than units a title is cut anyway, and splitting the rest could fill the memory.
    words = text.split(maxsplit=units + 1)
    if len(words) > units + 1:
        text = text.removesuffix(words[-1])
    return join_lines(re.split(r"\n\s*", text))
