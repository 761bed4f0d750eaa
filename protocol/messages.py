"""What the broker may ask, and what the worker may answer.

| Command     | Reply, unless `Failed`                                  |
|-------------|---------------------------------------------------------|
| Setup       | Ready. It comes first, and once.                        |
| Preload     | Done                                                    |
| Open        | Opened. A worker holds one document at a time.          |
| Read, Step  | Batch. `Read` starts a reading, and `Step` carries on.  |
| Drop, Close | Done                                                    |
| Measure     | Measured                                                |
| Draw        | Drawn                                                   |
| Probe       | Probed                                                  |
"""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from .geometry import PageGeometry, Rotation
from .limits import Limits
from .picture import Picture
from .results import About, BlockKind, Format, Heading, Notice, Source
from .values import Index, Ordinal, Rect, Value

# The most characters in a message for people, or in a heading's number, page label or anchor.
SHORT_TEXT = 4096
# A worker's exit status where native code gave up for lack of memory.
OUT_OF_MEMORY_STATUS = 77
MOST_SHARES = 64

# What stands before a block in its section's text. After anything but a line feed, the block is a fragment.
Joint = Literal["\n", " ", ""]
Half = Literal["front", "back"]
Protection = Literal["memory_watch", "memory_limit", "orphan_guard", "landlock", "seccomp", "job", "seatbelt"]
Misdeed = Literal[
    "hang",
    "crash",
    "fill_memory",
    "reserve_memory",
    "read_file",
    "write_file",
    "change_document",
    "create_socket",
    "start_program",
    "signal_process",
]
FailureCode = Literal[
    "unsupported_format",
    "password_required",
    "wrong_password",
    "damaged",
    "too_large",
    "memory_limit",
    "worker_crashed",
]


class Tagged(Value, frozen=True, tag=True):
    """A message carries the name of its class."""


class Share(Value, frozen=True):
    """One of the `count` parts into which a long reading is divided."""

    index: int
    count: int


class Setup(Tagged, frozen=True):
    limits: Limits
    lifeline: int | None
    """A pipe that closes when the broker dies."""


class Preload(Tagged, frozen=True):
    format: Format


class Open(Tagged, frozen=True):
    handle: int
    password: str | None
    repair: bool

    def __repr__(self) -> str:
        return "Open(...)"


class Read(Tagged, frozen=True):
    reading: int
    seconds: float
    what: Literal["headings", "sections", Half]
    source: Source
    pages: tuple[tuple[int, int, int], ...] | None
    """The start, stop and step of each range."""


class Step(Tagged, frozen=True):
    reading: int
    seconds: float


class Drop(Tagged, frozen=True):
    reading: int


class Measure(Tagged, frozen=True):
    page_index: int


class Draw(Tagged, frozen=True):
    page_index: int
    scale: float
    rotation: Rotation


class Probe(Tagged, frozen=True):
    """`midashi doctor` has a worker try what a hostile file would make it do."""

    misdeed: Misdeed
    target: tuple[str, ...] = ()


class Close(Tagged, frozen=True):
    pass


class Ready(Tagged, frozen=True):
    pid: Ordinal
    protections: frozenset[Protection]


class Done(Tagged, frozen=True):
    pass


class Opened(Tagged, frozen=True):
    about: About


class Piece(NamedTuple):
    """A block, or as much of one as fits a frame. An empty one says that the section reaches its page."""

    text: str
    page_index: Index | None
    kind: BlockKind
    rect: Rect | None
    joint: Joint | None
    """None where this is more of the piece before it."""


class Batch(Tagged, frozen=True):
    items: tuple[Heading | Piece, ...]
    notices: tuple[Notice, ...]
    last: bool


class Measured(Tagged, frozen=True):
    geometry: PageGeometry


class Drawn(Tagged, frozen=True):
    picture: Picture


class Probed(Tagged, frozen=True):
    refused: bool


class Failed(Tagged, frozen=True):
    code: FailureCode
    message: Annotated[str, Meta(max_length=SHORT_TEXT)]


Command = Setup | Preload | Open | Read | Step | Drop | Measure | Draw | Probe | Close
Reply = Ready | Done | Opened | Batch | Measured | Drawn | Probed | Failed


class Question(Value, frozen=True, array_like=True):
    serial: int
    command: Command


class Answer(Value, frozen=True, array_like=True):
    serial: int
    """That of the question, so that a stray reply is never taken for the next one."""
    reply: Reply
