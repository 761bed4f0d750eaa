"""The outline. It fills as the headings stream in, and follows the reader."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem


class Sidebar(QTreeWidget):
    chosen = Signal(object)

    def __init__(self):
        super().__init__(headerHidden=True, uniformRowHeights=True, indentation=14)
        # A click on the current row changes nothing, but the reader may have scrolled away from its start.
        for signal in (self.currentItemChanged, self.itemClicked, self.itemActivated):
            signal.connect(lambda item, _: item and self.chosen.emit(item.heading))
        self.clear()

    def clear(self):
        with QSignalBlocker(self):
            super().clear()
        self._items, self._ancestors = {}, []

    def add(self, heading):
        if heading.continued:
            return
        while self._ancestors and self._ancestors[-1].heading.level >= heading.level:
            self._ancestors.pop()
        item = QTreeWidgetItem(self._ancestors[-1] if self._ancestors else self, [label_of(heading)])
        item.heading = heading
        item.setExpanded(True)
        self._items[heading.id] = item
        self._ancestors.append(item)

    def follow(self, heading):
        """Mark a heading as the current one, and go nowhere."""
        item = self._items.get(heading.id) if heading else None
        if item is not self.currentItem():
            with QSignalBlocker(self):
                self.setCurrentItem(item)

    def step(self, by):
        items, current = list(self._items.values()), self.currentItem()
        index = (items.index(current) if current else -1) + by
        if 0 <= index < len(items):
            self.chosen.emit(items[index].heading)


def label_of(heading):
    return " ".join(filter(None, (heading.number, heading.title))) or "(untitled)"
