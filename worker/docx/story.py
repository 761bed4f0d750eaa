"""The scopes that read the main part into blocks: the body, its tables and their cells."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..normalization import clean
from .blocks import Block, DocxParagraph, Mark, Skipped
from .markup import NAMES, Element, tags
from .paragraph import EMBEDDED_FILES, NOT_SHOWN, ParagraphScope, note_bookmark, wrapper
from .properties import Properties, Values, is_removed
from .styles import Styles
from .walk import Landmarks, Scope, walk

# Content without any of these cannot change a heading, its number, its anchor or a notice.
_LANDMARKS = (
    "pStyle",
    "numPr",
    "outlineLvl",
    "del",
    "moveFrom",
    "txbxContent",
    "AlternateContent",
    "altChunk",
    "subDoc",
    "bookmarkStart",
)

_PARAGRAPH_TAGS = tags("p")


def read_body(
    chunks: Iterable[bytes], styles: Styles, depth: int, *, with_text: bool
) -> Iterator[list[Block]]:
    """The blocks that end in each chunk of the main part."""
    blocks: list[Block] = []
    landmarks = None if with_text else Landmarks(_LANDMARKS)
    for _ in walk(chunks, "document", Story(blocks, styles, landmarks), depth, landmarks):
        yield blocks
        blocks.clear()


class Story(Scope):
    """Paragraphs and tables in sequence: the body, a cell or a text box.

    Given landmarks, it reads the text of headings alone, and only counts the paragraphs of plain content.
    """

    def __init__(self, blocks: list[Block], styles: Styles, landmarks: Landmarks | None) -> None:
        self.blocks = blocks
        self.styles = styles
        self.landmarks = landmarks
        self._bookmarks: list[str] = []  # a bookmark between paragraphs belongs to the next one
        self._unended: ParagraphScope | None = None

    def enter(self, name: str, child: Element) -> Scope | None:
        if name == "bookmarkStart":
            note_bookmark(child, self._bookmarks)
        elif name in NOT_SHOWN:
            pass
        elif not self._unended and self.is_plain(child):
            self._count(name, child)
        elif name == "p":
            bookmarks, self._bookmarks = self._bookmarks, []
            return ParagraphScope(self, bookmarks)
        elif name == "tr":
            self._end_paragraph()
            self._bookmarks.clear()
            return _RowScope(self)
        elif name in EMBEDDED_FILES:
            self.blocks.append(Mark.EMBEDDED_FILE)
        else:
            return wrapper(name, self)
        return None

    def read_child(self, child: Element, room: int) -> None:
        """Most body text and cells are one run of text with no properties, which needs no scopes."""
        name = NAMES.get(child.tag, "")
        if name == "p" and not (self.landmarks or self._unended) and room > 2 and (text := _bare_text(child)):
            self.blocks.append(DocxParagraph(None, {}, clean(text), self._bookmarks))
            self._bookmarks = []
        elif (inner := self.enter(name, child)) is not None:
            inner.read_whole(child, room)

    def leave(self, element: Element) -> None:
        self._end_paragraph()

    def beside(self, blocks: list[Block]) -> Story:
        """Another story, read in the same way into other blocks."""
        return Story(blocks, self.styles, self.landmarks)

    def is_plain(self, element: Element) -> bool:
        return self.landmarks is not None and element not in self.landmarks.holders

    def add(self, paragraph: ParagraphScope) -> None:
        """A paragraph whose mark is deleted runs on into the next, and takes that one's properties."""
        if self._unended:
            paragraph.continue_from(self._unended)
            self.blocks.append(Skipped(1))
        self._unended = paragraph
        if not is_removed(paragraph.values):
            self._end_paragraph()

    def _end_paragraph(self) -> None:
        if self._unended:
            self.blocks += self._unended.as_blocks()
            self._unended = None

    def _count(self, name: str, plain: Element) -> None:
        if paragraphs := 1 if name == "p" else len(list(plain.iter(*_PARAGRAPH_TAGS))):
            self.blocks.append(Skipped(paragraphs))
            self._bookmarks.clear()


def _bare_text(paragraph: Element) -> str | None:
    if len(paragraph) == 1 and len(run := paragraph[0]) == 1 and NAMES.get(run.tag) == "r":
        return text.text if NAMES.get((text := run[0]).tag) == "t" else None
    return None


class _RowScope(Scope):
    def __init__(self, story: Story) -> None:
        self._story = story
        self._values: Values = {}
        story.blocks.append(Mark.ROW_START)

    def enter(self, name: str, child: Element) -> Scope | None:
        if name == "trPr":
            return Properties(self._values)
        if is_removed(self._values) or name in NOT_SHOWN:
            return None
        if name == "tc":
            return _CellScope(self._story.blocks, self._story.styles, self._story.landmarks)
        return wrapper(name, self)

    def leave(self, element: Element) -> None:
        self._story.blocks.append(Mark.ROW_END)


class _CellScope(Story):
    def leave(self, element: Element) -> None:
        super().leave(element)
        self.blocks.append(Mark.CELL_END)
