"""Turns blocks into headings and the text between them."""

from collections.abc import Generator, Iterable, Iterator

from ...protocol.results import Heading, Notice
from ..reader import Item
from .blocks import Block, DocxParagraph, Mark, Skipped
from .counters import Counters
from .lines import Lines
from .notes import Notes
from .outline_levels import OutlineLevels
from .styles import outline_level
from .titles import as_title

_OUTLINE_LEVELS_ONLY = Notice(
    "outline_levels_only",
    None,
    "No paragraph has a heading style, though some have an outline level. Give those a heading style.",
)
EMBEDDED_FILE = Notice(
    "embedded_file",
    None,
    "Part of the text is in an embedded file or a master document's subdocument, which is not read. "
    "Merge it into the document in Word.",
)


class Outliner:
    """Without `notes` it gives headings alone. Without `outline_levels`, only styles make a heading."""

    def __init__(
        self, counters: Counters, title_units: int, notes: Notes | None, outline_levels: OutlineLevels | None
    ) -> None:
        self._counters = counters
        self._title_units = title_units
        self._notes = notes
        self._outline_levels = outline_levels
        self._lines = Lines()
        self._index = 0
        self._has_heading = self._has_outline_level = self._has_embedded_file = False

    def read(self, blocks: Iterable[Block]) -> Iterator[Item]:
        for block in blocks:
            if isinstance(block, Skipped):
                self._index += block.paragraphs
            elif isinstance(block, DocxParagraph):
                self._counters.count(block)
                if block.heading_level or "outlineLvl" in block.values:
                    yield from self._read_candidate(block)
                elif self._notes:
                    self._add_text(block)
                self._index += 1
            elif block is Mark.EMBEDDED_FILE:
                self._has_embedded_file = True
            elif isinstance(block, Mark):
                self._lines.mark(block)
            elif self._notes:
                self._lines.add_note(self._notes.take(block))
        yield from self._lines.take()

    def notices(self) -> Iterator[Notice]:
        if self._has_outline_level and not self._has_heading:
            yield _OUTLINE_LEVELS_ONLY
        if self._has_embedded_file or (self._notes and self._notes.embeds_file):
            yield EMBEDDED_FILE
        if self._notes:
            yield from self._notes.notices()

    def _read_candidate(self, paragraph: DocxParagraph) -> Iterator[Item]:
        level = paragraph.heading_level or (yield from self._level_by_outline(paragraph))
        if level is None:
            if self._notes:
                self._add_text(paragraph)
        elif title := as_title(paragraph.text, self._title_units):
            self._has_heading = True
            self._lines.interrupt()
            yield from self._lines.take()
            yield self._heading(paragraph, level, title)

    def _level_by_outline(self, paragraph: DocxParagraph) -> Generator[None, None, int | None]:
        level = outline_level(paragraph.values)
        self._has_outline_level |= level is not None
        if not (level and self._outline_levels) or self._lines.in_table or not as_title(paragraph.text, 1):
            return None
        return level if (yield from self._outline_levels.is_heading(paragraph, level)) else None

    def _add_text(self, paragraph: DocxParagraph) -> None:
        self._lines.add(paragraph.text, self._counters.label(paragraph))

    def _heading(self, paragraph: DocxParagraph, level: int, title: str) -> Heading:
        return Heading(
            id=f"p{self._index}",
            level=level,
            title=title,
            number=self._counters.number(paragraph),
            source="docx-style" if paragraph.heading_level else "docx-outline",
            precision="paragraph",
            paragraph_index=self._index,
            anchor=next(iter(paragraph.bookmarks), None),
        )


class TextOutliner(Outliner):
    """Reads headings as text, for a source that a Word file does not have."""

    def _read_candidate(self, paragraph: DocxParagraph) -> Iterator[Item]:
        self._add_text(paragraph)
        return iter(())
