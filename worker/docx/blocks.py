"""What the body is read into: a flat run of paragraphs, and the places where tables divide them."""

from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct

from .properties import Values


class DocxParagraph(Struct, gc=False):
    """A paragraph as Word shows it. Its values include its style's, and a line break is a line feed."""

    heading_level: int | None
    values: Values
    text: str
    bookmarks: list[str]
    """The bookmarks that start in the paragraph, and then those that start just before it."""


class Skipped(Struct, gc=False):
    """Paragraphs that only take up indexes: tracked changes remove them, or their text is not wanted."""

    paragraphs: int


class NoteKey(NamedTuple):
    """Names a footnote or an endnote. Among the body's blocks it follows the paragraph that refers to it."""

    kind: str
    id: int | None


class Mark(Enum):
    ROW_START = auto()
    CELL_END = auto()
    ROW_END = auto()
    EMBEDDED_FILE = auto()


Block = DocxParagraph | Skipped | NoteKey | Mark
