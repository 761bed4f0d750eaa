"""Which paragraphs that have an outline level, but no heading style, are headings under `auto`.

Contracts give their clauses outline levels too, so the rest of the document must bear a paragraph out.
That takes further passes over the main part, which only a document with such a paragraph pays for.
"""

import math
from collections.abc import Callable, Generator, Iterable

from .blocks import DocxParagraph
from .story import read_body
from .styles import Styles
from .titles import as_title
from .toc_field import listed_bookmarks

_LONGEST_TITLE = 200


class OutlineLevels:
    def __init__(self, main_part: Callable[[], Iterable[bytes]], styles: Styles, depth: int) -> None:
        self._main_part = main_part
        self._styles = styles
        self._depth = depth
        self._top_styled_level: float | None = None
        self._listed: set[str] | None = None

    def is_heading(self, paragraph: DocxParagraph, level: int) -> Generator[None, None, bool]:
        if self._top_styled_level is None:
            self._top_styled_level = yield from self._find_top_styled_level()
        if self._top_styled_level == math.inf:
            stands_out = len(as_title(paragraph.text, _LONGEST_TITLE)) <= _LONGEST_TITLE
        else:
            stands_out = level < self._top_styled_level
        return stands_out or (yield from self._is_listed(paragraph))

    def _is_listed(self, paragraph: DocxParagraph) -> Generator[None, None, bool]:
        if not paragraph.bookmarks:
            return False
        if self._listed is None:
            self._listed = yield from listed_bookmarks(self._main_part(), self._depth)
        return not self._listed.isdisjoint(paragraph.bookmarks)

    def _find_top_styled_level(self) -> Generator[None, None, float]:
        """Infinite where no style gives a heading."""
        top = math.inf
        for blocks in read_body(self._main_part(), self._styles, self._depth, with_text=False):
            for block in blocks:
                if isinstance(block, DocxParagraph) and block.heading_level and as_title(block.text, 1):
                    top = min(top, block.heading_level)
            if top == 1:
                break
            yield None
        return top
