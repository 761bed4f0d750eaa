"""Runs from a line with right-to-left letters, glyph by glyph.

PDFium turns parts of such a line around, and not always rightly. So only the glyphs' places count.
"""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter

from msgspec import Struct

from ....protocol.values import Rect
from ..pdfium import Handle
from ..text.bidi import RIGHT_TO_LEFT, Glyph, is_mark, read_line
from ..text.line import ACROSS, COLUMN_GAP, LINE_SHIFT, Line, enclose, project
from .characters import NOTHING, Characters
from .marks import Marking
from .spelling import Spelling

_LAM, _ALEFS, _ALLAH = "\u0644", "\u0622\u0623\u0625\u0627", "\u0644\u0644\u0647"
# PDFium makes one line of two where the first ends in a hyphen.
_ROWS_AT_ONCE = 3


class _Style(Struct, gc=False):
    """What the glyphs of one text object share."""

    direction: complex
    size: float
    marking: Marking


class _Placed(Glyph, gc=False):
    span: range
    cell: Rect
    baseline: float
    style: _Style
    is_letter: bool
    """It is neither a space nor a vowel mark."""


class RightToLeftRuns:
    def __init__(
        self,
        characters: Characters,
        spelling: Spelling,
        marking_of: Callable[[Handle | None], Marking],
        page_is_right_to_left: bool,
    ) -> None:
        self._characters = characters
        self._spelling = spelling
        self._marking_of = marking_of
        self._backward = page_is_right_to_left
        self._styles: dict[Handle | None, _Style] = {}

    def read(self, start: int, end: int) -> Iterator[Line]:
        for row in _rows([self._place(span, cell) for span, cell in self._glyphs(start, end)]):
            _move_last_space_out(row)
            row.sort(key=attrgetter("middle"), reverse=self._backward)
            yield from map(self._run, _parts(row))

    def _glyphs(self, start: int, end: int) -> list[tuple[range, Rect]]:
        """The letters of a ligature, and the halves of a surrogate pair, share one glyph and so one cell."""
        text = self._spelling.text
        glyphs: list[tuple[range, Rect]] = []
        latest = None
        for at, cell in enumerate(map(self._characters.cell, range(start, end)), start):
            if text[at] == NOTHING or (text[at] == " " and cell[1] == cell[3]):
                continue
            if cell == latest:
                glyphs[-1] = range(glyphs[-1][0].start, at + 1), cell
            else:
                glyphs.append((range(at, at + 1), cell))
            latest = cell
        return glyphs

    def _place(self, span: range, cell: Rect) -> _Placed:
        characters, first = self._characters, span.start
        obj = characters.object(first)
        style = self._styles.get(obj) or self._styles.setdefault(
            obj, _Style(*characters.font(first), self._marking_of(obj))
        )
        text = self._spelling.read(first, span.stop)
        if len(span) > 1 and not any(map(self._spelling.is_substituted, span)):
            text = _turn_ligature(text)
        origin = characters.origin(first) * style.direction.conjugate()
        if mark := is_mark(text):
            left, _, right, _ = project(characters.boxes([first])[0], style.direction)
        else:
            left, _, right, _ = cell if style.direction is ACROSS else project(cell, style.direction)
            # A tail that reaches under the next glyph does not narrow the gap to it.
            left = origin.real if left < origin.real < right else left
        is_letter = not mark and bool(text.strip())
        return _Placed(left, right, (left + right) / 2, text, span, cell, origin.imag, style, is_letter)

    def _run(self, glyphs: Sequence[_Placed]) -> Line:
        letters = [glyph for glyph in glyphs if glyph.is_letter] or glyphs
        main = letters[len(letters) // 2]
        direction, size, marking = main.style.direction, main.style.size, main.style.marking
        text = read_line(glyphs, size, self._backward)
        rect = enclose([glyph.cell for glyph in letters])
        left, right = min(letters[0].left, letters[-1].left), max(letters[0].right, letters[-1].right)
        spans = tuple([glyph.span for glyph in glyphs])
        return Line(
            text,
            rect,
            direction,
            left,
            right,
            main.baseline,
            size,
            spans,
            marking.keys,
            marking.artifact,
            tuple(glyphs),
        )


def _rows(glyphs: list[_Placed]) -> list[list[_Placed]]:
    """By baseline. Vowel marks stand above and below theirs, so letters set it."""
    rows: list[list[_Placed]] = []
    for glyph in sorted(glyphs, key=attrgetter("is_letter"), reverse=True):
        reach = glyph.style.size * (LINE_SHIFT if glyph.is_letter else 1)
        for row in rows[-_ROWS_AT_ONCE:]:
            if (
                abs(glyph.baseline - row[0].baseline) <= reach
                and glyph.style.direction == row[0].style.direction
            ):
                row.append(glyph)
                break
        else:
            rows.append([glyph])
    return rows


def _move_last_space_out(row: list[_Placed]) -> None:
    """Typst draws the space that ends a line over the last glyph, which may be narrower than it."""
    edge = min(map(attrgetter("left"), row))
    for glyph in row:
        if glyph.text == " " and glyph.left - edge < glyph.style.size / 100:
            glyph.middle = edge


def _parts(row: list[_Placed]) -> Iterator[list[_Placed]]:
    """A line's glyphs, divided where the marks change and at gaps between columns."""
    start, latest = 0, None
    for at, glyph in enumerate(row):
        if not glyph.is_letter:
            continue
        if latest:
            gap = COLUMN_GAP * glyph.style.size
            is_far = glyph.left - latest.right > gap or latest.left - glyph.right > gap
            if is_far or not (
                glyph.style is latest.style or glyph.style.marking.is_like(latest.style.marking)
            ):
                yield row[start:at]
                start = at
        latest = glyph
    yield row[start:]


def _turn_ligature(letters: str) -> str:
    """PDFium reverses right-to-left text, and with it the letters within one glyph."""
    # These two have code points of their own, which PDFium spells out the right way round.
    is_spelled_out = (letters[:1] == _LAM and letters[-1] in _ALEFS) or letters.endswith(_ALLAH)
    if is_spelled_out or not RIGHT_TO_LEFT.search(letters):
        return letters
    return letters if is_mark(letters[-1]) and not is_mark(letters[0]) else letters[::-1]
