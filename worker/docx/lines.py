"""Lays paragraphs out as a section's text: a line for each, and a line for each table row."""

from ...protocol.text import collapse
from ..reader import Text
from .blocks import Mark


class Lines:
    def __init__(self) -> None:
        self._lines: list[Text] = []
        self._rows_open = 0
        self._cells: list[str] = []
        self._cell: list[str] = []
        self._cell_interrupted = False

    def add(self, text: str) -> None:
        if not text or text.isspace():
            return
        if self._rows_open:
            self._cell.append(collapse(text))
        else:
            self._lines.append(Text(" ".join(filter(None, text.splitlines()))))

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
        self._cells, self._cell = [], []
