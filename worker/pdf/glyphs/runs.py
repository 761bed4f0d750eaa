"""From PDFium's characters to runs: the parts of lines that have one set of marks.

PDFium is asked about the two ends of each of its lines, and about the inside only where those differ.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from ....protocol.text import is_unspaced
from ..pdfium import Handle
from ..text.bidi import RIGHT_TO_LEFT, Glyph, is_mark, read_line, share_right_to_left
from ..text.line import ACROSS, COLUMN_GAP, DOWN, LINE_SHIFT, Line, enclose, project
from .characters import FAR, NOTHING, Characters
from .marks import UNMARKED, Label
from .spelling import LINE, Spelling

_LAM, _ALEFS, _ALLAH = "\u0644", "\u0622\u0623\u0625\u0627", "\u0644\u0644\u0647"
# A page is read from right to left where this share of its letters is. Names and code are in Latin ones.
_RIGHT_TO_LEFT_SHARE = 0.3
# As a share of the font's size: few fonts have wider letters on average.
_WIDE_LETTER = 0.62
# Vertical text, where each glyph is a line to PDFium, has at least so many under each other.
_SHORTEST_COLUMN = 3


class Runs:
    def __init__(
        self, characters: Characters, spelling: Spelling, label_of: Callable[[Handle], Label] | None
    ) -> None:
        """With no `label_of`, the page has no marks that matter."""
        self._characters = characters
        self._spelling = spelling
        self._text = spelling.text
        self._label_of = label_of
        self._scales: dict[float, float] = {}
        self._has_right_to_left = not self._text.isascii() and bool(RIGHT_TO_LEFT.search(self._text))
        self.right_to_left = (
            self._has_right_to_left and share_right_to_left(self._text) > _RIGHT_TO_LEFT_SHARE
        )

    def read(self) -> list[Line]:
        """In PDFium's order, which is that of painting but within a line."""
        runs: list[Line] = []
        for line in LINE.finditer(self._text):
            start, end = line.span()
            if self._has_right_to_left and RIGHT_TO_LEFT.search(line[0]):
                runs += self._glyph_by_glyph(start, end)
            else:
                self._divide(start, end, runs)
        runs = [run for run in runs if abs(sum(run.rect) + run.baseline + run.size) < FAR]
        return _without_doubles(runs if self._text.isascii() else _with_columns(runs))

    def _label(self, index: int) -> Label:
        obj = self._characters.object(index) if self._label_of else None
        return self._label_of(obj) if obj and self._label_of else UNMARKED

    def _divide(self, start: int, end: int, runs: list[Line]) -> None:
        for span, label in self._by_label(*self._drawn(start, end)):
            self._by_place(span.start, span.stop, label, runs)

    def _drawn(self, start: int, end: int) -> tuple[int, int]:
        """Without the spaces at each end that PDFium made up."""
        text, is_generated = self._text, self._characters.is_generated
        while start < end and text[start] <= " " and is_generated(start):
            start += 1
        while start < end and text[end - 1] <= " " and is_generated(end - 1):
            end -= 1
        return start, end

    def _by_label(self, start: int, end: int) -> Iterator[tuple[range, Label]]:
        while start < end:
            label, low, high = self._label(start), start, end - 1
            if _same_marks(self._label(high), label):
                yield range(start, end), label
                return
            while high - low > 1:
                middle = (low + high) // 2
                drawn = middle if self._characters.object(middle) else middle - 1
                low, high = (middle, high) if _same_marks(self._label(drawn), label) else (low, middle)
            yield range(*self._drawn(start, high)), label
            start, end = self._drawn(high, end)

    def _by_place(self, start: int, end: int, label: Label, runs: list[Line]) -> None:
        """PDFium misses some line breaks, and makes one line of columns that are painted in turn."""
        text = self._text[start:end]
        first, last = end - len(text.lstrip()), start + len(text.rstrip()) - 1
        if first > last:
            first = last = start
        run = self._measure(start, end, first, last, label)
        cuts = (
            [self._middle(first, last)] if run is None else () if label.keys else self._gaps(run, first, last)
        )
        if run and not cuts:
            runs.append(run)
            return
        for piece in zip((start, *cuts), (*cuts, end), strict=True):
            piece = self._drawn(*piece)
            if piece[0] < piece[1]:
                self._by_place(*piece, label, runs)

    def _middle(self, first: int, last: int) -> int:
        """Never the second half of a surrogate pair."""
        middle = (first + last + 1) // 2
        if "\udc00" <= self._text[middle] <= "\udfff":
            return middle + 1 if middle < last else max(middle - 1, first + 1)
        return middle

    def _measure(self, start: int, end: int, first: int, last: int, label: Label) -> Line | None:
        """None where the first and the last glyph are on two baselines."""
        characters = self._characters
        one, other = characters.cell(first), characters.cell(last)
        rect = min(one[0], other[0]), min(one[1], other[1]), max(one[2], other[2]), max(one[3], other[3])
        direction, size = self._font(first)
        origin, final = characters.origin(first), characters.origin(last)
        if direction is not ACROSS:
            origin, final = origin * direction.conjugate(), final * direction.conjugate()
        baseline, is_column = origin.imag, False
        if abs(baseline - final.imag) > size / 10:
            # One end is raised or lowered. The glyph in the middle says which.
            middle = (first + last) // 2
            middle += self._text[middle].isspace()
            between = (characters.origin(middle) * direction.conjugate()).imag
            if abs(between - final.imag) < abs(between - baseline):
                baseline, size = final.imag, self._font(last)[1]
            if abs(origin.imag - final.imag) > LINE_SHIFT * size:
                drop = origin - final
                is_column = abs(drop.real) < size / 2 and drop.imag > size * (last - first) / 3
                if not is_column:
                    return None
        left, _, right, _ = project(rect, direction)
        while self._text[end : end + 1] == NOTHING:
            end += 1
        text = self._spelling.read(start, end)
        run = Line(
            text,
            rect,
            direction,
            left,
            right,
            baseline,
            size,
            (range(start, end),),
            label.keys,
            label.artifact,
        )
        return run.turned_down() if is_column and direction is ACROSS else run

    def _font(self, index: int) -> tuple[complex, float]:
        """The direction of a glyph's baseline, and its size."""
        direction, size = self._characters.font(index)
        if size not in self._scales:
            self._scales[size] = self._true_size(index, size)
        # An OCR layer tilts each line a little.
        if abs(direction.imag) <= direction.real / 20 or not abs(direction) < FAR:
            return ACROSS, self._scales[size]
        direction /= abs(direction)
        return complex(round(direction.real, 2), round(direction.imag, 2)), self._scales[size]

    def _true_size(self, index: int, nominal: float) -> float:
        """A Type 3 font can have any nominal size, so it is checked against the glyphs' own."""
        sample = [at for at in range(index, min(index + 12, len(self._text))) if not self._text[at].isspace()]
        obj = self._characters.object(index)
        boxes = self._characters.boxes([at for at in sample if self._characters.object(at) == obj])
        extent = max((min(2 * (box[2] - box[0]), box[3] - box[1]) for box in boxes), default=0)
        return nominal if extent < 3 * nominal and 0 < nominal < FAR else max(extent / 0.7, 1e-3)

    def _gaps(self, run: Line, first: int, last: int) -> list[int]:
        """The first glyph after each space that is as wide as the gap between two columns."""
        characters, text = self._characters, self._text
        if run.width < (_WIDE_LETTER * (last - first) + COLUMN_GAP) * run.size and characters.object(
            first
        ) == characters.object(last):
            return []
        cuts, at = [], text.find(" ", first, last)
        while at > 0:
            before, after = at - 1, at + 1
            while text[before].isspace():
                before -= 1
            while text[after].isspace():
                after += 1
            one, other = (
                project(characters.cell(before), run.direction),
                project(characters.cell(after), run.direction),
            )
            if other[0] - one[2] > COLUMN_GAP * run.size:
                cuts.append(after)
            at = text.find(" ", after, last)
        return cuts

    def _glyph_by_glyph(self, start: int, end: int) -> Iterator[Line]:
        """PDFium turns parts of a right-to-left line around, and not always rightly. Places alone count."""
        glyphs = list(self._glyphs(start, end))
        while glyphs:
            main = next((glyph for glyph in glyphs if glyph.text.isalpha()), glyphs[0])
            on_line = [_is_on_line(glyph, main) for glyph in glyphs]
            row = [glyph for glyph, level in zip(glyphs, on_line, strict=True) if level]
            glyphs = [glyph for glyph, level in zip(glyphs, on_line, strict=True) if not level]
            row.sort(key=lambda glyph: glyph.left + glyph.right, reverse=self.right_to_left)
            yield from map(self._join_glyphs, _parts(row))

    def _glyphs(self, start: int, end: int) -> Iterator[Line]:
        """A run for each glyph. The letters of a ligature, and the halves of a surrogate pair, share one."""
        characters = self._characters
        drawn = [
            at
            for at in range(start, end)
            if self._text[at] != NOTHING and not (self._text[at] == " " and characters.is_generated(at))
        ]
        fonts: dict[Handle, tuple[complex, float, Label]] = {}
        for (obj, cell), group in groupby(drawn, lambda at: (characters.object(at), characters.cell(at))):
            first, *others = group
            span = range(first, (others or [first])[-1] + 1)
            if obj not in fonts:
                fonts[obj] = *self._font(first), self._label(first)
            direction, size, label = fonts[obj]
            text = self._spelling.read(span.start, span.stop)
            if others and not any(map(self._spelling.is_substituted, span)):
                text = _turn_ligature(text)
            left, _, right, _ = project(characters.boxes([first])[0] if is_mark(text) else cell, direction)
            origin = characters.origin(first) * direction.conjugate()
            # A tail that reaches under the next glyph does not narrow the gap to it.
            left, baseline = (
                origin.real if left < origin.real < right and not is_mark(text) else left,
                origin.imag,
            )
            yield Line(
                text, cell, direction, left, right, baseline, size, (span,), label.keys, label.artifact
            )

    def _join_glyphs(self, row: Sequence[Line]) -> Line:
        inked = [glyph for glyph in row if glyph.text.strip() and not is_mark(glyph.text)] or row
        main = inked[len(inked) // 2]
        glyphs = tuple(Glyph(glyph.left, glyph.right, glyph.text) for glyph in row)
        return replace(
            main,
            text=read_line(glyphs, main.size, self.right_to_left),
            rect=enclose(glyph.rect for glyph in inked),
            left=min(glyph.left for glyph in inked),
            right=max(glyph.right for glyph in inked),
            spans=tuple(glyph.spans[0] for glyph in row),
            glyphs=glyphs,
        )


def _same_marks(one: Label, other: Label) -> bool:
    return one.keys == other.keys and one.artifact == other.artifact


def _is_on_line(glyph: Line, main: Line) -> bool:
    reach = main.size * (1 if is_mark(glyph.text) else LINE_SHIFT)
    return glyph is main or (
        glyph.direction == main.direction and abs(glyph.baseline - main.baseline) <= reach
    )


def _parts(row: list[Line]) -> Iterator[list[Line]]:
    """A line's glyphs, divided where the marks change and at gaps between columns."""
    part: list[Line] = []
    inked: Line | None = None
    for glyph in row:
        if glyph.text.strip() and not is_mark(glyph.text):
            if inked and (
                (glyph.keys, glyph.artifact) != (inked.keys, inked.artifact)
                or inked.gap_to(glyph) > COLUMN_GAP
            ):
                yield part
                part = []
            inked = glyph
        part.append(glyph)
    yield part


def _turn_ligature(letters: str) -> str:
    """PDFium reverses right-to-left text, and with it the letters within one glyph."""
    # These two have code points of their own, which PDFium spells out the right way round.
    is_spelled_out = (letters[:1] == _LAM and letters[-1] in _ALEFS) or letters.endswith(_ALLAH)
    if is_spelled_out or not RIGHT_TO_LEFT.search(letters):
        return letters
    return letters if is_mark(letters[-1]) and not is_mark(letters[0]) else letters[::-1]


def _with_columns(runs: list[Line]) -> list[Line]:
    """Where each glyph of vertical text is drawn alone, each is a run that seems to run across."""
    start = 0
    for end in range(1, len(runs) + 1):
        if end == len(runs) or not _is_next_in_column(runs[end - 1], runs[end]):
            if end - start >= _SHORTEST_COLUMN:
                runs[start:end] = map(Line.turned_down, runs[start:end])
            start = end
    if 2 * sum(len(run.text) for run in runs if run.direction == DOWN) > sum(len(run.text) for run in runs):
        return [
            run.turned_down() if run.direction is ACROSS and run.width < 1.3 * run.size else run
            for run in runs
        ]
    return runs


def _is_next_in_column(upper: Line, lower: Line) -> bool:
    return (
        len(lower.text) == len(upper.text) == 1
        and is_unspaced(upper.text)
        and is_unspaced(lower.text)
        and upper.direction is lower.direction is ACROSS
        and 0.5 < (upper.baseline - lower.baseline) / upper.size < 1.35
        and abs(upper.left - lower.left) < upper.size * 0.7
    )


def _without_doubles(runs: list[Line]) -> list[Line]:
    """Whole lines that are drawn again, for a bold look or a shadow. A shadow may be an artifact."""
    if len({run.text for run in runs}) == len(runs):
        return runs
    kept: list[Line] = []
    places: dict[tuple[str, int, int], int] = {}
    for run in runs:
        reach = run.size / 6
        across, up = round(run.left / reach / 2), round(run.baseline / reach / 2)
        near = (places.get((run.text, across + x, up + y)) for x in (-1, 0, 1) for y in (-1, 0, 1))
        twins = (at for at in near if at is not None)
        twin = next(
            (
                at
                for at in twins
                if abs(kept[at].left - run.left) + abs(kept[at].baseline - run.baseline) < reach
            ),
            None,
        )
        if twin is None:
            places[run.text, across, up] = len(kept)
            kept.append(run)
        elif kept[twin].artifact or (run.keys and not kept[twin].keys):
            kept[twin] = run
    return kept
