"""Parses a part a chunk at a time, with no entities and nothing external."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from lxml import etree

from .markup import Element, tags
from .part_faults import PartError, PartFault

_ERRORS = etree.ErrorTypes
_START_TAG = re.compile(rb"<\w")


def grow(chunks: Iterable[bytes], root_name: str) -> Iterator[tuple[Element, bool]]:
    """After each chunk, the root of the tree so far and whether that was all."""
    parser = _PullParser(tags(root_name))  # an event for every element would double the time
    probe = _PullParser(None)  # sees a root of any name, for as long as the right one has not come
    root, chunk = None, b""
    for chunk in chunks:
        started = parser.feed(chunk)
        if root is None and started is not None:
            root = _as_root(started)
        if root is not None:
            yield root, False
        elif probe.feed(chunk) is not None:
            raise PartError(PartFault.WRONG_ROOT)
    parser.close(_fault_at_end(root, chunk, root_name))
    if root is None:
        raise PartError(PartFault.WRONG_ROOT)
    yield root, True


class _PullParser:
    def __init__(self, tag: list[str] | None) -> None:
        self._lxml = etree.XMLPullParser(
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

    def feed(self, chunk: bytes) -> Element | None:
        """The first element with the wanted tag that starts in this chunk."""
        with self._errors_as(PartFault.MALFORMED):
            self._lxml.feed(chunk)
        started: list[Element] = [element for _, element in self._lxml.read_events()]
        return started[0] if started else None

    def close(self, fault: PartFault) -> None:
        with self._errors_as(fault):
            self._lxml.close()

    @contextmanager
    def _errors_as(self, fault: PartFault) -> Iterator[None]:
        """The log decides: lxml raises late for an unbound prefix, and never for an undeclared entity."""
        raised = set()
        try:
            yield
        except etree.XMLSyntaxError as error:
            raised.add(error.code)
        errors = raised | {entry.type for entry in self._lxml.feed_error_log.filter_from_errors()}
        if _ERRORS.ERR_NO_MEMORY in errors:
            raise MemoryError
        if errors - {_ERRORS.WAR_NS_URI}:  # Word does not mind a space in a namespace
            raise PartError(fault)


def _fault_at_end(root: Element | None, last_chunk: bytes, root_name: str) -> PartFault:
    """What it means if an error shows only now. The parser waits this long for the end of a stray `&`."""
    if last_chunk.rstrip().endswith(f"{root_name}>".encode()):
        return PartFault.MALFORMED
    return PartFault.CUT_SHORT if root is not None or _START_TAG.search(last_chunk) else PartFault.NO_ROOT


def _as_root(element: Element) -> Element:
    if element.getparent() is not None:
        raise PartError(PartFault.WRONG_ROOT)
    if element.getroottree().docinfo.doctype:
        raise PartError(PartFault.DOCTYPE)
    return element
