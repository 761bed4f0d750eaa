"""A page as pixels."""

import ctypes
from math import ceil

from ...protocol.errors import TooLargeError
from ...protocol.geometry import PageGeometry, Rotation
from ...protocol.picture import Picture
from . import pdfium
from .content.survey import Content
from .context import Context
from .glyphs.sheet import Sheet
from .limitation import Limitation
from .pages import Page


def render(context: Context, page: Page, scale: float, rotation: Rotation) -> Picture:
    geometry = page.geometry()
    width, height = _size(geometry, scale, rotation, context.response.render_pixels)
    loaded = _load(context, page)
    pixels = bytearray(b"\xff") * (width * height * 3)
    buffer = (ctypes.c_char * len(pixels)).from_buffer(pixels)
    bitmap = pdfium.create_bitmap(width, height, pdfium.RGB_FORMAT, buffer, width * 3)
    if not bitmap:
        raise TooLargeError(f"PDFium cannot draw {width:,} x {height:,} pixels. Use a smaller scale.")
    clip = pdfium.float_structure(0, 0, width, height)
    pdfium.render_page(bitmap, loaded.handle, _matrix(geometry, scale, rotation), clip, pdfium.RENDER_FLAGS)
    pdfium.destroy_bitmap(bitmap)
    return Picture(
        width=width, height=height, pixels=bytes(pixels), scale=scale, rotation=rotation, geometry=geometry
    )


def _size(geometry: PageGeometry, scale: float, rotation: Rotation, most_pixels: int) -> tuple[int, int]:
    # Rounding errors must not add a row.
    width, height = (
        max(1, ceil(min(side, most_pixels + 1) - 1e-3)) for side in geometry.size(scale, rotation)
    )
    if width * height > most_pixels:
        advice = "Use a smaller scale, or raise response.render_pixels in a limits file."
        raise TooLargeError(f"The picture would have more than {most_pixels:,} pixels. {advice}")
    return width, height


def _load(context: Context, page: Page) -> pdfium.Page:
    content = Content(context, page)
    try:
        survey = content.survey()
    except Limitation as limitation:
        if limitation.is_quota:
            raise
        return context.original.load(page.place)  # a viewer shows what it can of a damaged page
    return Sheet(content, survey).whole_page()


def _matrix(geometry: PageGeometry, scale: float, rotation: Rotation) -> object:
    """From the page as PDFium lays it out, one pixel to a unit, to the picture."""
    origin, across, down = (
        geometry.to_pixels(*geometry.from_pixels(x, y, 1 / geometry.user_unit), scale, rotation)
        for x, y in ((0, 0), (1, 0), (0, 1))
    )
    steps = (end - start for point in (across, down) for start, end in zip(origin, point, strict=True))
    return pdfium.float_structure(*steps, *origin)
