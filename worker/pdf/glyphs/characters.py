"""PDFium's characters on one page, by index."""

import ctypes
import sys
from collections.abc import Sequence
from itertools import repeat
from math import hypot
from typing import Self

from ....protocol.limits import PdfLimits
from ....protocol.values import Rect
from .. import pdfium
from ..limitation import Quota
from ..pdfium import Handle

# What PDFium leaves in place of a hyphen that ends a line. It puts no line break after it.
WRAP_HYPHEN = "\x02"

# As shares of the font's size. A superscript is raised by less, and a space is at least this wide.
_LINE_SHIFT = 0.7
_WORD_GAP = 0.15


class Characters:
    """`text` has one code point for each index. PDFium's own page string drifts from the indexes."""

    def __init__(self, page: pdfium.Page, limits: PdfLimits) -> None:
        self._handle: Handle = pdfium.load_text(page.handle)
        if not self._handle:
            raise pdfium.unreadable()
        self._count: int = pdfium.count_characters(self._handle)
        quota = Quota(limits, "characters_per_page")
        if self._count > quota.limit:
            self.__exit__()
            raise quota.passed()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pdfium.close_text(self._handle)

    def text(self) -> str:
        codes = list(map(pdfium.character_code, repeat(self._handle), range(self._count)))
        if max(codes, default=0) > sys.maxunicode:
            codes = [code if code <= sys.maxunicode else 0 for code in codes]
        return "".join(map(chr, codes))

    def objects(self) -> list[Handle | None]:
        """Each character's text object. None for the spaces and breaks that PDFium puts between objects."""
        return list(map(pdfium.character_object, repeat(self._handle), range(self._count)))

    def any_unmapped(self, indexes: Sequence[int]) -> bool:
        return 1 in map(pdfium.character_unmapped, repeat(self._handle), indexes)

    def boxes(self, indexes: Sequence[int]) -> list[float]:
        """Left, bottom, right and top of each tight box, one after the other."""
        sides = (ctypes.c_double * (4 * len(indexes)))()
        start, size = ctypes.addressof(sides), ctypes.sizeof(sides)
        left, bottom, right, top = (range(start + side, start + size, 32) for side in range(0, 32, 8))
        if not all(map(pdfium.character_box, repeat(self._handle), indexes, left, right, bottom, top)):
            raise pdfium.unreadable()
        return sides[:]

    def rect(self, indexes: Sequence[int]) -> Rect | None:
        """The union of the tight boxes, if PDF's numbers can express it."""
        sides = self.boxes(indexes)
        if not sides or not abs(sum(sides)) < 1e30:
            return None
        return min(sides[0::4]), min(sides[1::4]), max(sides[2::4]), max(sides[3::4])

    def step(self, earlier: int, later: int) -> tuple[float, float, float]:
        """From one glyph's origin to another's: along the baseline and across it, and the font's size."""
        a, b, c, d, _, _ = pdfium.floats(pdfium.character_matrix, 6, self._handle, earlier)
        (x0, y0), (x1, y1), length = self._origin(earlier), self._origin(later), hypot(a, b) or 1
        size = max(
            abs(pdfium.character_size(self._handle, earlier)) * hypot(c, d), self._extent(earlier, later)
        )
        return ((x1 - x0) * a + (y1 - y0) * b) / length, ((y1 - y0) * a - (x1 - x0) * b) / length, size

    def separator(self, earlier: int, later: int) -> str:
        """What stands between two glyphs that follow each other in reading: nothing, a space or a break."""
        _, across, size = self.step(earlier, later)
        if abs(across) > _LINE_SHIFT * size:
            return "\n"
        one, other = (
            pdfium.floats(pdfium.character_cell, 4, self._handle, index) for index in (earlier, later)
        )
        # Each is left, top, right and bottom.
        gap = max(other[0] - one[2], one[0] - other[2], other[3] - one[1], one[3] - other[1])
        return " " if gap > _WORD_GAP * size else ""

    def _origin(self, index: int) -> tuple[float, float]:
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.character_origin(self._handle, index, ctypes.byref(x), ctypes.byref(y))
        return x.value, y.value

    def _extent(self, *indexes: int) -> float:
        """A Type 3 font can have any nominal size, so the glyphs' own size is the floor."""
        sides = self.boxes(indexes)
        return max(
            min(sides[at + 2] - sides[at], sides[at + 3] - sides[at + 1]) for at in range(0, len(sides), 4)
        )


def readable(text: str) -> str:
    """PDFium's characters as proper text: halves of surrogate pairs joined, and its own signs replaced."""
    if not text.isascii():
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return text.replace(WRAP_HYPHEN, "-").replace("\0", "\ufffd").replace("\ufffe", "\ufffd")
