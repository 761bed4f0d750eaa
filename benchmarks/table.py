"""Markdown tables that are printed row by row, as the figures come in."""


class Table:
    """Prints nothing until it has a row."""

    def __init__(self, title: str, *columns: str) -> None:
        self._head = f"\n### {title}\n\n{_line(columns)}\n{'|---' * len(columns)}|\n"

    def row(self, *cells: str) -> None:
        print(self._head + _line(cells), flush=True)
        self._head = ""


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{0 if seconds >= 0.1 else 1}f} ms"


def times_as(ratio: float) -> str:
    return f"{ratio:.2f}×"


def _line(cells: tuple[str, ...]) -> str:
    return f"| {' | '.join(cells)} |"
