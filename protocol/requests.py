"""What a caller may ask of an open document.

A request is a value. Its class has its parameters, its rank, its result's type, and the checks of both the
parameters and the reply. The broker, the sidecar and the schema know no more of it than that.
"""

import enum
import math
import operator
from collections.abc import Iterable
from typing import Any, ClassVar, Generic, Literal, TypeVar, get_args

from msgspec.structs import force_setattr

from . import checks
from .geometry import PageGeometry, Rotation
from .limits import ResponseLimits
from .pages import PageRange, Pages
from .picture import Clip, Picture
from .replies import SHORT_TEXT, Batch, Piece
from .results import (
    About,
    Heading,
    Outline,
    OutlinePart,
    Sections,
    SectionsPart,
    Source,
    require_page,
    require_pages,
)
from .values import Tagged
from .viewing import Hit, Hits, HitsPart, Link, TextLayer

R = TypeVar("R")

# Several sentences. Search is for what people type or paste, and its work grows with the query.
LONGEST_QUERY = 1000


class Rank(enum.IntEnum):
    """The lower goes first."""

    PAGE = 0
    OPEN = 1
    WHOLE = 2


class Request(Tagged, Generic[R], frozen=True):
    result: ClassVar[Any]
    draws: ClassVar[bool] = False
    """Drawing changes PDFium's fonts and cannot be interrupted, so it has workers of its own."""

    @property
    def rank(self) -> Rank:
        return Rank.PAGE

    def validate(self, about: About) -> None:
        """Raise the caller's mistake, if the request does not fit this document."""

    def longest_reply(self, limits: ResponseLimits) -> int:
        """The most bytes in one reply, where that is more than a frame: here, one heading with its labels."""
        return 3 * limits.title_units + 16 * SHORT_TEXT


class Query(Request[R], frozen=True):
    """A request whose one reply is its result."""

    @property
    def reply(self) -> Any:
        return self.result

    def check(self, reply: R, about: About, limits: ResponseLimits) -> None:
        """Raise `ProtocolError` if the reply is not an answer to this request."""

    def weigh(self, reply: R) -> int:
        """What the reply costs the host, where that can matter."""
        return 0


class ReadRequest(Request[R], frozen=True):
    """A request whose result comes in batches, so that it can be paused and dropped."""

    item: ClassVar[Any]
    """What its batches hold."""
    part: ClassVar[Any] = None
    """What a stream of it gives, if it can be streamed."""
    has_empty_parts: ClassVar[bool] = False
    """A stream reports its progress even while it finds nothing."""

    def check(self, batch: Batch[Any], about: About, limits: ResponseLimits) -> None:
        checks.check_notices(batch.notices, about)
        self.check_items(batch.items, about, limits)

    def check_items(self, items: Iterable[Any], about: About, limits: ResponseLimits) -> None:
        """Raise `ProtocolError` if one of them is not an answer to this request."""
        raise NotImplementedError


class StructureRequest(ReadRequest[R], frozen=True, kw_only=True):
    """A request for headings, with or without their text."""

    item = Heading | Piece

    source: Source = "auto"
    pages: Pages | None = None
    """Only these pages, as far as the document has them. A Word file is read whole."""

    def __post_init__(self) -> None:
        _choose(self, "source", Source)

    @property
    def rank(self) -> Rank:
        return Rank.WHOLE

    def pages_to_read(self, about: About) -> Pages | None:
        return None

    def check_items(self, items: Iterable[Heading | Piece], about: About, limits: ResponseLimits) -> None:
        checks.check_structure(items, about, self.source, self.pages_to_read(about), limits)


class ReadHeadings(StructureRequest[Outline], frozen=True, kw_only=True, tag="headings"):
    result = Outline
    part = OutlinePart

    page_index: int | None = None
    """Only this page, which the document must have."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.page_index is not None:
            force_setattr(self, "page_index", operator.index(self.page_index))

    @property
    def rank(self) -> Rank:
        return Rank.WHOLE if self.page_index is None else Rank.PAGE

    def validate(self, about: About) -> None:
        if self.page_index is not None:
            require_page(self.page_index, about)

    def pages_to_read(self, about: About) -> Pages | None:
        if self.page_index is not None:
            return (PageRange(self.page_index, self.page_index + 1),)
        return None if about.page_count is None else self.pages


class ReadSections(StructureRequest[Sections], frozen=True, kw_only=True, tag="sections"):
    """A section may begin on any earlier page, so all are read. `pages` chooses among the sections."""

    result = Sections
    part = SectionsPart


class Search(ReadRequest[Hits], frozen=True, tag="search"):
    result = Hits
    item = Hit
    part = HitsPart
    has_empty_parts = True

    query: str
    start_page_index: int = 0
    """The search goes from here to the end, and then on from the first page."""

    def __post_init__(self) -> None:
        if not isinstance(self.query, str):
            raise TypeError(f"query must be a str, not {type(self.query).__name__}")
        if not self.query.strip():
            raise ValueError("The query is empty. Give some text to find.")
        if len(self.query) > LONGEST_QUERY:
            raise ValueError(
                f"The query has more than {LONGEST_QUERY:,} characters. Search for a part of it."
            )
        force_setattr(self, "query", str(self.query))
        force_setattr(self, "start_page_index", operator.index(self.start_page_index))

    @property
    def rank(self) -> Rank:
        return Rank.WHOLE

    def validate(self, about: About) -> None:
        if self.start_page_index:
            require_page(self.start_page_index, about)

    def pages_in_order(self, turns: range, page_count: int) -> tuple[range, range]:
        """The pages that are searched in these turns: up to the last page, and then from the first."""
        start, stop = self.start_page_index + turns.start, self.start_page_index + turns.stop
        return range(start, min(stop, page_count)), range(max(start - page_count, 0), stop - page_count)

    def check_items(self, items: Iterable[Hit], about: About, limits: ResponseLimits) -> None:
        for hit in items:
            checks.check_hit(hit, about)


class ListPages(ReadRequest[tuple[PageGeometry, ...]], frozen=True, tag="pages"):
    result = tuple[PageGeometry, ...]
    item = PageGeometry

    @property
    def rank(self) -> Rank:
        """A viewer can lay out nothing without it."""
        return Rank.OPEN

    def validate(self, about: About) -> None:
        require_pages(about)

    def check_items(self, items: Iterable[PageGeometry], about: About, limits: ResponseLimits) -> None:
        for geometry in items:
            checks.check_geometry(geometry, geometry.page_index)


class PageRequest(Request[R], frozen=True):
    page_index: int

    def __post_init__(self) -> None:
        force_setattr(self, "page_index", operator.index(self.page_index))

    def validate(self, about: About) -> None:
        require_page(self.page_index, about)


class ReadText(PageRequest[TextLayer], ReadRequest[TextLayer], frozen=True, tag="text"):
    """Each word comes as a piece, so that the broker builds the text and the two cannot disagree."""

    result = TextLayer
    item = Piece

    def check_items(self, items: Iterable[Piece], about: About, limits: ResponseLimits) -> None:
        for word in items:
            checks.check_word(word, about, self.page_index)


class ListLinks(PageRequest[tuple[Link, ...]], ReadRequest[tuple[Link, ...]], frozen=True, tag="links"):
    result = tuple[Link, ...]
    item = Link

    def check_items(self, items: Iterable[Link], about: About, limits: ResponseLimits) -> None:
        for link in items:
            checks.check_link(link, about)


class Measure(PageRequest[PageGeometry], Query[PageGeometry], frozen=True, tag="geometry"):
    result = PageGeometry

    def check(self, reply: PageGeometry, about: About, limits: ResponseLimits) -> None:
        checks.check_geometry(reply, self.page_index)


class Render(PageRequest[Picture], Query[Picture], frozen=True, tag="render"):
    result = Picture
    draws = True

    scale: float = 1.0
    rotation: Rotation = 0
    clip: Clip | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 < self.scale < math.inf:
            raise ValueError(f"scale must be a number greater than zero, not {self.scale!r}")
        force_setattr(self, "scale", float(self.scale))
        _choose(self, "rotation", Rotation)
        if self.clip is not None:
            force_setattr(self, "clip", _as_clip(self.clip))

    @property
    def reply(self) -> Any:
        """Where the clip misses the page, the reply is the size of the whole picture."""
        return Picture | tuple[int, int]

    def longest_reply(self, limits: ResponseLimits) -> int:
        return 3 * limits.render_pixels + 5 * SHORT_TEXT

    def check(self, reply: Picture | tuple[int, int], about: About, limits: ResponseLimits) -> None:
        if not isinstance(reply, Picture):
            checks.require(self.clip, "no picture")
            size = " x ".join(map(str, reply))
            raise ValueError(f"The clip lies outside the page, which has {size} pixels at this scale.")
        checks.check_geometry(reply.geometry, self.page_index)
        checks.check_picture(reply, self.scale, self.rotation, self.clip, limits)

    def weigh(self, reply: Picture) -> int:
        return 2 * len(reply.pixels)  # it is held twice while it is decoded


class Misbehave(Query[bool], frozen=True):
    """`midashi doctor` has a worker do what a hostile file would. The result is True if it was refused."""

    result = bool

    misdeed: Literal["hang", "crash", "fill_memory"]


# What hosts may ask. Each is a method of the sidecar, under its tag.
PublicRequest = ReadHeadings | ReadSections | Search | ListPages | ReadText | ListLinks | Measure | Render


def _choose(request: Request[Any], field: str, literal: object) -> None:
    """Refuse a value that is none of the choices, and replace one that only equals a choice, such as 90.0."""
    choices, value = get_args(literal), getattr(request, field)
    if value not in choices:
        *others, last = map(repr, choices)
        raise ValueError(f"{field} must be {', '.join(others)} or {last}, not {value!r}")
    force_setattr(request, field, choices[choices.index(value)])


def _as_clip(sides: Clip) -> Clip:
    if len(sides) == 4 and all(map(math.isfinite, sides)):
        left, top, right, bottom = map(float, sides)
        if left < right and top < bottom:
            return left, top, right, bottom
    raise ValueError(f"clip must be (left, top, right, bottom) in pixels, with some area, not {sides!r}")
