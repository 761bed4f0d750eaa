"""Lays paragraphs out as a section's blocks: a line for each, and a line for each table row."""

from collections.abc import Iterable

from ...protocol.text import collapse, unwrap
from ..reader import Text
from .blocks import Mark
from .counters import BULLET


class Lines:
    def __init__(self) -> None:
        self._lines: list[Text] = []
        self._rows_open = 0
        self._cells: list[str] = []
        self._cell: list[str] = []
        self._cell_interrupted = False
        self._notes: list[Text] = []
        """Notes that wait for the end of their row."""

    @property
    def in_table(self) -> bool:
        return self._rows_open > 0

    def add(self, text: str, label: str | None) -> None:
        """A number counts even with no text after it, as in a table's first column. A bullet does not."""
        lines = text.splitlines()
        text = lines[0] if len(lines) == 1 else unwrap(lines)
        if label is not None:
            text = (label + text.strip()).strip()
        if not text or text.isspace() or (label == BULLET and text == BULLET.strip()):
            return
        if self._rows_open:
            self._cell.append(collapse(text))
        else:
            self._lines.append(Text(text, None, "paragraph" if label is None else "item"))

    def add_note(self, lines: Iterable[str]) -> None:
        (self._notes if self._rows_open else self._lines).extend(Text(line, kind="note") for line in lines)

    def mark(self, mark: Mark) -> None:
        if mark is Mark.ROW_START:
            self._end_line()
            self._rows_open += 1
            self._cell_interrupted = False
        elif mark is Mark.CELL_END:
            if self._cell or not self._cell_interrupted:
                self._cells.append(" ".join(self._cell))
            self._cell, self._cell_interrupted = [], False
        elif mark is Mark.ROW_END:
            self._rows_open -= 1
            self.interrupt()

    def interrupt(self) -> None:
        """A heading or a nested table comes: the row so far is a line, and its rest will be another."""
        self._end_line()
        self._cell_interrupted = True

    def take(self) -> list[Text]:
        """The lines that are complete and not yet taken."""
        lines, self._lines = self._lines, []
        return lines

    def _end_line(self) -> None:
        if self._cell:
            self._cells.append(" ".join(self._cell))
        if any(self._cells):
            self._lines.append(Text("\t".join(self._cells), kind="row"))
        self._lines += self._notes
        self._cells, self._cell, self._notes = [], [], []
