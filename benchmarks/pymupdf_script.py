"""Tagged headings by PyMuPDF. It stands alone, so that it can also be timed from a cold start."""

import json
import re
import sys
from collections.abc import Iterator
from typing import Any

import pymupdf

_HEADING = re.compile(r"H(\d*)")


def headings(path: str, pages: int | None = None) -> list[tuple[int, str]]:
    """Of the first so many pages. The one flag leaves images out."""
    with pymupdf.open(path) as document:
        return [
            heading
            for page in document.pages(0, pages)
            for heading in _headings(page.get_text("dict", flags=pymupdf.TEXT_COLLECT_STRUCTURE))
        ]


def _headings(block: dict[str, Any]) -> Iterator[tuple[int, str]]:
    role = _HEADING.fullmatch(block.get("std", ""))
    if role and (title := " ".join(_lines(block)).strip()):
        yield int(role[1] or 1), title
    for child in block.get("blocks", ()):
        yield from _headings(child)


def _lines(block: dict[str, Any]) -> Iterator[str]:
    for line in block.get("lines", ()):
        yield "".join(span["text"] for span in line["spans"])
    for child in block.get("blocks", ()):
        yield from _lines(child)


if __name__ == "__main__":
    print(json.dumps(headings(sys.argv[1])))
