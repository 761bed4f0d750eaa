"""The scopes that read one paragraph, as Word shows it with tracked changes accepted."""

from __future__ import annotations

from typing import Protocol

from ..normalization import clean
from .blocks import Block, DocxParagraph, NoteKey, Skipped
from .fields import Fields
from .markup import Element, attribute, integer
from .properties import Properties, Values, is_removed
from .styles import Styles, outline_level
from .symbols import symbol
from .walk import Alternatives, Landmarks, Scope, TextScope, Through

NOT_SHOWN = frozenset({"del", "moveFrom", "rt", "sdtPr", "sdtEndPr", "rPr", "tcPr", "sectPr"})
EMBEDDED_FILES = frozenset({"altChunk", "subDoc"})
_NOTE_KINDS = {"footnoteReference": "footnote", "endnoteReference": "endnote"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_BLOCKS = frozenset({"txbxContent", "p", "tbl"})
_TEXT = frozenset({"t", "sym", "symEx", *_CHARACTERS, *_NOTE_KINDS})
_LAST_EDIT_BOOKMARK = "_GoBack"


class Parent(Protocol):
    """What a paragraph needs of the story that holds it."""

    styles: Styles
    landmarks: Landmarks | None

    def is_plain(self, element: Element) -> bool: ...

    def beside(self, blocks: list[Block]) -> Scope: ...

    def add(self, paragraph: ParagraphScope) -> None: ...


class ParagraphScope(Scope):
    """Gathers a `w:p`'s properties, text, notes and text boxes, and hands itself to its story at the end."""

    def __init__(self, story: Parent, bookmarks_before: list[str]) -> None:
        self.story = story
        self.values: Values = {}
        self.style = story.styles.paragraph(None)
        self.pieces: list[str] = []
        self.notes: list[NoteKey] = []
        self.text_boxes: list[Block] = []
        self._bookmarks_before = bookmarks_before
        self._bookmarks: list[str] = []
        self.fields = Fields(self.pieces)
        self.wants_text = True

    def enter(self, name: str, child: Element) -> Scope | None:
        if name == "pPr":
            return _ParagraphProperties(self)
        if name in NOT_SHOWN or (not self.wants_text and self.story.is_plain(child)):
            return None
        if name == "r":
            return _RunScope(self)
        if name in _BLOCKS or name in EMBEDDED_FILES:
            return self.enter_box(name, child)
        if name == "bookmarkStart":
            note_bookmark(child, self._bookmarks)
            return None
        return wrapper(name, self)

    def leave(self, element: Element) -> None:
        self.story.add(self)

    def enter_box(self, name: str, child: Element) -> Scope | None:
        """A text box follows its paragraph. So does any other block that stands inside one."""
        box = self.story.beside(self.text_boxes)
        return box if name == "txbxContent" else box.enter(name, child)

    def continue_from(self, before: ParagraphScope) -> None:
        before.pieces += self.pieces
        before.notes += self.notes
        before.text_boxes += self.text_boxes
        self.pieces, self.notes, self.text_boxes = before.pieces, before.notes, before.text_boxes

    def as_blocks(self) -> list[Block]:
        text = clean("".join(self.pieces))
        if not text and is_removed(self.values):
            return [Skipped(1), *self.notes, *self.text_boxes]
        values, bookmarks = self.style.values | self.values, self._bookmarks + self._bookmarks_before
        return [
            DocxParagraph(self.style.heading_level, values, text, bookmarks),
            *self.notes,
            *self.text_boxes,
        ]

    def take_style(self) -> None:
        self.style = self.story.styles.paragraph(self.values.get("pStyle"))
        self.wants_text = (
            self.story.landmarks is None
            or self.style.heading_level is not None
            or outline_level(self.values if "outlineLvl" in self.values else self.style.values) is not None
            or is_removed(self.values)  # it may run on into a heading
            or "sectPr" in self.values  # it takes a number only if it has text
        )


class _ParagraphProperties(Properties):
    def __init__(self, paragraph: ParagraphScope) -> None:
        super().__init__(paragraph.values)
        self._paragraph = paragraph

    def leave(self, element: Element) -> None:
        self._paragraph.take_style()


class _RunScope(Scope):
    def __init__(self, paragraph: ParagraphScope) -> None:
        self._paragraph = paragraph
        self._values: Values = {}

    def enter(self, name: str, child: Element) -> Scope | None:
        paragraph, story = self._paragraph, self._paragraph.story
        if name == "rPr":
            return Properties(self._values)
        if name == "fldChar":
            return self._field_mark(attribute(child, "fldCharType"))
        if name in NOT_SHOWN or story.styles.hides(paragraph.style, self._values):
            pass
        elif name in _TEXT:
            if paragraph.wants_text and not paragraph.fields.open_codes:
                return self._text(name, child)
        elif name in _BLOCKS:
            return paragraph.enter_box(name, child)
        else:
            return _RunScope(paragraph) if name == "r" else wrapper(name, self)
        return None

    def _field_mark(self, kind: str | None) -> Scope | None:
        paragraph = self._paragraph
        if kind == "separate":
            paragraph.fields.separate()
        elif kind == "end":
            is_hidden = paragraph.story.styles.hides(paragraph.style, self._values)
            paragraph.fields.end(is_hidden=is_hidden, in_heading=paragraph.style.heading_level is not None)
        return paragraph.fields.begin() if kind == "begin" else None

    def _text(self, name: str, child: Element) -> Scope | None:
        add = self._paragraph.pieces.append
        if name == "t":
            return TextScope(add)
        if name in _NOTE_KINDS:
            self._paragraph.notes.append(NoteKey(_NOTE_KINDS[name], integer(attribute(child, "id"))))
        else:
            add(_CHARACTERS.get(name) or symbol(attribute(child, "font"), attribute(child, "char")))
        return None


def wrapper(name: str, scope: Scope) -> Scope:
    """Content controls, insertions, links, drawings and the like are read for what they hold."""
    return Alternatives(scope) if name == "AlternateContent" else Through(scope)


def note_bookmark(bookmark: Element, names: list[str]) -> None:
    if (name := attribute(bookmark, "name")) and name != _LAST_EDIT_BOOKMARK:
        names.append(name)
