"""PDFium's characters on one page, by index."""

import ctypes
import sys
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, compress, repeat, starmap
from math import ceil, hypot
from operator import sub
from struct import Struct
from typing import Self

from ....protocol.limits import PdfLimits
from ....protocol.values import Rect
from .. import pdfium
from ..limitation import Quota
from ..pdfium import Handle
from ..text.line import ACROSS, enclose, project
from .answers import Answers

# What PDFium leaves in place of a hyphen that ends a line. It puts no line break after it.
WRAP_HYPHEN = "\x02"
_HYPHEN_CODE = ord(WRAP_HYPHEN)
# In place of a character that is taken out. It counts as white space until control characters go.
NOTHING = "\x1f"
# PDF's numbers end far below this, so a box that passes it comes from a senseless matrix.
FAR = 1e30

# Where PDFium writes its answers about one glyph or two: origins, cells and a matrix.
_room = (ctypes.c_double * 11)()
_X, _Y, _OTHER_X, _OTHER_Y, _CELL, _OTHER_CELL, _MATRIX = (
    ctypes.byref(_room, offset) for offset in (0, 8, 16, 24, 32, 48, 64)
)
_read_origin, _read_cell, _read_matrix, _read_ends = (
    partial(Struct(layout).unpack_from, _room) for layout in ("2d", "32x4f", "64x4f", "4d8f")
)
# The calls take a box's sides in other orders than a `Rect` has them.
_ORIGINS = Answers(pdfium.character_origin, "2d", (0, 8))
_CELLS = Answers(pdfium.character_cell, "4f")
_BOXES = Answers(pdfium.character_box, "4d", (0, 16, 8, 24))
_OBJECT_BOXES = Answers(pdfium.object_box, "4d", (0, 24, 16, 8))
# An OCR layer tilts each line a little. Up to this slope a line runs across.
_TILT = 0.05
# So many glyphs show the true size of a Type 3 font, most of whose letters have this share of it.
_SAMPLE, _LETTER_HEIGHT = 12, 0.7


class Characters:
    def __init__(self, page: pdfium.LoadedPage, limits: PdfLimits, quarter_turns: int) -> None:
        """The page is read as if it were turned clockwise so many times."""
        self._handle = _load_text(page.handle, quarter_turns)
        if not self._handle:
            raise pdfium.unreadable()
        self._pointer = ctypes.c_void_p(self._handle)
        self.count: int = pdfium.count_characters(self._handle)
        self.object = partial(pdfium.character_object, self._pointer)
        """A character's text object. None for the spaces and breaks that PDFium puts between objects."""
        self._fonts: dict[object, tuple[complex, float]] = {}
        quota = Quota(limits, "characters_per_page")
        if self.count > quota.limit:
            self.close()
            raise quota.passed()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        pdfium.close_text(self._handle)

    def text(self) -> str:
        """One code point for each index."""
        return self._page_string() or self._read_one_by_one()

    def _read_one_by_one(self) -> str:
        codes = map(pdfium.character_code, repeat(self._pointer), range(self.count))
        return "".join(
            [
                chr(code) if _HYPHEN_CODE < code <= sys.maxunicode else self._character(at)
                for at, code in enumerate(codes)
            ]
        )

    def _page_string(self) -> str | None:
        """None where PDFium's string drifts from the indexes, after a character that it drops or splits."""
        if pdfium.string_index(self._handle, self.count - 1) != self.count - 1:
            return None
        units, address = pdfium.buffer(4 * (self.count + 1))
        length = pdfium.page_string(self._handle, 0, self.count, address) - 1
        text = units[: 2 * length].tobytes().decode("utf-16-le", "surrogatepass")
        if not length == len(text) == self.count:
            return None
        if "\ufffe" not in text:
            return text
        # The string has U+FFFE both for a hyphen at a wrap and for a glyph with no character.
        at = -1
        parts: list[str] = []
        for part in text.split("\ufffe"):
            parts += (self._character(at), part) if at >= 0 else (part,)
            at += len(part) + 1
        return "".join(parts)

    def _character(self, index: int) -> str:
        code = pdfium.character_code(self._pointer, index)
        if code == _HYPHEN_CODE and not pdfium.character_is_wrap_hyphen(self._handle, index):
            return "\x03"
        return chr(code) if 0 < code <= sys.maxunicode else "\ufffe"

    def unmapped(self, indexes: Sequence[int]) -> Iterator[int]:
        """Those of the glyphs that have no Unicode."""
        return compress(indexes, map(pdfium.character_unmapped, repeat(self._pointer), indexes))

    def is_generated(self, index: int) -> bool:
        """PDFium forgets that it made up a space in right-to-left text, but gives it no size."""
        left, bottom, right, top = self.cell(index)
        return left == right and bottom == top

    def origin(self, index: int) -> complex:
        pdfium.character_origin(self._pointer, index, _X, _Y)
        return complex(*_read_origin())

    def origins(self, indexes: Sequence[int]) -> Iterator[complex]:
        return starmap(complex, _ORIGINS.of(self._pointer, indexes))

    def cell(self, index: int) -> Rect:
        """As wide as the glyph's advance, and as high as its font."""
        pdfium.character_cell(self._pointer, index, _CELL)
        left, top, right, bottom = _read_cell()
        return left, bottom, right, top

    def cells(self, indexes: Sequence[int]) -> list[Rect]:
        sides = array("f", _CELLS.packed(self._pointer, indexes)).tolist()
        return list(zip(sides[0::4], sides[3::4], sides[2::4], sides[1::4], strict=True))

    def distances(self, earlier: Sequence[int], later: Sequence[int], direction: complex) -> Iterable[float]:
        """From the end of each earlier glyph's cell to the origin of a later one."""
        if direction is ACROSS:
            rights = array("f", _CELLS.packed(self._pointer, earlier))[2::4]
            return map(sub, array("d", _ORIGINS.packed(self._pointer, later))[0::2], rights)
        ends = (project(cell, direction)[2] for cell in self.cells(earlier))
        return map(sub, ((origin * direction.conjugate()).real for origin in self.origins(later)), ends)

    def ends(self, first: int, last: int) -> tuple[complex, complex, Rect]:
        """The origins of two glyphs, and the box around their cells. Every line needs these."""
        text = self._pointer
        pdfium.character_origin(text, first, _X, _Y)
        pdfium.character_origin(text, last, _OTHER_X, _OTHER_Y)
        pdfium.character_cell(text, first, _CELL)
        pdfium.character_cell(text, last, _OTHER_CELL)
        x, y, x2, y2, left, top, right, bottom, left2, top2, right2, bottom2 = _read_ends()
        around = (  # `min` and `max` would take longer
            left if left < left2 else left2,
            bottom if bottom < bottom2 else bottom2,
            right if right > right2 else right2,
            top if top > top2 else top2,
        )
        return complex(x, y), complex(x2, y2), around

    def font(self, index: int) -> tuple[complex, float]:
        """The direction in which a glyph's baseline runs, of length 1, and its font's size on the page."""
        pdfium.character_matrix(self._pointer, index, _MATRIX)
        key = _read_matrix(), pdfium.character_size(self._pointer, index)
        if font := self._fonts.get(key):
            return font
        (a, b, c, d), nominal = key
        size = abs(nominal) * hypot(c, d)
        obj = self.object(index)
        if obj and pdfium.has_type_3_font(obj):  # it can have any nominal size
            extent = self._extent(index, nominal)
            size = size if extent / 3 < size < extent * 20 or not extent else extent / _LETTER_HEIGHT
        font = self._fonts[key] = _direction(complex(a, b) * nominal), max(size, 1e-3)
        return font

    def _extent(self, index: int, nominal: float) -> float:
        """The size of the largest glyph near this one that has the same nominal size."""
        around = range(max(0, index - _SAMPLE), min(index + _SAMPLE, self.count))
        alike = [at for at in around if pdfium.character_size(self._pointer, at) == nominal]
        boxes = self.boxes([at for at in alike if not self._character(at).isspace()])
        return max((min(2 * (right - left), top - bottom) for left, bottom, right, top in boxes), default=0)

    def gap(self, earlier: int, later: int) -> float | None:
        """The room between two glyphs, as a share of the font's size. None if they are on two lines."""
        direction, size = self.font(earlier)
        one, other = (project(self.cell(at), direction) for at in (earlier, later))
        size = max(size, min(one[2] - one[0], one[3] - one[1])) or 1
        along, across = max(other[0] - one[2], one[0] - other[2]), max(other[1] - one[3], one[1] - other[3])
        # Vertical text has upright glyphs.
        return along / size if across < 0 else across / size if along < 0 else None

    def boxes(self, indexes: Sequence[int]) -> list[Rect]:
        """The tight boxes."""
        return _BOXES.of(self._pointer, indexes)

    def rect(self, indexes: Sequence[int]) -> Rect | None:
        """The union of the tight boxes, if PDF's numbers can express it."""
        boxes = self.boxes(indexes)
        # Where no font on this machine has the glyphs, the file's own metrics still say where they stand.
        return union(boxes if has_outlines(boxes) else self.cells(indexes))

    def keep_boxes(self) -> Callable[[int], Rect]:
        """Each index's tight box, also after the page is closed."""
        return partial(_BOXES.one, _BOXES.packed(self._pointer, range(self.count)))

    def count_objects(self, span: range) -> int:
        """How many text objects follow each other in these characters."""
        return int(pdfium.count_object_boxes(self._handle, span.start, len(span)))

    def object_boxes(self, count: int) -> list[Rect]:
        """Around the glyphs of each of the objects that were last counted."""
        return _OBJECT_BOXES.of(self._pointer, range(count))


def union(boxes: Sequence[Rect]) -> Rect | None:
    return enclose(boxes) if boxes and abs(sum(chain.from_iterable(boxes))) < FAR else None


def has_outlines(boxes: Iterable[Rect]) -> bool:
    return not all(starmap(_is_flat, boxes))


def quarter_turns(direction: complex) -> int:
    """How far to turn a page clockwise so that text in this direction reads from left to right."""
    across, up = direction.real, direction.imag
    return (1 if up > 0 else 3) if abs(up) > abs(across) else (2 if across < 0 else 0)


def _direction(baseline: complex) -> complex:
    if abs(baseline.imag) <= _TILT * baseline.real or not hypot(baseline.real, baseline.imag) < FAR:
        return ACROSS
    baseline /= abs(baseline)
    return complex(round(baseline.real, 2), round(baseline.imag, 2))


def _is_flat(left: float, bottom: float, right: float, top: float) -> bool:
    """PDFium gives a glyph that has no outline a box whose height is a thousandth of the font's size."""
    return min(right - left, top - bottom) * 200 < max(right - left, top - bottom)


def _load_text(page: Handle, turns: int) -> Handle:
    """PDFium sorts each line from left to right as displayed, so the page is turned to the text.

    It guesses from how a page is filled whether lines run across or down. For a tiny page it says across.
    """
    pdfium.page_box(page, _CELL)
    left, top, right, bottom = _read_cell()
    own = pdfium.page_rotation(page), (left, bottom, right, top)
    wanted = turns, (ceil(left), ceil(bottom), ceil(left) + 1, ceil(bottom) + 1)
    if wanted != own:  # most excerpts are that already
        _set_view(page, *wanted)
    text: Handle = pdfium.load_text(page)
    if wanted != own:
        _set_view(page, *own)
    return text


def _set_view(page: Handle, turns: int, box: Rect) -> None:
    pdfium.set_page_rotation(page, turns)
    pdfium.set_crop_box(page, *box)
