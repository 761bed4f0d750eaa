"""Page labels (ISO 32000-2, 12.4.2)."""

from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

from pikepdf import Dictionary, Name

from ...protocol.results import Notice
from ...protocol.text import collapse
from . import trees
from .context import Context
from .limitation import Limitation
from .objects import integer, text

# A label is a few characters. A file can ask for billions of them with one number.
_LONGEST_LABEL = 256

_ROMAN = (
    (1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"), (50, "L"),
    (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"),
)  # fmt: skip


def _roman(value: int) -> str:
    written = ""
    for worth, letters in _ROMAN:
        times, value = divmod(value, worth)
        written += letters * min(times, _LONGEST_LABEL + 1)
    return written


def _letters(value: int) -> str:
    rounds, letter = divmod(value - 1, 26)
    return chr(ord("A") + letter) * min(rounds + 1, _LONGEST_LABEL + 1)


_STYLES: dict[bytes | None, Callable[[int], str]] = {
    None: lambda value: "",
    b"/D": str,
    b"/R": _roman,
    b"/r": lambda value: _roman(value).lower(),
    b"/A": _letters,
    b"/a": lambda value: _letters(value).lower(),
}


class _Range(NamedTuple):
    first_page: int
    prefix: str
    write: Callable[[int], str]
    start: int


class Labels:
    """A broken tree costs all labels and nothing else."""

    def __init__(self, context: Context) -> None:
        self.notices: list[Notice] = []
        self._ranges: list[_Range] = []
        try:
            with context.reading():
                if (root := context.catalog.get("/PageLabels")) is not None:
                    ranges = (_read_range(*entry) for entry in trees.entries(root, "/Nums", context.limits))
                    self._ranges = sorted(ranges, key=_first_page)
        except (trees.BrokenTree, Limitation):
            message = "The page labels cannot be read, so no page or heading has one."
            self.notices.append(Notice("page_labels_broken", None, message))

    def of(self, page_index: int) -> str | None:
        place = bisect_right(self._ranges, page_index, key=_first_page)
        if not place:
            return None
        first_page, prefix, write, start = self._ranges[place - 1]
        label = collapse(prefix + write(start + page_index - first_page))
        return label if 0 < len(label) <= _LONGEST_LABEL else None


def _first_page(labelled: _Range) -> int:
    return labelled.first_page


def _read_range(first_page: object, value: object) -> _Range:
    if type(first_page) is not int or first_page < 0 or not isinstance(value, Dictionary):
        raise trees.BrokenTree
    style, start = value.get("/S"), integer(value, "/St") if "/St" in value else 1
    write = _STYLES.get(bytes(style) if isinstance(style, Name) else None if style is None else b"")
    # Numbering from 0 is against the standard, but common, and plain enough in decimals.
    if write is None or start is None or start < (0 if write is str else 1):
        raise trees.BrokenTree
    return _Range(first_page, text(value, "/P") or "", write, start)
