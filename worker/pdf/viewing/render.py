"""A page, or a part of one, as pixels."""

from pikepdf import Dictionary, Name

from ....protocol.errors import TooLargeError
from ....protocol.geometry import PageGeometry
from ....protocol.picture import Picture, clipped, whole_size
from ....protocol.requests import Render
from .. import pdfium
from ..content.survey import Content
from ..context import Context
from ..limitation import Limitation
from ..objects import array
from ..pages import Page
from .cells import Cells
from .fallback import reset_fallback_fonts

# PDFium places things with 32-bit floats, which beyond this cannot tell one pixel from the next.
_LONGEST_SIDE = 2**23


class Renderer:
    """The page stays loaded from one tile to the next."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._cells: Cells | None = None
        self._view: tuple[int, float, int] | None = None

    def render(self, page: Page, geometry: PageGeometry, request: Render) -> Picture | tuple[int, int]:
        """Where the clip misses the page, this gives the size of the whole picture."""
        scale, rotation = request.scale, request.rotation
        size = whole_size(geometry, scale, rotation)
        left, top, width, height = clipped(size, request.clip)
        self._check_size(size, width * height)
        if not (width and height):
            return size
        # A loaded page keeps its images as they were decoded for one scale.
        view = page.place, scale, rotation
        if not (self._cells and self._cells.page.is_open and view == self._view):
            self._cells, self._view = Cells(self._load(page), geometry, scale, rotation), view
        return Picture(
            left=left,
            top=top,
            width=width,
            height=height,
            pixels=self._cells.pixels(left, top, width, height),
            scale=scale,
            rotation=rotation,
            geometry=geometry,
        )

    def _check_size(self, size: tuple[int, int], pixels: int) -> None:
        if pixels > (most := self._context.response.render_pixels):
            advice = "Use a smaller scale or a clip, or raise response.render_pixels in a limits file."
            raise TooLargeError(f"The picture would have more than {most:,} pixels. {advice}")
        if max(size) > _LONGEST_SIDE:
            raise TooLargeError(
                f"The page would be more than {_LONGEST_SIDE:,} pixels long. Use a smaller scale."
            )

    def _load(self, page: Page) -> pdfium.LoadedPage:
        _check_content(self._context, page)
        self._context.original.release()
        reset_fallback_fonts()
        loaded = self._context.original.load(page.place)
        annotations = (each for each in array(page.obj, "/Annots") or () if isinstance(each, Dictionary))
        if any(annotation.get("/Subtype") == Name.Widget for annotation in annotations):
            loaded.load_fields()
        return loaded


def _check_content(context: Context, page: Page) -> None:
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
