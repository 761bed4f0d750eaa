"""Parses a part a chunk at a time, with no entities and nothing external."""

from collections.abc import Iterable, Iterator

from lxml import etree

from .faults import Fault, PartError
from .markup import Element, tags
from .thinning import thin

_NO_ROOT = (etree.ErrorTypes.ERR_DOCUMENT_EMPTY, etree.ErrorTypes.ERR_INTERNAL_ERROR)


def grow(chunks: Iterable[bytes], root_name: str) -> Iterator[tuple[Element, bool]]:
    """After each chunk, the root of the tree so far and whether that was all."""
    parser = _parser(tags(root_name))  # an event for every element would double the time
    probe = _parser(None)  # sees a root of any name, for as long as the right one has not come
    root = None
    for chunk in thin(chunks):
        _feed(parser, chunk)
        started = _first_started(parser)
        if root is None and started is not None:
            root = _as_root(started)
        if root is not None:
            yield root, False
            continue
        _feed(probe, chunk)
        if _first_started(probe) is not None:
            raise PartError(Fault.WRONG_ROOT)
    try:
        parser.close()
    except etree.XMLSyntaxError as error:
        empty = root is None and error.code in _NO_ROOT
        raise _failure(error, Fault.NO_ROOT if empty else Fault.CUT_SHORT) from None
    if root is None:
        raise PartError(Fault.WRONG_ROOT)
    yield root, True


def _parser(tag: list[str] | None) -> etree.XMLPullParser:
    return etree.XMLPullParser(
        events=("start",),
        tag=tag,
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
        huge_tree=True,  # Word writes whole drawings into one attribute; the budget bounds them
    )


def _feed(parser: etree.XMLPullParser, chunk: bytes) -> None:
    try:
        parser.feed(chunk)
    except etree.XMLSyntaxError as error:
        raise _failure(error, Fault.MALFORMED) from None
    # With entities off, lxml lets an undeclared one or an unbound prefix pass, and only logs it.
    if parser.feed_error_log.filter_from_fatals():
        raise PartError(Fault.MALFORMED)


def _failure(error: etree.XMLSyntaxError, fault: Fault) -> Exception:
    return MemoryError() if error.code == etree.ErrorTypes.ERR_NO_MEMORY else PartError(fault)


def _first_started(parser: etree.XMLPullParser) -> Element | None:
    started: list[Element] = [element for _, element in parser.read_events()]
    return started[0] if started else None


def _as_root(element: Element) -> Element:
    if element.getparent() is not None:
        raise PartError(Fault.WRONG_ROOT)
    if element.getroottree().docinfo.doctype:
        raise PartError(Fault.DOCTYPE)
    return element
