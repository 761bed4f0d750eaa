"""The document's title (ISO 32000-2, 14.3)."""

from contextlib import suppress
from xml.etree import ElementTree

from pikepdf import Stream

from ...protocol.text import collapse
from .context import Context
from .limitation import Limitation
from .objects import dictionary, text

_TITLES = ".//{http://purl.org/dc/elements/1.1/}title//{http://www.w3.org/1999/02/22-rdf-syntax-ns#}li"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def read_title(context: Context) -> str | None:
    """From the information dictionary, else from XMP, which is all that PDF 2.0 has."""
    with suppress(Limitation), context.reading(), context.diagnostics.excusing_losses():
        information = dictionary(context.qpdf.trailer, "/Info")
        title = collapse((information is not None and text(information, "/Title")) or "")
        return title or collapse(_xmp_title(context)) or None
    return None


def _xmp_title(context: Context) -> str:
    stream = context.catalog.get("/Metadata")
    packet = context.streams.decode(stream) if isinstance(stream, Stream) else b""
    if b"title" not in packet or b"<!DOCTYPE" in packet:
        return ""
    try:
        titles = ElementTree.fromstring(packet.rstrip(b"\0")).findall(_TITLES)
    except (ElementTree.ParseError, LookupError, ValueError):
        return ""
    titles.sort(key=lambda title: title.get(_LANGUAGE) != "x-default")
    return (titles[0].text or "") if titles else ""
