"""What the body is read into: a flat run of paragraphs, and the places where tables divide them."""

from enum import Enum, auto
from typing import NamedTuple

from .properties import Values
from .styles import ParagraphStyle


class Paragraph(NamedTuple):
    """A paragraph as Word shows it. A line break in its text is a line feed."""

    style: ParagraphStyle
    values: Values
    text: str
    anchor: str | None

    def setting(self, name: str) -> str | None:
        """A property of the paragraph, or else of its style."""
        return self.values.get(name, self.style.values.get(name))


class Passed(NamedTuple):
    """Paragraphs that only take up indexes: tracked changes remove them, or their text is not wanted."""

    paragraphs: int


class Mark(Enum):
    ROW_START = auto()
    CELL_END = auto()
    ROW_END = auto()
    EMBEDDED_FILE = auto()


Block = Paragraph | Passed | Mark
