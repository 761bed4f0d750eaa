"""Lines, and how runs of glyphs become them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from ....protocol.text import is_unspaced
from ....protocol.values import Rect
from ..objects import Key
from .bidi import Glyph, read_line

_BLANK = re.compile("[\\s\xad]*")
_WIDTH, _LEFT, _RIGHT, _SPANS, _GLYPHS = map(attrgetter, ("width", "left", "right", "spans", "glyphs"))

ACROSS, DOWN = 1 + 0j, -1j

# All as shares of the font's size.
# A superscript is raised by less.
LINE_SHIFT = 0.7
# A space is at least this wide.
_WORD_GAP = 0.15
# Typesetters put a quarter of an em between CJK and Latin letters, and stretch CJK lines. Neither is a space.
GAP_BESIDE_CJK = 0.4
# A CJK comma or bracket may be given half an em more.
_GAP_BESIDE_PUNCTUATION = 0.9
# Wider than the spaces of a justified line: it parts columns or cells.
COLUMN_GAP = 1.5
# As a share of a box's height. A field or a picture of text has room above and below its letters.
_SIZE_IN_BOX = 0.7
# A line of prose is at least this wide. Labels and most cells are not.
_PROSE_WIDTH = 10


class Line(Struct, gc=False):
    """Text on one baseline, in reading order. A run is a line, or a part of one, under one set of marks.

    `left`, `right` and `baseline` are measured with the page turned so that the text runs across.
    """

    text: str
    rect: Rect
    """Around the glyphs' cells, in the page's own space."""
    direction: complex
    left: float
    right: float
    baseline: float
    size: float
    spans: tuple[range, ...] = ()
    """PDFium's characters that it is made of."""
    keys: frozenset[Key] = frozenset()
    artifact: bool = False
    glyphs: tuple[Glyph, ...] = ()
    """Only where some are read from right to left."""
    is_annotation: bool = False
    is_ruby: bool = False

    @classmethod
    def filling(cls, rect: Rect, text: str, direction: complex = ACROSS) -> "Line":
        """For text of which only a box is known."""
        left, bottom, right, top = project(rect, direction)
        size = max((top - bottom) * _SIZE_IN_BOX, 1.0)
        return cls(text, rect, direction, left, right, bottom + size / 3, size)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def is_wide(self) -> bool:
        return self.right - self.left >= _PROSE_WIDTH * self.size

    def is_level_with(self, other: "Line") -> bool:
        shift = abs(self.baseline - other.baseline) / LINE_SHIFT
        return (shift <= self.size or shift <= other.size) and self.direction == other.direction

    def gap_to(self, other: "Line") -> float:
        """As a share of the font's size. It is negative where they overlap."""
        return max(other.left - self.right, self.left - other.right) / max(self.size, other.size)

    def turned_down(self) -> "Line":
        """The same upright glyphs, as a part of a vertical line."""
        left, bottom, right, top = project(self.rect, DOWN)
        return replace(self, direction=DOWN, left=left, right=right, baseline=(bottom + top) / 2)


def project(rect: Rect, direction: complex) -> Rect:
    """The box around a rectangle, once the page is turned so that this direction runs across."""
    if direction == ACROSS:
        return rect
    corners = [complex(x, y) * direction.conjugate() for x in rect[::2] for y in rect[1::2]]
    along, up = [corner.real for corner in corners], [corner.imag for corner in corners]
    return min(along), min(up), max(along), max(up)


def enclose(rects: Sequence[Rect]) -> Rect:
    """Comparisons take half as long as `min` and `max`, and every line and block needs these."""
    left, bottom, right, top = rects[0]
    for other_left, other_bottom, other_right, other_top in rects:
        left = other_left if other_left < left else left
        bottom = other_bottom if other_bottom < bottom else bottom
        right = other_right if other_right > right else right
        top = other_top if other_top > top else top
    return left, bottom, right, top


def is_space(gap: float, before: str, after: str) -> bool:
    """Whether a gap with no glyph in it, between these two characters, parts two words."""
    if not (is_unspaced(before) or is_unspaced(after)):
        return gap > _WORD_GAP
    is_punctuation = any(is_unspaced(side) and not side.isalnum() for side in (before, after))
    return gap > (_GAP_BESIDE_PUNCTUATION if is_punctuation else GAP_BESIDE_CJK)


def merge_runs(runs: Iterable[Line], right_to_left: bool, widest_gap: float = float("inf")) -> list[Line]:
    """Runs that follow each other on one baseline become a line. Blank lines are left out."""
    lines = [row[0] if len(row) == 1 else merge(row, right_to_left) for row in _rows(runs, widest_gap)]
    return [line for line in lines if not _BLANK.fullmatch(line.text)]


def merge(row: Sequence[Line], right_to_left: bool) -> Line:
    if len(row) == 1:
        return row[0]
    inked = [run for run in row if not run.text.isspace()] or row
    main = max(inked, key=_WIDTH)
    glyphs = _glyphs(row) if any(map(_GLYPHS, row)) else ()
    return replace(
        main,
        text=read_line(glyphs, main.size, right_to_left) if glyphs else "".join(_with_spaces(row)),
        rect=enclose([run.rect for run in inked]),
        left=min(map(_LEFT, inked)),
        right=max(map(_RIGHT, inked)),
        spans=tuple(chain.from_iterable(map(_SPANS, row))),
        glyphs=glyphs,
    )


def _rows(runs: Iterable[Line], widest_gap: float) -> Iterator[list[Line]]:
    row: list[Line] = []
    left = right = 0.0
    for run in runs:
        if row and run.is_level_with(row[-1]) and run.artifact == row[-1].artifact:
            gap = max(run.left - right, left - run.right) / max(run.size, row[-1].size)
            if gap <= widest_gap:
                row.append(run)
                left, right = min(left, run.left), max(right, run.right)
                continue
        if row:
            yield row
        row, left, right = [run], run.left, run.right
    if row:
        yield row


def _glyphs(row: Iterable[Line]) -> tuple[Glyph, ...]:
    return tuple(
        glyph
        for run in row
        for glyph in run.glyphs or [Glyph(run.left, run.right, (run.left + run.right) / 2, run.text)]
    )


def _with_spaces(row: Sequence[Line]) -> Iterator[str]:
    earlier = None
    for run in row:
        if earlier and _has_space_between(earlier, run):
            yield " "
        yield run.text
        earlier = run


def _has_space_between(earlier: Line, later: Line) -> bool:
    # Between neighbours in PDFium's string, its space has been checked already.
    if earlier.spans and later.spans and 0 <= (skipped := later.spans[0].start - earlier.spans[-1].stop) <= 1:
        return bool(skipped)
    return later.left < earlier.left - later.size or is_space(
        earlier.gap_to(later), earlier.text[-1:], later.text[:1]
    )
