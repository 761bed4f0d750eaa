"""Counts numbered paragraphs through the document, as Word does."""

import re

from ...protocol.text import collapse
from ..normalization import clean
from .blocks import DocxParagraph
from .markup import integer, is_on
from .numbering import List, Numbering
from .numerals import numeral

_PLACEHOLDER = re.compile("%([1-9])")
# Far more than Word lets anyone type, and it keeps one pattern from swelling every heading.
_LONGEST_NUMBER = 255
BULLET = "• "
_KEPT_BY_LEGAL_NUMBERING = ("decimalZero", "none")


class Counters:
    def __init__(self, numbering: Numbering, default_language: str) -> None:
        self._default_language = default_language
        self._numbering = numbering
        self._counts: dict[int, dict[int, int]] = {}
        self._restarted: set[tuple[int, int]] = set()
        self._latest: tuple[List, int] | None = None

    def count(self, paragraph: DocxParagraph) -> None:
        """Every paragraph must be counted: body text may share a list with the headings."""
        self._latest = self._place(paragraph) if "numId" in paragraph.values else None
        if self._latest:
            self._step(*self._latest)

    def number(self, paragraph: DocxParagraph) -> str | None:
        """What Word shows before the paragraph that was just counted, if that is known."""
        if not self._latest:
            return None
        list_, index = self._latest
        level = list_.levels[index]
        if level.format == "bullet" or len(level.pattern) > _LONGEST_NUMBER:
            return None
        language = level.language or paragraph.values.get("lang", self._default_language)
        number = ""
        for position, piece in enumerate(_PLACEHOLDER.split(level.pattern)):
            shown = self._numeral(list_, int(piece) - 1, index, language) if position % 2 else piece
            if shown is None:
                return None
            number += shown
        return (collapse(clean(number)) or None) if len(number) <= _LONGEST_NUMBER else None

    def label(self, paragraph: DocxParagraph) -> str | None:
        """What the text of that paragraph starts with: empty if that is not known, and None for no item."""
        if not self._latest:
            return None
        list_, index = self._latest
        level = list_.levels[index]
        if level.hidden or is_on(paragraph.values.get("vanish")) or not level.pattern.strip():
            return None
        if level.format == "bullet":
            return BULLET
        if number := self.number(paragraph):
            return number + level.suffix
        return None if level.format == "none" else ""

    def _place(self, paragraph: DocxParagraph) -> tuple[List, int] | None:
        id = integer(paragraph.values["numId"])
        list_ = self._numbering.find(id) if id else None
        if list_ is None or ("sectPr" in paragraph.values and not paragraph.text):
            return None  # a bare section break takes no number
        index = integer(paragraph.values.get("ilvl"))
        if index is None:
            index = _level_of_style(list_, paragraph.values.get("pStyle"))
        return (list_, index) if index in list_.levels else None

    def _step(self, list_: List, used: int) -> None:
        counts = self._counts.setdefault(list_.definition, {})
        for index, level in list_.levels.items():
            if index < used:
                counts.setdefault(index, level.start)  # a level that is skipped counts as used once
            elif index == used:
                if level.restarts and (list_.id, index) not in self._restarted:
                    self._restarted.add((list_.id, index))
                    counts.pop(index, None)
                counts[index] = counts[index] + 1 if index in counts else level.start
            elif used in level.restarted_by:
                counts.pop(index, None)

    def _numeral(self, list_: List, index: int, used: int, language: str) -> str | None:
        if index > used or index not in list_.levels:
            return None
        format = list_.levels[index].format
        if list_.levels[used].legal and format not in _KEPT_BY_LEGAL_NUMBERING:
            format = "decimal"
        return numeral(format, self._counts[list_.definition][index], language)


def _level_of_style(list_: List, style: str | None) -> int:
    return next((index for index, level in list_.levels.items() if style and level.style == style), 0)
