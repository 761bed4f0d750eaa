"""The number that stands before a title, and the number of a page."""

import re
import unicodedata
from typing import NamedTuple

from ....protocol.patterns import compile_lazily

_PARTS = "part|partie|parte|teil|deel|część|часть|book|volume"
_CHAPTERS = (
    "chapter|section|appendix|annex|annexe|chapitre|kapitel|abschnitt|anhang|anlage|cap[ií]tulo|capitolo"
    "|secci[oó]n|seção|anexo|ap[eéê]ndice|appendice|hoofdstuk|bijlage|rozdział|глава|раздел|приложение"
    "|slide|פרק|الفصل|付録|附录|附錄|부록|スライド"
)
_NUMBER = compile_lazily(
    rf"""\s*(?:
        (?P<word>(?i:(?P<part>{_PARTS})|{_CHAPTERS}))\s*
            (?P<named>\d+(?:\.\d+)*|(?:[IVXLC]+|[A-Z])\b)\s*[.:–—-]?      # Chapter 2:  Part IV
      | [第제]\s*(?P<counted>\w{{1,5}}?)\s*(?P<counter>[部編编篇章節节条條장절])  # 第3章
      | (?P<dotted>(?:[A-Z]?\d+|[A-Z])(?:[.-]\d+)+)\.?                     # 2.1  A.3  1-2
      | \(?(?P<plain>\d+)[.):]?                                            # 2  2.  (2)
      | \(?(?P<letters>[A-Za-z]|[IVXLC]+|[ivxlc]+)[.)]                     # a)  IV.
    )\s*""",
    re.VERBOSE,
)
_COUNTER_RANKS = {"部": 0, "編": 0, "编": 0, "篇": 0, "節": 2, "节": 2, "절": 2, "条": 3, "條": 3}
_ROMAN_VALUES = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}


class Numbered(NamedTuple):
    """A title in its two parts."""

    number: tuple[str, ...]
    """("2", "1") for "2.1". Empty where there is none."""
    rest: str
    word: str = ""
    """As in "Chapter 2"."""
    rank: int = 1
    """What its words say of its place: 0 for a part, 1 for a chapter, and more below that."""


def split_number(title: str) -> Numbered:
    title = unicodedata.normalize("NFKC", title)
    if not (match := _NUMBER.match(title)):
        return Numbered((), title)
    number = next(filter(None, match.group("named", "counted", "dotted", "plain", "letters")))
    rank = 0 if match["part"] else _COUNTER_RANKS.get(match["counter"], 1)
    return Numbered(tuple(re.split("[.-]", number)), title[match.end() :], match["word"] or "", rank)


def roman_value(numeral: str) -> int:
    values = [_ROMAN_VALUES[letter] for letter in numeral.lower()]
    following = [*values[1:], 0]
    return sum(-value if value < later else value for value, later in zip(values, following, strict=True))
