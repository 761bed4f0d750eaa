"""A reply has the right types once it is decoded. These checks hold it against the request."""

import re
from collections.abc import Iterable

from .frames import ProtocolError
from .geometry import PageGeometry, Rotation
from .limits import ResponseLimits
from .pages import Pages, touches
from .picture import Clip, Picture, clipped, whole_size
from .replies import SHORT_TEXT, Piece
from .results import About, Heading, Notice, Source
from .text import cut_to_units
from .values import Rect
from .viewing import SAFE_URI, Hit, Link

_ID = re.compile("[a-z0-9-]{1,64}")
_WORD_SOURCES = {"auto": ("docx-style", "docx-outline"), "tags": ("docx-style",)}
_PDF_SOURCES = {
    "auto": ("pdf-tag", "pdf-bookmark", "pdf-contents"),
    "tags": ("pdf-tag",),
    "bookmarks": ("pdf-bookmark",),
    "contents": ("pdf-contents",),
}


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise ProtocolError(otherwise)


def check_about(about: About, limits: ResponseLimits) -> None:
    require(
        (about.page_count is None) == (about.format == "docx"), "a page count that does not fit the format"
    )
    _check_title(about.title or "", limits)


def check_structure(
    items: Iterable[Heading | Piece],
    about: About,
    source: Source,
    pages: Pages | None,
    limits: ResponseLimits,
) -> None:
    for item in items:
        _check_page(page := item.page_index, about)
        if isinstance(item, Piece):
            _check_piece(item, about)
        else:
            _check_heading(item, about, source, limits)
            is_wanted = pages is None or (page is not None and touches(pages, page, page))
            require(is_wanted, "a page that was not asked for")


def check_notices(notices: Iterable[Notice], about: About) -> None:
    every_page = range(about.page_count or 0)
    for notice in notices:
        require(notice.page_index is None or notice.page_index in every_page, "a notice for no such page")
        require(len(notice.message) <= SHORT_TEXT, "a notice that is too long")


def check_geometry(geometry: PageGeometry, page_index: int) -> None:
    require(geometry.page_index == page_index, "a page that was not asked for")
    require(_upright(geometry.media_box) and _upright(geometry.crop_box), "a box that is inside out")
    require(len(geometry.page_label or "") <= SHORT_TEXT, "a label that is too long")


def check_picture(
    picture: Picture, scale: float, rotation: Rotation, clip: Clip | None, limits: ResponseLimits
) -> None:
    require((picture.scale, picture.rotation) == (scale, rotation), "another view of the page")
    pixels = picture.width * picture.height
    require(
        pixels <= limits.render_pixels and len(picture.pixels) == 3 * pixels, "the wrong number of pixels"
    )
    wanted = clipped(whole_size(picture.geometry, scale, rotation), clip)
    require(
        (picture.left, picture.top, picture.width, picture.height) == wanted, "a picture of the wrong size"
    )


def check_word(word: Piece, about: About, page_index: int) -> None:
    require(word.page_index == page_index, "a page that was not asked for")
    require(word.text and word.rect, "a word with no text or no rectangle")
    _check_piece(word, about)


def check_hit(hit: Hit, about: About) -> None:
    _check_page(hit.page_index, about)
    is_pdf = about.format == "pdf"
    fits = (hit.page_index is not None) == bool(hit.rects) == (hit.paragraph_index is None) == is_pdf
    require(fits, "a hit that does not fit the format")
    require(all(map(_upright, hit.rects)), "a hit with an impossible rectangle")
    require(len(hit.excerpt) <= SHORT_TEXT, "an excerpt that is too long")


def check_link(link: Link, about: About) -> None:
    _check_page(link.page_index, about)
    require(_upright(link.rect), "a link with an impossible rectangle")
    if link.uri is None:
        require(link.page_index is not None, "a link that leads nowhere")
    else:
        require((link.page_index, link.x, link.y) == (None, None, None), "a link with two targets")
        require(len(link.uri) <= SHORT_TEXT and SAFE_URI.fullmatch(link.uri), "an address that is not safe")


def _check_page(page_index: int | None, about: About) -> None:
    require(
        page_index is None or page_index < (about.page_count or 0), "a page that the document does not have"
    )


def _check_piece(piece: Piece, about: About) -> None:
    require("\n" not in piece.text, "a block of several lines")
    require((piece.page_index is None) == (about.format == "docx"), "a block that does not fit the format")
    if piece.rect is not None:
        require(piece.page_index is not None and _upright(piece.rect), "a block with an impossible rectangle")


def _check_heading(heading: Heading, about: About, source: Source, limits: ResponseLimits) -> None:
    require(_ID.fullmatch(heading.id), "an ID that is not safe in a URL")
    _check_title(heading.title, limits)
    labels = filter(None, (heading.number, heading.page_label, heading.anchor))
    require(all(len(label) <= SHORT_TEXT for label in labels), "a label that is too long")
    if about.format == "docx":
        fits = heading.source in _WORD_SOURCES.get(source, ()) and heading.precision == "paragraph"
    else:
        has_page = heading.page_index is not None and heading.precision != "paragraph"
        fits = has_page and heading.source in _PDF_SOURCES[source]
    require(fits, "a heading that does not fit the format or the source")
    require(heading.source != "pdf-contents" or heading.precision == "exact", "an entry that was not found")
    require(_position_fits(heading), "a position that contradicts its precision")


def _position_fits(heading: Heading) -> bool:
    rect, point = heading.rect, (heading.x, heading.y)
    if heading.precision == "exact":
        return rect is not None and _upright(rect) and point == (rect[0], rect[3]) and heading.reason is None
    return rect is None and (point != (None, None)) == (heading.precision == "point")


def _check_title(title: str, limits: ResponseLimits) -> None:
    require(cut_to_units(title, limits.title_units) == title, "a title that is too long")


def _upright(rect: Rect) -> bool:
    return rect[0] <= rect[2] and rect[1] <= rect[3]
