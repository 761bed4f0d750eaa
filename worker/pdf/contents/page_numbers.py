"""The page number at the end of a line, and the leader of dots before it."""

from typing import NamedTuple

from ....protocol.patterns import compile_lazily
from ..text.line import Line
from ..text.numbering import roman_value

LEADERS = ".·…‥・･．⋯∙•_․‧\ufffd-"
FILLING = LEADERS + " \t\u3000\xa0"
_ROMAN = "(?=[ivxl])l?x{0,3}(?:ix|iv|v?i{0,3})"
# "12", "3-79", "A-2" or "iv", at the end of a line.
_PAGE_NUMBER = compile_lazily(
    rf"(?:(?<![\w-])(\d{{1,2}}|[A-Z]{{1,3}}) ?[-–‐] ?)?(?<!\d)(\d{{1,4}})$|(?<!\w)((?ai:{_ROMAN}))$"
)
_DASHES = ("-", "–", "—")
# "- 12 -"
_FRAMED_NUMBER = compile_lazily(r"[-–—] ?(\d{1,4}) ?[-–—]$")
_LONGEST_PAGE_NUMBER = 12


class PageNumber(NamedTuple):
    series: str
    """What pages are counted within: "" for plain numbers, "roman", or the chapter in "3-79"."""
    value: int
    printed: str


def ends_in_number(line: Line) -> bool:
    return split_page_number(line.text)[1] is not None


def ends_in_leader_and_number(line: Line) -> bool:
    before, number = split_page_number(line.text)
    return number is not None and has_leader(before)


def read_page_number(text: str) -> PageNumber | None:
    """The page number that is the whole of this text, or None."""
    before, number = split_page_number(text.strip())
    return None if before else number


def split_page_number(text: str) -> tuple[str, PageNumber | None]:
    text = text.rstrip()
    if text.endswith(_DASHES) and (framed := _FRAMED_NUMBER.search(text, _tail_of(text))):
        return text[: framed.start()], PageNumber("", int(framed[1]), framed[0])
    last = text[-1:]
    if not (last.isdecimal() or last in "ivxlIVXL"):
        return text, None
    if not (match := _PAGE_NUMBER.search(text, _tail_of(text))):
        return text, None
    chapter, digits, roman = match.groups()
    series, value = ("roman", roman_value(roman)) if roman else (chapter or "", int(digits))
    return text[: match.start()], PageNumber(series, value, match[0])


def _tail_of(text: str) -> int:
    return max(len(text) - _LONGEST_PAGE_NUMBER, 0)


def has_leader(text: str) -> bool:
    """A leader has two marks, or one that stands apart, since a long title leaves room for no more."""
    filling = text[len(text.rstrip(FILLING)) :]
    marks = "".join(filling.split())
    return len(marks) > 1 or (marks in tuple(".…‥⋯") and (marks != "." or filling != marks))
