"""Hands a part's elements to scopes while it is parsed, and drops them behind.

Only the last chunk and the elements still open are ever in memory, whatever the shape of the XML.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from .markup import NAMES, Element
from .parser import grow
from .part_faults import PartError, PartFault

_KNOWN_TO_WORD = (
    "http://schemas.microsoft.com/office/",
    "http://schemas.openxmlformats.org/",
    "http://purl.oclc.org/ooxml/",
    "urn:schemas-microsoft-com:",
)


class Scope:
    """Reads one element. It keeps no element that it is shown, since those are freed."""

    def enter(self, name: str, child: Element) -> Scope | None:
        """A child starts, with its attributes. Give the scope that reads it, or None to pass it over."""
        return None

    def leave(self, element: Element) -> None:
        """The element has ended."""

    def read_child(self, child: Element, room: int) -> None:
        """Enter and read a child that has been parsed to its end."""
        inner = self.enter(NAMES.get(child.tag, ""), child)
        if inner is not None:
            inner.read_whole(child, room)

    def read_whole(self, element: Element, room: int) -> None:
        """Read an element that has been parsed to its end. It may be `room` levels deep, with itself."""
        if room <= 0:
            raise PartError(PartFault.TOO_DEEP)
        for child in element[:]:  # lxml makes a list faster than an iterator
            self.read_child(child, room - 1)
        self.leave(element)


class Through(Scope):
    """Reads a wrapper as if its children stood in its place."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def enter(self, name: str, child: Element) -> Scope | None:
        return self._scope.enter(name, child)

    def read_child(self, child: Element, room: int) -> None:
        self._scope.read_child(child, room)


class TextScope(Scope):
    """Reads an element's text."""

    def __init__(self, receive: Callable[[str], object]) -> None:
        self._receive = receive

    def leave(self, element: Element) -> None:
        if text := element.text:
            self._receive(text)


class Alternatives(Scope):
    """Reads the one branch of an mc:AlternateContent that Word would (ECMA-376 Part 3, 9.3)."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._chosen = False

    def enter(self, name: str, child: Element) -> Scope | None:
        if self._chosen or not (name == "Fallback" or (name == "Choice" and _word_knows(child))):
            return None
        self._chosen = True
        return Through(self._scope)


class Landmarks:
    """Finds the elements that hold any of the given tags, so that all others can be skipped unread."""

    def __init__(self, names: Iterable[str]) -> None:
        self._tags = [f"{{*}}{name}" for name in names]
        self.holders: set[Element] = set()

    def find(self, root: Element) -> None:
        # An element that is still open may yet get a landmark.
        self.holders.update(_last_descendants(root))
        for landmark in root.iter(*self._tags):
            element: Element | None = landmark
            while element is not None and element not in self.holders:
                self.holders.add(element)
                element = element.getparent()


def walk(
    chunks: Iterable[bytes], root_name: str, scope: Scope, depth: int, landmarks: Landmarks | None = None
) -> Iterator[None]:
    """Read a part with `scope` for its root, pausing after each chunk."""
    cursor = None
    for root, ended in grow(chunks, root_name):
        cursor = cursor or _Cursor(root, scope, depth)
        if landmarks:
            landmarks.find(root)
        cursor.advance(ended)
        if landmarks:
            landmarks.holders.clear()  # lxml frees an element quickly only if nothing refers to it
        _prune(root, cursor.unread_text())
        yield None


class _Cursor:
    """How far an element has been read, when the parser may not have reached its end."""

    def __init__(self, element: Element, scope: Scope | None, room: int) -> None:
        self._element = element
        self._scope = scope
        self._room = room
        self._open_child: _Cursor | None = None

    def advance(self, ended: bool) -> None:
        if self._scope is None:
            return
        if self._room <= 0:
            raise PartError(PartFault.TOO_DEEP)
        children = list(self._element)
        unfinished = children[-1] if children and not ended else None
        if self._open_child:
            child = children.pop(0)
            self._open_child.advance(ended=child is not unfinished)
        for child in children:
            if child is unfinished:
                inner = self._scope.enter(NAMES.get(child.tag, ""), child)
                self._open_child = _Cursor(child, inner, self._room - 1)
                self._open_child.advance(ended=False)
            else:
                self._scope.read_child(child, self._room - 1)
        if ended:
            self._scope.leave(self._element)

    def unread_text(self) -> Element | None:
        """The open element whose text a scope is waiting for."""
        if isinstance(self._scope, TextScope):
            return self._element
        return self._open_child.unread_text() if self._open_child else None


def _prune(root: Element, unread_text: Element | None) -> None:
    """Free all but the elements that the parser may still be adding to."""
    for element in _last_descendants(root):
        del element[:-1]
        element.tail = None
        if element is not unread_text:
            element.text = None


def _last_descendants(element: Element | None) -> Iterator[Element]:
    while element is not None:
        yield element
        element = next(reversed(element), None)


def _word_knows(choice: Element) -> bool:
    namespaces = choice.nsmap
    required = [namespaces[prefix] for prefix in choice.get("Requires", "").split() if prefix in namespaces]
    return all(namespace.startswith(_KNOWN_TO_WORD) for namespace in required)
