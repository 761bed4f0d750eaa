"""The query, and stepping through its hits. The view does the finding."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtWidgets import QLabel, QLineEdit, QToolBar

HIT, CURRENT_HIT = QColor("#ffee70"), QColor("#ffab40")
LONGEST_QUERY = 1000
TYPING_MILLISECONDS = 200


class FindBar(QToolBar):
    def __init__(self, current_view):
        super().__init__("Find", movable=False)
        self._view = current_view
        self._index, self._count, self._note, self._may_scroll = None, 0, "", True
        self.field = QLineEdit(placeholderText="Find", clearButtonEnabled=True, maxLength=LONGEST_QUERY)
        self.tally = QLabel(margin=4, minimumWidth=80)
        self._paused = QTimer(self, singleShot=True, interval=TYPING_MILLISECONDS, timeout=self.find)
        self.field.textChanged.connect(lambda _: self._paused.start())
        self.field.returnPressed.connect(lambda: self.find() if self._paused.isActive() else self.step(1))
        self.addWidget(self.field)
        self.addWidget(self.tally)
        self.addAction("↑", QKeySequence.FindPrevious, lambda: self.step(-1)).setToolTip("Previous hit")
        self.addAction("↓", QKeySequence.FindNext, lambda: self.step(1)).setToolTip("Next hit")

    def begin(self):
        self.field.setFocus()
        self.field.selectAll()

    def find(self, may_scroll=True):
        self._paused.stop()
        self._index, self._count, self._may_scroll = None, 0, may_scroll
        self.tally.clear()
        self._view().find(self.field.text())

    def reset(self):
        """The hits have gone with their document."""
        self._index, self._count = None, 0
        self.tally.clear()

    def count(self, count, is_over, is_complete):
        self._count, self._note = count, "…" if not is_over else "" if is_complete else " (incomplete)"
        if count and self._index is None:
            self._index = 0
            self._view().show_hit(0, self._may_scroll)
        self._show_tally()

    def step(self, by):
        if self._count:
            self._index = (self._index + by) % self._count
            self._view().show_hit(self._index)
            self._show_tally()

    def _show_tally(self):
        tally = f"{self._index + 1} of {self._count}" if self._count else "No hits"
        self.tally.setText(tally + self._note if self.field.text().strip() else "")
