"""Corrections to PDFium's characters. Each keeps one code point for each index."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import lru_cache
from itertools import groupby
from math import hypot

from ....protocol.values import Rect
from ...normalization import SOFT_HYPHEN, UNKNOWN, respell
from .. import pdfium
from ..pdfium import Handle
from ..text.line import is_space
from .accents import Accent, find_accents
from .characters import NOTHING, WRAP_HYPHEN, Characters
from .letter_spacing import find_letter_spacing
from .marks import Marking
from .spaces import Spaces

_UNUSUAL = re.compile("[^ -~\r\n]+")
_USUAL = bytes(range(0x20, 0x7F)) + b"\r\n"
_SOFT_HYPHEN_IN_LINE = re.compile("\xad(?<!-\xad)(?! ?\r| ?$)")
_SURROGATE = re.compile("[\ud800-\udfff]")
# In right-to-left text PDFium reverses the halves of a surrogate pair too.
_REVERSED_PAIR = re.compile("[\udc00-\udfff][\ud800-\udbff]")
# Some fonts give their one hyphen glyph all the characters that share it.
_MANIFOLD_HYPHEN = re.compile("-\xad\u2010?")

# As a share of the font's size.
_BOLD_OFFSET = 0.12
_OBJECTS_THAT_PDFIUM_COMPARES = 5
# Up to so many characters, as in any title, each is asked whether it has Unicode.
_FEW = 256


class Spelling:
    """The characters that a reader sees."""

    def __init__(
        self, characters: Characters, text: str, inkless: Set[Handle], invisible: Set[Handle]
    ) -> None:
        """`text` is PDFium's. `inkless` objects draw a space, and `invisible` ones are an OCR layer."""
        self._characters = characters
        self._inkless = inkless
        self.text = text
        self._substitutes: dict[int, str] = {}
        """Where one index stands for none or for several characters."""
        self._overlaid: set[int] = set()
        """Accents and doubles, which are drawn but not read."""
        self.lines = self._find_lines()
        """Where each of PDFium's lines starts and ends."""
        self._correct({at: self._unmapped(at) for at in self._find_unmapped()})
        if doubles := list(self._find_doubles()):
            self._take_out(doubles)
        if accents := find_accents(characters, self.text):
            self._compose(accents)
        self._close_up(list(find_letter_spacing(characters, self.text, self.lines)))
        if not self.text.isascii():
            self._correct(Spaces(characters, self.text, invisible).corrections())
            self._correct(dict.fromkeys(self._find_hard_hyphens(), "-"))

    def read(self, start: int, end: int) -> str:
        text = self.text[start:end]
        if self._substitutes and not self._substitutes.keys().isdisjoint(range(start, end)):
            text = "".join(map(self._substitutes.get, range(start, end), text))
        elif text.isascii() and text.isprintable():
            return text
        return _spell_glyph(text) if end - start == 1 else _spell(text)

    def read_each(self, glyphs: Iterable[range]) -> list[str]:
        text, substitutes = self.text, self._substitutes
        return [
            _spell_glyph(text[span.start : span.stop])
            if not substitutes or substitutes.keys().isdisjoint(span)
            else self.read(span.start, span.stop)
            for span in glyphs
        ]

    def read_glyph(self, index: int) -> str:
        """The first half of a surrogate pair stands for both, and a soft hyphen for nothing."""
        character = self.text[index]
        if "\ud800" <= character <= "\udfff":
            return self.read(index, index + 2) if character < "\udc00" else ""
        return self.read(index, index + 1).replace(SOFT_HYPHEN, "")

    def inked(self, spans: Iterable[range]) -> list[int]:
        """The glyphs that are no white space."""
        text, overlaid = self.text, self._overlaid
        return [at for span in spans for at in span if not text[at].isspace() or at in overlaid]

    def is_substituted(self, index: int) -> bool:
        return index in self._substitutes

    def substitute_actual_text(self, marking_of: Callable[[Handle], Marking]) -> None:
        """The first glyph under an `ActualText` stands for all of it, and the others for nothing."""
        latest: dict[object, int] = {}
        end = 0
        for obj, group in groupby(map(self._characters.object, range(len(self.text)))):
            start, end = end, end + len(list(group))
            if obj and (stand_in := marking_of(obj).stand_in):
                earlier = latest.get(stand_in.source)
                first = earlier if earlier is not None and self.text[earlier:start].isspace() else start
                self._substitutes |= dict.fromkeys(range(first, end), "")
                if earlier is None:
                    self._substitutes[start] = stand_in.text.replace("\n", " ")
                latest[stand_in.source] = end

    def _correct(self, corrections: dict[int, str]) -> None:
        if corrections:
            characters = list(self.text)
            for at, character in corrections.items():
                characters[at] = character
            self.text = "".join(characters)
            self.lines = self._find_lines()

    def _find_lines(self) -> list[tuple[int, int]]:
        """A hyphen at a wrap ends its line, though PDFium puts no break after it."""
        cut = self.text.replace("\r", "\n").replace(WRAP_HYPHEN, WRAP_HYPHEN + "\n")
        lines, start = [], 0
        for line in cut.split("\n"):
            if line:
                lines.append((start, start := start + len(line)))
            start += line[-1:] != WRAP_HYPHEN
        return lines

    def _find_unmapped(self) -> Iterator[int]:
        """PDFium gives a glyph's code where it has no Unicode, so such glyphs mostly look unusual."""
        everything = range(len(self.text))
        if len(everything) > _FEW:
            ends = [at for start, end in self.lines for at in (start, end - 1)]
            if next(self._characters.unmapped(ends + self._find_unusual()), None) is None:
                return iter(())
        return self._characters.unmapped(everything)

    def _find_unusual(self) -> list[int]:
        if self.text.isascii() and not self.text.encode().translate(None, _USUAL):
            return []
        return [at for found in _UNUSUAL.finditer(self.text) for at in range(*found.span())]

    def _unmapped(self, at: int) -> str:
        obj, code = self._characters.object(at), self.text[at]
        if obj in self._inkless or code == " ":
            return " "
        # PDFium does not read the names of a Type 3 font's glyphs, whose codes are ASCII's by custom.
        is_ascii = " " <= code <= "~" or code == WRAP_HYPHEN
        return code if is_ascii and pdfium.has_type_3_font(obj) else UNKNOWN

    def _find_doubles(self) -> Iterator[int]:
        """Glyphs that are drawn again for a bold look. PDFium itself looks only a few objects back."""
        object_at = self._characters.object
        for start, end in self.lines:
            if object_at(start) != object_at(end - 1) and self._may_be_doubled(range(start, end)):
                yield from self._doubles(range(start, end))

    def _may_be_doubled(self, span: range) -> bool:
        count = self._characters.count_objects(span)
        if 5 * count > 3 * len(span):  # an object for each glyph
            start = self.text[span.start : span.stop].replace(" ", "")[:4]
            return len(start) == 4 and start[::2] == start[1::2]
        boxes = self._characters.object_boxes(count) if count > _OBJECTS_THAT_PDFIUM_COMPARES else []
        return any(map(_coincide, boxes, boxes[1:]))

    def _doubles(self, span: range) -> Iterator[int]:
        characters = self._characters
        reach = _BOLD_OFFSET * characters.font(span[0])[1]
        seen: dict[tuple[str, int], list[tuple[complex, Handle]]] = {}
        for at in span:
            origin = characters.origin(at)
            # `abs` of a complex NaN raises OverflowError whenever C's `errno` is left over from before.
            if self.text[at].isspace() or not hypot(origin.real, origin.imag) < 1e9 * reach:
                continue
            obj, cell = characters.object(at), int((origin.real + origin.imag / 2) // (2 * reach))
            near = (each for step in (-1, 0, 1) for each in seen.get((self.text[at], cell + step), ())[-4:])
            if any(other != obj and abs(there - origin) < reach for there, other in near):
                yield at
            else:
                seen.setdefault((self.text[at], cell), []).append((origin, obj))

    def _compose(self, accents: list[Accent]) -> None:
        for _, letter, mark in accents:
            base = self._substitutes.get(letter, self.text[letter]).replace("ı", "i").replace("ȷ", "j")
            self._substitutes[letter] = unicodedata.normalize("NFC", base + mark)
        self._take_out([accent for accent, _, _ in accents], beside=[letter for _, letter, _ in accents])

    def _take_out(self, indexes: Sequence[int], beside: Iterable[int] = ()) -> None:
        """PDFium put spaces and breaks around these glyphs, which may part nothing once they are gone."""
        self._overlaid.update(indexes)
        self._correct(dict.fromkeys(indexes, NOTHING))
        gaps = {self._gap_around(at + step) for at in (*indexes, *beside) for step in (-1, 1)}
        for before, after in filter(None, gaps):
            if (gap := self._characters.gap(before, after)) is not None:
                between = range(before + 1, after)
                spaced = is_space(gap, self.text[before], self.text[after])
                self._substitutes |= dict.fromkeys(between, "") | {before + 1: " " if spaced else ""}

    def _close_up(self, spaces: list[int]) -> None:
        self._correct(dict.fromkeys(spaces, NOTHING))
        for at in spaces:
            self._substitutes.pop(at, None)

    def _gap_around(self, at: int) -> tuple[int, int] | None:
        """The glyphs on each side of white space."""
        text = self.text
        if not (0 <= at < len(text) and text[at].isspace()):
            return None
        start, end = max(0, at - _FEW), min(len(text), at + _FEW)
        before, after = start + len(text[start:at].rstrip()) - 1, end - len(text[at:end].lstrip())
        return (before, after) if before >= start and after < end else None

    def _find_hard_hyphens(self) -> Iterator[int]:
        """Some embedded fonts map their one hyphen to the soft hyphen, which is then drawn within a line."""
        for at in map(re.Match.start, _SOFT_HYPHEN_IN_LINE.finditer(self.text)):
            [(left, bottom, right, top)] = self._characters.boxes([at])
            has_ink = min(right - left, top - bottom) > self._characters.font(at)[1] / 100
            if has_ink and pdfium.has_embedded_font(self._characters.object(at)):
                yield at


def _spell(text: str) -> str:
    if _SURROGATE.search(text):
        text = text[::-1] if _REVERSED_PAIR.fullmatch(text) else text
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    text = respell(text.replace(WRAP_HYPHEN, "-"))
    return _MANIFOLD_HYPHEN.sub("-", text) if SOFT_HYPHEN in text else text


_spell_glyph = lru_cache(maxsize=1024)(_spell)


def _coincide(one: Rect, other: Rect) -> bool:
    """Whether two boxes of one size lie on each other."""
    reach = (one[3] - one[1]) / 4
    return (
        abs(one[0] - other[0]) < reach and abs(one[3] - other[3]) < reach and abs(one[2] - other[2]) < reach
    )
