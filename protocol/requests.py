"""What a caller may ask of an open document.

A request is a value. Its class has its parameters, its rank, its result's type, and the checks of both the
parameters and the reply. The broker, the sidecar and the schema know no more of it than that.
"""

import enum
import math
import operator
from typing import Any, ClassVar, Generic, Literal, TypeVar, get_args

from msgspec.structs import force_setattr

from . import checks
from .geometry import PageGeometry, Rotation
from .limits import ResponseLimits
from .pages import PageRange, Pages
from .picture import Picture
from .replies import SHORT_TEXT, Batch
from .results import About, Outline, Sections, Source
from .values import Tagged

R = TypeVar("R")


class Rank(enum.IntEnum):
    """The lower goes first."""

    PAGE = 0
    OPEN = 1
    WHOLE = 2


class Request(Tagged, Generic[R], frozen=True):
    result: ClassVar[type[Any]]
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

    def check(self, reply: R, about: About, limits: ResponseLimits) -> None:
        """Raise `ProtocolError` if the reply is not an answer to this request."""

    def weigh(self, reply: R) -> int:
        """What the reply costs the host, where that can matter."""
        return 0


class ReadRequest(Request[R], frozen=True, kw_only=True):
    """A request whose result comes in batches, so that it can be streamed, paused and dropped."""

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

    def check(self, batch: Batch, about: About, limits: ResponseLimits) -> None:
        checks.check_batch(batch, about, self.source, self.pages_to_read(about), limits)


class ReadHeadings(ReadRequest[Outline], frozen=True, kw_only=True, tag="headings"):
    result = Outline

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
            _require_page(self.page_index, about)

    def pages_to_read(self, about: About) -> Pages | None:
        if self.page_index is not None:
            return (PageRange(self.page_index, self.page_index + 1),)
        return None if about.page_count is None else self.pages


class ReadSections(ReadRequest[Sections], frozen=True, kw_only=True, tag="sections"):
    """A section may begin on any earlier page, so all are read. `pages` chooses among the sections."""

    result = Sections


class PageQuery(Query[R], frozen=True):
    page_index: int

    def __post_init__(self) -> None:
        force_setattr(self, "page_index", operator.index(self.page_index))

    def validate(self, about: About) -> None:
        _require_page(self.page_index, about)


class Measure(PageQuery[PageGeometry], frozen=True, tag="geometry"):
    result = PageGeometry

    def check(self, reply: PageGeometry, about: About, limits: ResponseLimits) -> None:
        checks.check_geometry(reply, self.page_index)


class Render(PageQuery[Picture], frozen=True, tag="render"):
    result = Picture
    draws = True

    scale: float = 1.0
    rotation: Rotation = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 < self.scale < math.inf:
            raise ValueError(f"scale must be a number greater than zero, not {self.scale!r}")
        force_setattr(self, "scale", float(self.scale))
        _choose(self, "rotation", Rotation)

    def longest_reply(self, limits: ResponseLimits) -> int:
        return 3 * limits.render_pixels + SHORT_TEXT

    def check(self, reply: Picture, about: About, limits: ResponseLimits) -> None:
        checks.check_geometry(reply.geometry, self.page_index)
        checks.check_picture(reply, self.scale, self.rotation, limits)

    def weigh(self, reply: Picture) -> int:
        return 2 * len(reply.pixels)  # it is held twice while it is decoded


class Misbehave(Query[bool], frozen=True):
    """`midashi doctor` has a worker do what a hostile file would. The result is True if it was refused."""

    result = bool

    misdeed: Literal["hang", "crash", "fill_memory"]


# What hosts may ask. Each is a method of the sidecar, under its tag.
PublicRequest = ReadHeadings | ReadSections | Measure | Render


def _choose(request: Request[Any], field: str, literal: object) -> None:
    """Refuse a value that is none of the choices, and replace one that only equals a choice, such as 90.0."""
    choices, value = get_args(literal), getattr(request, field)
    if value not in choices:
        *others, last = map(repr, choices)
        raise ValueError(f"{field} must be {', '.join(others)} or {last}, not {value!r}")
    force_setattr(request, field, choices[choices.index(value)])


def _require_page(page_index: int, about: About) -> None:
    if about.page_count is None:
        raise ValueError("A Word file has no pages. Leave page_index out.")
    if not 0 <= page_index < about.page_count:
        raise IndexError(f"There is no page_index {page_index}: the document has {about.page_count} pages.")
