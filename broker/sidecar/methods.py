"""The sidecar's methods. Each is a class whose fields are its parameters."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ...protocol.geometry import PageGeometry, Rotation
from ...protocol.limits import Seconds
from ...protocol.results import About, Notice, Outline, Result, Sections, Source
from ...protocol.values import Index, Ordinal, Value
from .rpc import Code, Fault, Id

if TYPE_CHECKING:
    from ... import Broker, CancelToken, Document

T = TypeVar("T")


class Opened(About, frozen=True, kw_only=True):
    """An open document, and the number by which later requests name it."""

    document: Ordinal


class Rendered(Value, frozen=True, kw_only=True):
    """A page as a PNG file in base64."""

    width: Ordinal
    height: Ordinal
    png: bytes
    scale: float
    rotation: Rotation
    geometry: PageGeometry


class Documents:
    """The open documents. A number is never used twice."""

    def __init__(self, broker: Broker) -> None:
        self.broker = broker
        self._open: dict[int, Document] = {}
        self._numbers = itertools.count(1)

    def add(self, document: Document) -> int:
        number = next(self._numbers)
        self._open[number] = document
        return number

    def get(self, number: int) -> Document:
        return _known(self._open.get(number), number)

    def remove(self, number: int) -> Document:
        return _known(self._open.pop(number, None), number)

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()


def _known(document: Document | None, number: int) -> Document:
    if document is None:
        raise Fault(Code.INVALID_PARAMS, f"Document {number} is not open. Use the number that `open` gave.")
    return document


class Call(NamedTuple):
    """What a method may use while it runs."""

    documents: Documents
    cancel: CancelToken
    send_part: Callable[[Id | None, object], None]


class Method(Value, frozen=True, kw_only=True):
    timeout: Seconds | None = None

    def run(self, call: Call) -> object:
        raise NotImplementedError

    def _waiting(self, call: Call) -> dict[str, Any]:
        return {"timeout": self.timeout, "cancel": call.cancel}


class Open(Method, frozen=True, kw_only=True):
    path: str
    password: str | None = None
    repair: bool = False

    def __repr__(self) -> str:
        return f"<open {self.path!r}>"  # without the password

    def run(self, call: Call) -> Opened:
        opened = call.documents.broker.open(self.path, self.password, self.repair, **self._waiting(call))
        number = call.documents.add(opened)
        return Opened(document=number, format=opened.format, title=opened.title, page_count=opened.page_count)


class OnDocument(Method, frozen=True, kw_only=True):
    document: int


class Headings(OnDocument, frozen=True, kw_only=True):
    page_index: Index | None = None
    source: Source = "auto"
    partialResultToken: Id | None = None

    def run(self, call: Call) -> Outline:
        document = call.documents.get(self.document)
        if self.page_index is not None and self.partialResultToken is None:
            return document.headings(self.page_index, self.source, **self._waiting(call))
        with document.stream(self.page_index, self.source, **self._waiting(call)) as stream:
            parts = _relay(stream, call, self.partialResultToken)
        headings = tuple(heading for part in parts for heading in part.headings)
        return Outline.build(parts[0], _notices(parts), headings=headings)


class ListSections(OnDocument, frozen=True, kw_only=True):
    source: Source = "auto"
    partialResultToken: Id | None = None

    def run(self, call: Call) -> Sections:
        with call.documents.get(self.document).stream_sections(self.source, **self._waiting(call)) as stream:
            parts = _relay(stream, call, self.partialResultToken)
        sections = tuple(section for part in parts for section in part.sections)
        return Sections.build(parts[0], _notices(parts), sections=sections)


def _relay(parts: Iterable[T], call: Call, token: Id | None) -> list[T]:
    """Send each part on as it comes, and keep it for the answer."""
    kept = []
    for part in parts:
        call.send_part(token, part)
        kept.append(part)
    return kept


def _notices(parts: Iterable[Result]) -> list[Notice]:
    return [notice for part in parts for notice in part.notices]


class Geometry(OnDocument, frozen=True, kw_only=True):
    page_index: Index

    def run(self, call: Call) -> PageGeometry:
        return call.documents.get(self.document).geometry(self.page_index, **self._waiting(call))


class Render(OnDocument, frozen=True, kw_only=True):
    page_index: Index
    scale: float = 1
    rotation: Rotation = 0

    def run(self, call: Call) -> Rendered:
        document = call.documents.get(self.document)
        picture = document.render(self.page_index, self.scale, self.rotation, **self._waiting(call))
        return Rendered(
            width=picture.width,
            height=picture.height,
            png=picture.png(),
            scale=picture.scale,
            rotation=picture.rotation,
            geometry=picture.geometry,
        )


# The methods that wait for a worker. The session itself answers `close` and `$/cancelRequest`.
METHODS: dict[str, type[Method]] = {
    "open": Open,
    "headings": Headings,
    "sections": ListSections,
    "geometry": Geometry,
    "render": Render,
}
