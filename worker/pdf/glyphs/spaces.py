"""Which spaces beside Chinese, Japanese and Korean letters the author wrote.

PDFium makes one up in any gap, and some producers draw one that takes no room.
"""

import re
from collections.abc import Iterator, Set

from ....protocol.patterns import compile_lazily
from ....protocol.text import UNSPACED, is_unspaced
from ..pdfium import Handle
from ..text.letters import is_hangul
from ..text.line import GAP_BESIDE_CJK, is_space, project
from ..text.numbering import split_number
from ..text.order import LABEL
from .characters import NOTHING, Characters

_SPACE_BESIDE_CJK = compile_lazily(f" (?:(?<={UNSPACED} )|(?={UNSPACED}))")
_SPACE_BESIDE_HANGUL = compile_lazily(" (?:(?<=[\uac00-\ud7a3] )|(?=[\uac00-\ud7a3]))")

_LONGEST_LABEL = 12
# As shares of the font's size.
_WIDEST_LETTER_SPACING = 2.5
_NO_GAP = 0.1
_NUMBER_GAP, _ROUNDING = 0.3, 0.01
# As shares of a space's own width: its room but for rounding, too little, and less than any line leaves it.
_FULL, _SQUEEZED, _CRUSHED = 0.97, 0.9, 0.5


class Spaces:
    def __init__(self, characters: Characters, text: str, invisible: Set[Handle]) -> None:
        """`invisible` objects are an OCR layer."""
        self._characters = characters
        self._text = text
        self._invisible = invisible

    def corrections(self) -> dict[int, str]:
        beside_cjk, beside_hangul = (
            [] if self._text.isascii() else list(map(re.Match.start, pattern.finditer(self._text)))
            for pattern in (_SPACE_BESIDE_CJK, _SPACE_BESIDE_HANGUL)
        )
        false = [*self._find_korean_gaps(beside_hangul), *self._find_padding(beside_cjk + beside_hangul)]
        meant = {at: meaning for at in beside_cjk if (meaning := self._meaning(at)) != " "}
        return meant | dict.fromkeys(false, NOTHING)

    def _sides(self, at: int) -> tuple[str, str]:
        """The characters before and after a space. Empty at the end of a line."""
        return self._text[at - 1 : at].strip(), self._text[at + 1 : at + 2].strip()

    def _meaning(self, at: int) -> str:
        """What a space beside a Chinese or Japanese character stands for."""
        before, after = self._sides(at)
        between_cjk = is_unspaced(before) and is_unspaced(after)
        is_generated = self._characters.is_generated(at)
        if not (before and after):
            return NOTHING if is_generated or self._is_recognized(at) else " "
        if not (is_generated or between_cjk):
            return " "
        if (gap := self._characters.gap(at - 1, at + 1)) is None:
            return "\n" if is_generated else " "
        if is_generated and self._ends_number(at, gap):
            return " "
        if is_generated:
            is_false = not is_space(gap, before, after) or (between_cjk and self._is_letter_spacing(at, gap))
        else:
            is_false = gap < _NO_GAP or (self._is_recognized(at - 1) and gap < _WIDEST_LETTER_SPACING)
        return NOTHING if is_false else " "

    def _ends_number(self, at: int, gap: float) -> bool:
        """Typst parts a heading's number from its title by little more than the gap between two scripts."""
        return abs(gap - _NUMBER_GAP) <= _ROUNDING and self._follows_label(at)

    def _follows_label(self, at: int) -> bool:
        """Whether the line so far is only a number or a bullet."""
        start = self._text[max(0, at - _LONGEST_LABEL) : at].rpartition("\n")[2]
        numbered = split_number(start)
        return bool(LABEL.fullmatch(start) or (numbered.number and not numbered.rest))

    def _is_letter_spacing(self, at: int, gap: float) -> bool:
        """Letter-spacing parts all glyphs alike. A space is wider than the gaps beside it."""
        beside = [*self._gap_next_to(at - 1, -1), *self._gap_next_to(at + 1, 1)]
        return gap < _WIDEST_LETTER_SPACING and gap - min(beside, default=gap) < GAP_BESIDE_CJK

    def _gap_next_to(self, at: int, step: int) -> Iterator[float]:
        """From a glyph to the one before or after it on its line, if there is one."""
        other = at + step + step * (self._text[at + step : at + step + 1] == " ")
        if 0 <= other < len(self._text) and not self._text[other].isspace():
            yield self._characters.gap(min(at, other), max(at, other)) or 0

    def _is_recognized(self, at: int) -> bool:
        """OCR engines put a space after each word of any script, in text that is not painted."""
        return self._characters.object(at) in self._invisible

    def _find_korean_gaps(self, spaces: list[int]) -> Iterator[int]:
        """Word also puts a quarter of an em between Hangul and Latin, where other spaces are drawn."""
        is_generated = self._characters.is_generated
        within = {at for at in spaces if all(map(is_hangul, self._sides(at)))}
        if 2 * sum(map(is_generated, within)) < len(within):
            for at in spaces:
                is_guess = at not in within and all(self._sides(at)) and is_generated(at)
                if is_guess and (self._characters.gap(at - 1, at + 1) or 1) < GAP_BESIDE_CJK:
                    yield at

    def _find_padding(self, spaces: list[int]) -> list[int]:
        """LibreOffice draws a lone space where the script changes, into a gap that is too narrow for it."""
        lone = list(filter(self._is_lone, spaces))
        # Word draws the tab after a list's number as a space, however little room is left for it.
        changes = (at for at in lone if self._is_change_of_script(at) and not self._follows_label(at))
        rooms = {at: self._room(at) for at in changes}
        if 2 * sum(room < _SQUEEZED for room in rooms.values()) <= len(rooms):
            return [at for at, room in rooms.items() if room < _CRUSHED]
        at_line_end = [
            at for at in lone if is_unspaced("".join(self._sides(at))) and not all(self._sides(at))
        ]
        return [at for at, room in rooms.items() if room < _FULL] + at_line_end

    def _is_lone(self, at: int) -> bool:
        """Whether a space is drawn, but not with the text on either side of it."""
        own = self._characters.object(at)
        return own is not None and self._characters.object(at - 1) != own != self._characters.object(at + 1)

    def _is_change_of_script(self, at: int) -> bool:
        sides = self._sides(at)
        return all(sides) and sum(is_unspaced(side) or is_hangul(side) for side in sides) == 1

    def _room(self, at: int) -> float:
        """The gap that a space stands in, as a share of its own width."""
        direction, _ = self._characters.font(at)
        left, _, right, _ = project(self._characters.cell(at), direction)
        gap = self._characters.gap(at - 1, at + 1)
        if gap is None or gap > GAP_BESIDE_CJK or right <= left:
            return 1
        return gap * self._characters.font(at - 1)[1] / (right - left)
