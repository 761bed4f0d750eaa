"""Where to cut a section's text, so that no part is longer than a limit."""

import re
import unicodedata
from collections.abc import Iterator

from .patterns import compile_lazily

_CLOSERS = r"""[)\]"'»”’）」』】]*"""
# Each pattern matches up to the last place of its kind that has a character after it. The best kind is first.
_PLACES = tuple(
    compile_lazily(pattern, re.DOTALL | re.VERBOSE)
    for pattern in (
        r".+(?=\n)",  # the end of a block
        rf""".*(?:
            \s\S*[.!?…؟۔।]{_CLOSERS}(?=\s)    # "It rose. ", but not a first word such as "1. "
            | [。！？]{_CLOSERS}+(?=.)        # "上がった。"
        )""",
        r".*(?:\S(?=\s)|[、，；：](?=.))",  # the end of a word, or of a phrase where there are no spaces
    )
)
# The tabs after a line feed stay, since they stand for a row's empty cells.
_GAP = re.compile(r"[^\S\n]*\n?")
_JOINER = "\u200d"


def cut(text: str, max_chars: int) -> Iterator[tuple[int, int]]:
    """The start and end of each part. Only white space lies between the parts, and none is blank."""
    start = 0
    while start < len(text):
        end = start + _fitting_length(text[start : start + max_chars + 1], max_chars)
        if not text[start:end].isspace():
            yield start, end
        gap = _GAP.match(text, end)
        start = gap.end() if gap else end


def _fitting_length(window: str, max_chars: int) -> int:
    if len(window) <= max_chars:
        return len(window)
    for place in _PLACES:
        if found := place.match(window):
            return found.end()
    return next((at for at in range(max_chars, 0, -1) if not _is_inside_a_letter(window, at)), max_chars)


def _is_inside_a_letter(text: str, at: int) -> bool:
    return unicodedata.category(text[at]).startswith("M") or _JOINER in text[at - 1 : at + 1]
