"""A page as pixels."""

import ctypes
from math import ceil

from ...protocol.errors import TooLargeError
from ...protocol.geometry import PageGeometry, Rotation
from ...protocol.picture import Picture
from . import pdfium
from .content.survey import Content
from .context import Context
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
    """PDFium would find out that content is too large for the worker only by running out of memory."""
    advice = "If you trust the file, raise worker.memory_bytes in a limits file."
    too_large = Limitation("content_limit", f"The page's content is too large to draw. {advice}")
    room = context.largest_stream
    try:
        for stream in Content(context, page).streams():
            room -= len(context.streams.decode_within(stream, room, too_large))
    except Limitation as limitation:
        if limitation is too_large:  # a viewer shows what it can of a damaged page
            raise
    return context.original.load(page.place)


def _matrix(geometry: PageGeometry, scale: float, rotation: Rotation) -> object:
    """From the page as PDFium lays it out, one pixel to a unit, to the picture."""
    origin, across, down = (
        geometry.to_pixels(*geometry.from_pixels(x, y, 1 / geometry.user_unit), scale, rotation)
        for x, y in ((0, 0), (1, 0), (0, 1))
    )
    steps = (end - start for point in (across, down) for start, end in zip(origin, point, strict=True))
    return pdfium.float_structure(*steps, *origin)
