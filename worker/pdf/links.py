"""A page's link annotations (ISO 32000-2, 12.5.6.5), less those that could run something."""

import re
from collections.abc import Iterator
from urllib.parse import quote_from_bytes, urljoin

from pikepdf import Dictionary, Name, Object, String

from ...protocol.replies import SHORT_TEXT
from ...protocol.values import Rect
from ...protocol.viewing import SAFE_URI, Link
from .annotations import page_annotations, visible_rect
from .context import Context
from .limitation import Limitation
from .objects import decode_text, dictionary
from .pages import Page

_LINK, _URI, _NAMED = Name.Link, Name.URI, Name.Named
_PRINTABLE = bytes(range(0x20, 0x7F))
_BYTE_ORDER_MARKS = (b"\xfe\xff", b"\xff\xfe", b"\xef\xbb\xbf")
# A web address as people write it, with no scheme.
_BARE_HOST = re.compile(r"www\.[^./]+\.[^./]", re.IGNORECASE)


def read_links(context: Context, page: Page) -> Iterator[Link]:
    """Call it inside `context.reading()`. A link that leads to no page and no safe address is left out."""
    for annotation in page_annotations(context, page):
        rect = annotation.get("/Subtype") == _LINK and visible_rect(annotation)
        if rect and (link := _link(context, page, annotation, rect)):
            yield link


def _link(context: Context, page: Page, annotation: Dictionary, rect: Rect) -> Link | None:
    action = dictionary(annotation, "/A")
    if action is not None and action.get("/S") == _URI and (uri := _safe_uri(context, action)):
        return Link(rect=rect, uri=uri)
    if action is not None and action.get("/S") == _NAMED:
        place = _named_place(action.get("/N"), page.place, context.pages.count)
        return None if place is None else Link(rect=rect, page_index=place)
    ref, x, y = context.destinations.of(annotation)
    try:
        target = context.pages.find(ref) if ref else None
    except Limitation as limitation:
        if limitation.is_quota:
            raise
        return None  # the page lies behind a broken node, and so has no number
    return Link(rect=rect, page_index=target.place, x=x, y=y) if target else None


def _named_place(name: Object | None, place: int, count: int) -> int | None:
    places = {b"/FirstPage": 0, b"/PrevPage": place - 1, b"/NextPage": place + 1, b"/LastPage": count - 1}
    target = places.get(bytes(name), -1) if isinstance(name, Name) else -1
    return target if 0 <= target < count else None


def _safe_uri(context: Context, action: Dictionary) -> str | None:
    uri = _address(action, "/URI")
    if _BARE_HOST.match(uri):
        uri = f"http://{uri}"
    elif uri and not SAFE_URI.fullmatch(uri):
        try:
            uri = urljoin(_address(dictionary(context.catalog, "/URI"), "/Base"), uri)
        except ValueError:
            return None
    return uri if len(uri) <= SHORT_TEXT and SAFE_URI.fullmatch(uri) else None


def _address(holder: Object | None, key: str) -> str:
    """It should be ASCII, but many are in UTF-8 or UTF-16. Escapes keep their meaning, and hide nothing."""
    value = None if holder is None else holder.get(key)
    raw = bytes(value) if isinstance(value, String) else b""
    if raw.startswith(_BYTE_ORDER_MARKS):
        raw = decode_text(raw).encode()
    return quote_from_bytes(raw.strip(b"\0\t\n\r ")[: SHORT_TEXT + 1], _PRINTABLE)
