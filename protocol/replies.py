"""What a worker answers with, where that is not a result as the caller gets it."""

from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar

from msgspec import Meta

from .parsers import Parser
from .results import BlockKind, Notice
from .values import Fraction, Index, Ordinal, Rect, Tagged, Value

Item = TypeVar("Item")

# The most characters in a message for people, or in a heading's number, page label or anchor.
SHORT_TEXT = 4096
MOST_SHARES = 64
# A worker's exit status where native code gave up for lack of memory.
OUT_OF_MEMORY_STATUS = 77

# What stands before a block in its section's text. After anything but a line feed, the block is a fragment.
Joint = Literal["\n", " ", ""]
FailureCode = Literal[
    "unsupported_format",
    "password_required",
    "wrong_password",
    "damaged",
    "too_large",
    "memory_limit",
    "worker_crashed",
]


class Failure(Value, frozen=True):
    code: FailureCode
    message: Annotated[str, Meta(max_length=SHORT_TEXT)]


class Greeting(Value, frozen=True):
    pid: Ordinal
    can_fork: bool
    parsers: frozenset[Parser]
    """Those that it has loaded already, as a fork of the template has."""


class Piece(NamedTuple):
    """A block, or as much of one as fits a frame. An empty one says that the section reaches its page."""

    text: str
    page_index: Index | None
    kind: BlockKind
    rect: Rect | None
    joint: Joint | None
    """None where this is more of the piece before it."""


class Seam(Value, frozen=True):
    """A digest of the unfinished text before a page. The shares on both sides of it must have the same."""

    page_index: Index
    digest: int


class Memo(Value, frozen=True):
    """What a search has learned of a page. The broker keeps it unread, for any worker's next search."""

    page_index: Index
    data: bytes


class Batch(Tagged, Generic[Item], frozen=True):
    """What one step of a reading has found."""

    items: tuple[Item, ...]
    notices: tuple[Notice, ...]
    last: bool
    progress: Fraction = 0
    seams: Annotated[tuple[Seam, ...], Meta(max_length=2)] = ()
    memos: tuple[Memo, ...] = ()


class Divided(Tagged, frozen=True):
    """The reading is long. It is to be made in so many shares, which any workers may read."""

    count: Annotated[int, Meta(ge=2, le=MOST_SHARES)]


class Indivisible(Tagged, frozen=True):
    """A share has met something that only a reading in one piece can judge."""


Progress = Batch[Any] | Divided | Indivisible


def progress_of(item: Any) -> Any:
    """The type of a reply to a reading whose items have this type."""
    return Batch[item] | Divided | Indivisible
