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


class _PlacedGlyph(Glyph, gc=False):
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
        for row in _rows(self._place(*self._glyphs(start, end))):
            _move_last_space_out(row)
            row.sort(key=attrgetter("middle"), reverse=self._backward)
            yield from map(self._run, _parts(row))

    def _glyphs(self, start: int, end: int) -> tuple[list[range], list[Rect]]:
        """The letters of a ligature, and the halves of a surrogate pair, share one glyph and so one cell."""
        text = self._spelling.text
        spans: list[range] = []
        cells: list[Rect] = []
        latest = None
        for at, cell in enumerate(self._characters.cells(range(start, end)), start):
            if text[at] == NOTHING or (text[at] == " " and cell[1] == cell[3]):
                continue
            if cell == latest:
                spans[-1] = range(spans[-1].start, at + 1)
            else:
                spans.append(range(at, at + 1))
                cells.append(latest := cell)
        return spans, cells

    def _place(self, spans: list[range], cells: list[Rect]) -> list[_PlacedGlyph]:
        characters, firsts = self._characters, [span.start for span in spans]
        objects, origins = map(characters.object, firsts), characters.origins(firsts)
        placed = []
        for span, cell, text, obj, origin in zip(
            spans, cells, self._texts(spans), objects, origins, strict=True
        ):
            style = self._styles.get(obj) or self._add_style(obj, span.start)
            left, _, right, _ = cell
            if (direction := style.direction) is not ACROSS:
                origin *= direction.conjugate()
                left, _, right, _ = project(cell, direction)
            if mark := is_mark(text):
                left, _, right, _ = project(characters.boxes([span.start])[0], direction)
            elif left < origin.real < right:
                left = origin.real  # a tail that reaches under the next glyph does not narrow the gap to it
            is_letter = not mark and bool(text.strip())
            placed.append(
                _PlacedGlyph(left, right, (left + right) / 2, text, span, cell, origin.imag, style, is_letter)
            )
        return placed

    def _texts(self, spans: list[range]) -> list[str]:
        spelling = self._spelling
        texts = spelling.read_each(spans)
        for at, span in enumerate(spans):
            if len(span) > 1 and not any(map(spelling.is_substituted, span)):
                texts[at] = _turn_ligature(texts[at])
        return texts

    def _add_style(self, obj: Handle | None, index: int) -> _Style:
        style = self._styles[obj] = _Style(*self._characters.font(index), self._marking_of(obj))
        return style

    def _run(self, glyphs: Sequence[_PlacedGlyph]) -> Line:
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


def _rows(glyphs: list[_PlacedGlyph]) -> list[list[_PlacedGlyph]]:
    """By baseline. Vowel marks stand above and below theirs, so letters set it."""
    letters = [glyph for glyph in glyphs if glyph.is_letter]
    rows: list[list[_PlacedGlyph]] = []
    latest = None
    for glyph in letters + [glyph for glyph in glyphs if not glyph.is_letter]:
        if len(rows) == 1 and latest and glyph.style is latest.style and glyph.baseline == latest.baseline:
            rows[0].append(glyph)  # nearly every glyph
            continue
        latest = glyph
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


def _move_last_space_out(row: list[_PlacedGlyph]) -> None:
    """Typst draws the space that ends a line over the last glyph, which may be narrower than it."""
    edge = min(map(attrgetter("left"), row))
    for glyph in row:
        if glyph.text == " " and glyph.left - edge < glyph.style.size / 100:
            glyph.middle = edge


def _parts(row: list[_PlacedGlyph]) -> Iterator[list[_PlacedGlyph]]:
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
