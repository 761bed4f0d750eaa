"""A section's blocks as Markdown. The structure is ours, and a document's text stays text."""

import re
from collections.abc import Iterator
from itertools import groupby

from ...protocol.results import Section
from .console import spell_out

_SYNTAX = re.compile(
    r"""[\\`*_\[\]<>&|~\#$^{}@]  # anywhere, with the extensions for tables, maths and attributes
    | ^[-+=:]                    # lists, underlines and definitions
    | :(?=//) | (?<=www)\.       # bare links""",
    re.VERBOSE | re.IGNORECASE,
)
# An item whose label Markdown can write, as in "12. Tides" or "3) Tides".
_NUMBERED = re.compile(r"([1-9][0-9]{0,8})([.)]) (.+)")
_BULLET = "-"


def escape(text: str) -> str:
    """One line that a CommonMark or GitHub renderer shows as the text that it is."""
    escaped = _SYNTAX.sub(r"\\\g<0>", spell_out(text))
    escaped = re.sub(r"^(\d+)([.)])(?!\S)", r"\1\\\2", escaped)  # a numbered list
    return re.sub(r"^[ \t]", lambda space: f"&#{ord(space[0])};", escaped)  # indented code


def body(section: Section) -> Iterator[str]:
    """The lines of its paragraphs, lists and tables, with an empty line after each."""
    kinds = (block.kind for block in section.blocks if not block.continued)
    for kind, run in groupby(zip(kinds, section.text.split("\n"), strict=False), key=lambda pair: pair[0]):
        lines = [line for _, line in run]
        if kind == "row":
            yield from _table(lines)
        elif kind == "item":
            yield from _lists(lines)
        else:
            for line in lines:
                yield from (escape(line), "")


def _table(rows: list[str]) -> Iterator[str]:
    """Markdown has no table without a header, and drops the cells that the header has no column for."""
    header, *rest = ([escape(cell) for cell in row.split("\t")] for row in rows)
    width = max(map(len, (header, *rest)))
    for cells in (header + [""] * (width - len(header)), ["---"] * width, *rest):
        yield f"| {' | '.join(cells)} |"
    yield ""


def _lists(items: list[str]) -> Iterator[str]:
    """A renderer counts for itself, so a number out of turn begins a new list. Another marker does that."""
    marker, next_number = "", 0
    for item in items:
        before = marker
        if numbered := _NUMBERED.fullmatch(item):
            number, own_marker, text = numbered.groups()
            if marker in ("", _BULLET):
                marker = own_marker
            elif int(number) != next_number:
                marker = ")" if marker == "." else "."
            next_number = int(number) + 1
        else:
            number, marker, text = "", _BULLET, item.removeprefix("• ")
        if before and marker != before:
            yield ""
        yield f"{number}{marker} {escape(text)}"
    yield ""
