"""A rendered page."""

import io
from math import ceil, floor

from .. import _IMPORT_LOCK
from .geometry import PageGeometry, Rotation
from .values import Index, Ordinal, Value

# Left, top, right and bottom, in pixels.
Clip = tuple[float, float, float, float]


class Picture(Value, frozen=True, kw_only=True):
    """A page, or a part of one, as raw pixels, so that the host has no image format to parse."""

    left: Index = 0
    top: Index = 0
    """Where it starts in the picture of the whole page."""
    width: Ordinal
    height: Ordinal
    pixels: bytes
    """Red, green and blue, a byte each, in unpadded rows from the top."""
    scale: float
    rotation: Rotation
    geometry: PageGeometry

    def __repr__(self) -> str:
        return f"<Picture of page {self.geometry.page_index}, {self.width} x {self.height} pixels>"

    def png(self) -> bytes:
        """The picture as a PNG file."""
        with _IMPORT_LOCK:
            from PIL import Image  # slow to import, and few callers need it

            Image.preinit()  # or `save` would import its encoders
        encoded = io.BytesIO()
        Image.frombytes("RGB", (self.width, self.height), self.pixels).save(encoded, "PNG", compress_level=1)
        return encoded.getvalue()


def whole_size(geometry: PageGeometry, scale: float, rotation: Rotation) -> tuple[int, int]:
    """The pixels across and down a whole page's picture. Rounding errors must not add a row."""
    width, height = (max(1, ceil(min(side, 2**31) - 1e-3)) for side in geometry.size(scale, rotation))
    return width, height


def clipped(size: tuple[int, int], clip: Clip | None) -> tuple[int, int, int, int]:
    """The left, top, width and height of the pixels that a clip touches. There may be none."""
    left, top, right, bottom = clip or (0, 0, *size)
    left, top = max(0, floor(left)), max(0, floor(top))
    return left, top, max(0, min(size[0], ceil(right)) - left), max(0, min(size[1], ceil(bottom)) - top)
