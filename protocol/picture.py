"""A rendered page."""

import io

from .geometry import PageGeometry, Rotation
from .values import Ordinal, Value


class Picture(Value, frozen=True, kw_only=True):
    """A page as raw pixels, so that the host has no image format to parse."""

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
        from PIL import Image  # slow to import, and few callers need it

        encoded = io.BytesIO()
        Image.frombytes("RGB", (self.width, self.height), self.pixels).save(encoded, "PNG", compress_level=1)
        return encoded.getvalue()
