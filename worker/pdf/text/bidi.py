"""From the order in which glyphs stand on a line to the order in which they are read.

This undoes Unicode's bidirectional algorithm (UAX 9), which no library does: a page shows only the outcome.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter, sub

from msgspec import Struct

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

# Names and code are in Latin letters, so this share of right-to-left ones can be enough for a page.
_RIGHT_TO_LEFT_SHARE = 0.3
# As a share of the font's size: a gap that parts two words, and the same where most spaces are drawn.
_WORD_GAP, _GAP_AMONG_SPACES = 0.09, 0.15

# A glyph's class as one letter: Left to right, Right to left, Digit, a Separator within numbers, a sign that
# Touches one, white space, or neutral.
_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "D", "AN": "D", "CS": "S", "ES": "S", "ET": "T", "WS": " "}
_NEUTRAL = "n"
_ONLY_LETTERS = str.maketrans("", "", "DST n")
_NUMBER = "(?:(?<!T)T+)?D+(?:SD+)*T*"
# Latin words with whatever stands between them and the numbers that go with them, or else one number.
_FORWARD_IN_RIGHT_TO_LEFT = re.compile(f"(?:{_NUMBER}S?)?L(?:[^R]*[LD])?T*|{_NUMBER}")
_BACKWARD_IN_LEFT_TO_RIGHT = re.compile("R(?:[^L]*R)?")

_OPENING, _CLOSING = "([{«‹<", ")]}»›>"
_MIRROR = dict(zip(_OPENING + _CLOSING, _CLOSING + _OPENING, strict=True))
_PAIRED = frozenset("()[]{}«»")
# Neither a space nor one of these stands between a bracket and the words inside it.
_OUTSIDE_BRACKETS = " ,;:،؛"


class Glyph(Struct, gc=False):
    """Its text is in reading order: a ligature has several letters."""

    left: float
    right: float
    middle: float
    text: str


@lru_cache(maxsize=1024)
def is_mark(text: str) -> bool:
    return bool(text) and all(unicodedata.category(character) == "Mn" for character in text)


def is_right_to_left(page: str) -> bool:
    share = len(RIGHT_TO_LEFT.findall(page)) / (sum(map(str.isalpha, page)) or 1)
    ends = (word for line in page.splitlines() for words in [line.split()] for word in words[:1] + words[-1:])
    return share > 0.5 or (share > _RIGHT_TO_LEFT_SHARE and any(map(RIGHT_TO_LEFT.search, ends)))


def read_line(glyphs: Iterable[Glyph], size: float, page_is_right_to_left: bool) -> str:
    texts, _ = _from_left_to_right(glyphs, size)
    return "".join(_read(texts, page_is_right_to_left)[0])


def read_glyphs(glyphs: Iterable[Glyph], size: float, page_is_right_to_left: bool) -> list[tuple[str, Glyph]]:
    """What `read_line` joins, less the spaces: each letter with its marks, and the glyph that draws it."""
    texts, letters = _from_left_to_right(glyphs, size)
    inked = dict(zip((at for at, text in enumerate(texts) if text.strip()), letters, strict=True))
    read = zip(*_read(texts, page_is_right_to_left), strict=True)
    return [(text, inked[at]) for text, at in read if at in inked]


def _read(texts: list[str], page_is_right_to_left: bool) -> tuple[list[str], list[int]]:
    """The texts in reading order, and the index that each had."""
    classes = "".join(map(_class_of, texts))
    strong = classes.translate(_ONLY_LETTERS)
    if page_is_right_to_left or strong[:1] == strong[-1:] == "R" or strong.count("R") > strong.count("L"):
        return _read_backward(texts, classes)
    texts, order = list(texts), list(range(len(texts)))
    for phrase in _BACKWARD_IN_LEFT_TO_RIGHT.finditer(classes):
        start, end = phrase.span()
        texts[start:end], within = _read_backward(texts[start:end], phrase[0])
        order[start:end] = (start + at for at in within)
    return texts, order


def _from_left_to_right(glyphs: Iterable[Glyph], size: float) -> tuple[list[str], Iterator[Glyph]]:
    """Each letter with its vowel marks, and a space in each gap. Also the glyph of each letter."""
    ordered = sorted(glyphs, key=attrgetter("middle"))
    letters = [glyph for glyph in ordered if not is_mark(glyph.text)]
    marks = [glyph for glyph in ordered if is_mark(glyph.text)] if len(letters) < len(ordered) else []
    texts = _with_marks(letters, marks) if marks else [glyph.text for glyph in letters]
    reaches = accumulate([glyph.right for glyph in letters], max)
    rooms = enumerate(map(sub, [glyph.left for glyph in letters[1:]], reaches), 1)
    gaps = [(at, room) for at, room in rooms if room > _WORD_GAP * size]
    word_gap = _GAP_AMONG_SPACES if texts.count(" ") > len(gaps) / 2 else _WORD_GAP
    for at, room in reversed(gaps):
        if room > word_gap * size:
            texts.insert(at, " ")
    return list(filter(None, texts)), (glyph for glyph in letters if glyph.text.strip())


def _with_marks(letters: Sequence[Glyph], marks: Iterable[Glyph]) -> list[str]:
    """A mark belongs to the nearest letter. Both come from left to right."""
    texts = [glyph.text for glyph in letters]
    places = [at for at, text in enumerate(texts) if text.strip()]
    nearest = 0
    for mark in marks if places else ():
        middle = (mark.left + mark.right) / 2
        while (
            nearest + 1 < len(places)
            and middle > (letters[places[nearest]].right + letters[places[nearest + 1]].left) / 2
        ):
            nearest += 1
        texts[places[nearest]] += mark.text
    return texts


@lru_cache(maxsize=1024)
def _class_of(text: str) -> str:
    return _CLASSES.get(unicodedata.bidirectional(text.strip()[:1] or " "), _NEUTRAL)


def _read_backward(texts: list[str], classes: str) -> tuple[list[str], list[int]]:
    texts, pairs = _shape_brackets(texts, classes)
    forward = list(classes)
    for opening, closing in pairs:
        # Brackets after a Latin word, with only Latin inside, go with that word.
        before = classes[max(0, opening - 3) : opening].rstrip(" ")[-1:]
        if before == "L" and "R" not in classes[opening:closing]:
            forward[opening] = forward[closing] = "L"
    mirrored = list(map(_MIRROR.get, texts, texts))
    order = list(range(len(texts)))
    for phrase in _FORWARD_IN_RIGHT_TO_LEFT.finditer("".join(forward)):
        start, end = phrase.span()
        mirrored[start:end], order[start:end] = texts[start:end][::-1], order[start:end][::-1]
    return mirrored[::-1], order[::-1]


def _shape_brackets(texts: list[str], classes: str) -> tuple[list[str], list[tuple[int, int]]]:
    """Turn each bracket as it looks on the page, and find the pairs.

    Fonts give a mirrored bracket either character, and PDFium mirrors some again, so its neighbours decide.
    """
    shaped = list(texts)
    pairs: list[tuple[int, int]] = []
    unclosed: dict[str, list[int]] = {}
    for at, text in () if _PAIRED.isdisjoint(texts) else enumerate(texts):
        if text in _PAIRED:
            opening = text if text in _OPENING else _MIRROR[text]
            waiting = unclosed.setdefault(opening, [])
            if _opens(texts, classes, at, bool(waiting)):
                shaped[at] = opening
                waiting.append(at)
            else:
                shaped[at] = _MIRROR[opening]
                pairs += [(waiting.pop(), at)] if waiting else []
    return shaped, pairs


def _opens(texts: list[str], classes: str, at: int, one_is_open: bool) -> bool:
    """Whether the words that a bracket encloses stand on its right."""
    left, right = (texts[side] if 0 <= side < len(texts) else " " for side in (at - 1, at + 1))
    free_on_left = left in _OUTSIDE_BRACKETS or ((left in _PAIRED or left in ".!?؟") and not one_is_open)
    free_on_right = right in _OUTSIDE_BRACKETS or ((right in _PAIRED or right == ".") and one_is_open)
    if free_on_left != free_on_right:
        return free_on_left
    if "R" not in classes[max(0, at - 2) : at + 3] and "L" in classes[max(0, at - 2) : at]:
        return texts[at] in _OPENING
    return not one_is_open
