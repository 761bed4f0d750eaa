"""A Word file's sections, which have no pages. Qt selects, copies and finds in this text by itself."""

from bisect import bisect_right

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QFont, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from .find_bar import CURRENT_HIT, HIT
from .sidebar import label_of

MOST_HITS = 2000


class WordView(QPlainTextEdit):
    moved = Signal()
    found = Signal(int, bool, bool)

    def __init__(self):
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self.document().setDocumentMargin(24)
        self.verticalScrollBar().valueChanged.connect(lambda _: self.moved.emit())
        self.clear()

    def clear(self):
        self._headings, self._starts, self._hits, self._place = [], [], [], None
        super().clear()

    def start_again(self):
        """The place is taken again once the new text has come."""
        place = self.verticalScrollBar().value()
        self.clear()
        self._place = place

    def add_part(self, part):
        cursor, plain, bold = QTextCursor(self.document()), QTextCharFormat(), QTextCharFormat()
        bold.setFontWeight(QFont.Bold)
        cursor.movePosition(QTextCursor.End)
        for section in part.sections:
            if section.heading:
                self._headings.append(section.heading)
                self._starts.append(cursor.position())
                cursor.insertText(f"{label_of(section.heading)}\n", bold)
            cursor.insertText(f"{section.text}\n\n" if section.text else "\n", plain)
        if part.progress == 1 and self._place is not None:
            self.verticalScrollBar().setValue(self._place)

    def heading_in_sight(self, outline):
        index = bisect_right(self._starts, self.cursorForPosition(QPoint()).position())
        return self._headings[index - 1] if index else None

    def show_heading(self, heading):
        block = self.document().findBlock(self._starts[self._headings.index(heading)])
        self.verticalScrollBar().setValue(block.firstLineNumber())

    def find(self, query):
        self._hits, cursor = [], QTextCursor(self.document())
        while (
            query
            and len(self._hits) < MOST_HITS
            and not (cursor := self.document().find(query, cursor)).isNull()
        ):
            self._hits.append(cursor)
        self._mark(None)
        self.found.emit(len(self._hits), True, len(self._hits) < MOST_HITS)

    def show_hit(self, index, scroll=True):
        self._mark(index)
        if scroll:
            cursor = QTextCursor(self._hits[index])
            cursor.clearSelection()
            self.setTextCursor(cursor)

    def zoom_by(self, factor):
        self.zoomIn(1 if factor > 1 else -1)

    def _mark(self, current):
        marks = [QTextEdit.ExtraSelection() for _ in self._hits]
        for index, (mark, cursor) in enumerate(zip(marks, self._hits, strict=True)):
            mark.cursor = cursor
            mark.format.setBackground(CURRENT_HIT if index == current else HIT)
        self.setExtraSelections(marks)
