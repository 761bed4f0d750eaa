"""PDFium's characters on one page, by index."""

import ctypes
import sys
from collections.abc import Iterator, Sequence
from itertools import compress, repeat
from math import hypot
from typing import Self

from ....protocol.limits import PdfLimits
from ....protocol.values import Rect
from .. import pdfium
from ..limitation import Quota
from ..pdfium import Handle

# What PDFium leaves in place of a hyphen that ends a line. It puts no line break after it.
WRAP_HYPHEN = "\x02"
UNKNOWN = "\ufffd"
# In place of a character that is taken out. It counts as white space until the text is made readable.
NOTHING = "\x1f"

# As a share of the font's size. A superscript is raised by less.
_LINE_SHIFT = 0.7


class Characters:
    def __init__(self, page: pdfium.Page, limits: PdfLimits) -> None:
        self._handle = ctypes.c_void_p(pdfium.load_text(page.handle))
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
        """One code point for each index."""
        return self._page_string() or self._one_by_one()

    def _page_string(self) -> str | None:
        """None where PDFium's string drifts from the indexes, after a character that it drops or splits."""
        if pdfium.string_index(self._handle, self._count - 1) != self._count - 1:
            return None
        units, address = pdfium.buffer(4 * (self._count + 1))
        length = pdfium.page_string(self._handle, 0, self._count, address) - 1
        text = units.tobytes()[: 2 * length].decode("utf-16-le", "surrogatepass")
        return text if length == len(text) == self._count and "\ufffe" not in text else None

    def _one_by_one(self) -> str:
        codes = list(map(pdfium.character_code, repeat(self._handle), range(self._count)))
        if max(codes, default=0) > sys.maxunicode:
            codes = [code if code <= sys.maxunicode else 0 for code in codes]
        return "".join(map(chr, codes))

    def objects(self) -> list[Handle | None]:
        """Each character's text object. None for the spaces and breaks that PDFium puts between objects."""
        return list(map(pdfium.character_object, repeat(self._handle), range(self._count)))

    def unmapped(self) -> Iterator[int]:
        """The glyphs that have no Unicode."""
        indexes = range(self._count)
        return compress(indexes, map(pdfium.character_unmapped, repeat(self._handle), indexes))

    def is_generated(self, index: int) -> bool:
        return bool(pdfium.character_generated(self._handle, index))

    def boxes(self, indexes: Sequence[int]) -> list[float]:
        """Left, bottom, right and top of each tight box, one after the other."""
        sides, left, bottom, right, top = pdfium.rect_array("d", len(indexes))
        if not all(map(pdfium.character_box, repeat(self._handle.value), indexes, left, right, bottom, top)):
            raise pdfium.unreadable()
        return sides.tolist()

    def rect(self, indexes: Sequence[int]) -> Rect | None:
        """The union of the tight boxes, if PDF's numbers can express it."""
        sides = self.boxes(indexes)
        if not sides or not abs(sum(sides)) < 1e30:
            return None
        return min(sides[0::4]), min(sides[1::4]), max(sides[2::4]), max(sides[3::4])

    def changes_line(self, earlier: int, later: int) -> bool:
        """Whether the later glyph is off the baseline of the earlier one, in whichever way that runs."""
        a, b, *_ = pdfium.floats(pdfium.character_matrix, 6, self._handle, earlier)
        (x0, y0), (x1, y1) = self._origin(earlier), self._origin(later)
        return abs((y1 - y0) * a - (x1 - x0) * b) > _LINE_SHIFT * self._size(earlier, later) * hypot(a, b)

    def gap(self, earlier: int, later: int) -> float:
        """The room between two glyphs' cells, as a share of the font's size."""
        left, top, right, bottom = pdfium.floats(pdfium.character_cell, 4, self._handle, earlier)
        other = pdfium.floats(pdfium.character_cell, 4, self._handle, later)
        room = max(other[0] - right, left - other[2], other[3] - top, bottom - other[1])
        return room / (self._size(earlier, later) or 1)

    def _size(self, earlier: int, later: int) -> float:
        _, _, c, d, _, _ = pdfium.floats(pdfium.character_matrix, 6, self._handle, earlier)
        nominal: float = abs(pdfium.character_size(self._handle, earlier)) * hypot(c, d)
        return max(nominal, self._extent(earlier, later))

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
    return (
        text.replace(WRAP_HYPHEN, "-").replace(NOTHING, "").replace("\0", UNKNOWN).replace("\ufffe", UNKNOWN)
    )
