"""The scopes that read the main part into blocks, as Word shows it with tracked changes accepted."""

from __future__ import annotations

from .blocks import Block, Mark, Paragraph, Passed
from .markup import Element, attribute, tags
from .properties import Properties, Values, is_removed
from .styles import Styles
from .symbols import symbol
from .walk import Alternatives, Characters, Landmarks, Scope, Through

# Content without any of these cannot change a heading, its number or a notice.
LANDMARKS = (
    "pStyle",
    "numPr",
    "outlineLvl",
    "del",
    "moveFrom",
    "txbxContent",
    "AlternateContent",
    "altChunk",
)

_PARAGRAPH_TAGS = tags("p")
_NOT_SHOWN = frozenset({"del", "moveFrom", "rt", "sdtPr", "sdtEndPr", "rPr", "tcPr", "sectPr"})
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011"}
_TEXT = frozenset({"t", "sym", "symEx", *_CHARACTERS})
_LAST_EDIT_BOOKMARK = "_GoBack"


class Story(Scope):
    """Paragraphs and tables in sequence: the body, a cell or a text box.

    Given landmarks, it reads the text of headings alone, and only counts the paragraphs of plain content.
    """

    def __init__(self, blocks: list[Block], styles: Styles, landmarks: Landmarks | None) -> None:
        self.blocks = blocks
        self.styles = styles
        self.landmarks = landmarks
        self._bookmark: str | None = None
        self._unended: ParagraphScope | None = None

    def enter(self, name: str, child: Element) -> Scope | None:
        if name == "bookmarkStart":
            self._bookmark = self._bookmark or _bookmark_name(child)
        elif name in _NOT_SHOWN:
            pass
        elif not self._unended and self.is_plain(child):
            self._count(name, child)
        elif name == "p":
            bookmark, self._bookmark = self._bookmark, None
            return ParagraphScope(self, bookmark)
        elif name == "tr":
            self._end_paragraph()
            self._bookmark = None
            return _Row(self)
        elif name == "altChunk":
            self.blocks.append(Mark.EMBEDDED_FILE)
        else:
            return _wrapper(name, self)
        return None

    def leave(self, element: Element) -> None:
        self._end_paragraph()

    def is_plain(self, element: Element) -> bool:
        return self.landmarks is not None and element not in self.landmarks.holders

    def add(self, paragraph: ParagraphScope) -> None:
        """A paragraph whose mark is deleted runs on into the next, and takes that one's properties."""
        if self._unended:
            paragraph.continue_from(self._unended)
            self.blocks.append(Passed(1))
        self._unended = paragraph
        if not is_removed(paragraph.values):
            self._end_paragraph()

    def _end_paragraph(self) -> None:
        if self._unended:
            self.blocks += self._unended.as_blocks()
            self._unended = None

    def _count(self, name: str, plain: Element) -> None:
        if paragraphs := 1 if name == "p" else len(list(plain.iter(*_PARAGRAPH_TAGS))):
            self.blocks.append(Passed(paragraphs))
            self._bookmark = None


class _Row(Scope):
    def __init__(self, story: Story) -> None:
        self._story = story
        self._values: Values = {}
        story.blocks.append(Mark.ROW_START)

    def enter(self, name: str, child: Element) -> Scope | None:
        if name == "trPr":
            return Properties(self._values)
        if is_removed(self._values) or name in _NOT_SHOWN:
            return None
        if name == "tc":
            return _Cell(self._story.blocks, self._story.styles, self._story.landmarks)
        return _wrapper(name, self)

    def leave(self, element: Element) -> None:
        self._story.blocks.append(Mark.ROW_END)


class _Cell(Story):
    def leave(self, element: Element) -> None:
        super().leave(element)
        self.blocks.append(Mark.CELL_END)


class ParagraphScope(Scope):
    def __init__(self, story: Story, bookmark_before: str | None) -> None:
        self.story = story
        self.values: Values = {}
        self.style = story.styles.paragraph(None)
        self.pieces: list[str] = []
        self.text_boxes: list[Block] = []
        self._bookmark_before = bookmark_before
        self._anchor: str | None = None
        self.fields = _Fields()
        self._wants_text = True

    def enter(self, name: str, child: Element) -> Scope | None:
        if name == "pPr":
            return _ParagraphProperties(self)
        if name in _NOT_SHOWN or (not self._wants_text and self.story.is_plain(child)):
            return None
        if name == "r":
            return _Run(self)
        if name == "bookmarkStart":
            self._anchor = self._anchor or _bookmark_name(child)
            return None
        return _wrapper(name, self)

    def leave(self, element: Element) -> None:
        self.story.add(self)

    def continue_from(self, before: ParagraphScope) -> None:
        before.pieces += self.pieces
        before.text_boxes += self.text_boxes
        self.pieces, self.text_boxes = before.pieces, before.text_boxes

    def as_blocks(self) -> list[Block]:
        text = "".join(self.pieces)
        if not text and is_removed(self.values):
            return [Passed(1), *self.text_boxes]
        values, anchor = self.style.values | self.values, self._anchor or self._bookmark_before
        return [Paragraph(self.style.heading_level, values, text, anchor), *self.text_boxes]

    def take_style(self) -> None:
        self.style = self.story.styles.paragraph(self.values.get("pStyle"))
        self._wants_text = bool(
            self.style.heading_level or is_removed(self.values) or "sectPr" in self.values
        )


class _ParagraphProperties(Properties):
    def __init__(self, paragraph: ParagraphScope) -> None:
        super().__init__(paragraph.values)
        self._paragraph = paragraph

    def leave(self, element: Element) -> None:
        self._paragraph.take_style()


class _Run(Scope):
    def __init__(self, paragraph: ParagraphScope) -> None:
        self._paragraph = paragraph
        self._values: Values = {}

    def enter(self, name: str, child: Element) -> Scope | None:
        paragraph, story = self._paragraph, self._paragraph.story
        if name == "rPr":
            return Properties(self._values)
        if name == "fldChar":
            paragraph.fields.take(attribute(child, "fldCharType"))
        elif name in _NOT_SHOWN or story.styles.hides(paragraph.style, self._values):
            pass
        elif name in _TEXT:
            return None if paragraph.fields.open_codes else self._text(name, child)
        elif name == "txbxContent":
            return Story(paragraph.text_boxes, story.styles, story.landmarks)
        else:
            return _Run(paragraph) if name == "r" else _wrapper(name, self)
        return None

    def _text(self, name: str, child: Element) -> Scope | None:
        add = self._paragraph.pieces.append
        if name == "t":
            return Characters(add)
        add(_CHARACTERS.get(name) or symbol(attribute(child, "font"), attribute(child, "char")))
        return None


class _Fields:
    """Tells a field's code, which is not shown, from its result (ECMA-376 Part 1, 17.16.18).

    It lasts for one paragraph, so a field that is never closed cannot hide the rest of the document.
    """

    def __init__(self) -> None:
        self._in_code: list[bool] = []
        self.open_codes = 0

    def take(self, kind: str | None) -> None:
        if kind == "begin":
            self._in_code.append(True)
            self.open_codes += 1
        elif kind in ("separate", "end") and self._in_code:
            self.open_codes -= self._in_code.pop()
            if kind == "separate":
                self._in_code.append(False)


def _wrapper(name: str, scope: Scope) -> Scope:
    """Content controls, insertions, links, drawings and the like are read for what they hold."""
    return Alternatives(scope) if name == "AlternateContent" else Through(scope)


def _bookmark_name(bookmark: Element) -> str | None:
    name = attribute(bookmark, "name")
    return name if name and name != _LAST_EDIT_BOOKMARK else None
