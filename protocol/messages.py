"""What the broker may tell a process, in the order of a worker's life.

| Command      | Reply, unless a `Failure` |                                                      |
|--------------|---------------------------|------------------------------------------------------|
| Hello        | Greeting                  | It comes first, and once.                            |
| Load         | None                      |                                                      |
| Fork, Reap   | A process ID; its status  | Only for a template, which is never confined.        |
| Confine      | The mechanisms            | Nothing above may follow it, nor anything below lead.|
| TryEscapes   | The protections           |                                                      |
| Open         | About                     | A worker holds one document at a time.               |
| Read, Step   | Progress                  | `Read` starts a reading, and `Step` carries it on.   |
| Any `Query`  | Its result                |                                                      |
| Drop, Close  | None                      |                                                      |
"""

from typing import Any

from .limits import Limits
from .parsers import Parser
from .replies import Failure, Memo
from .requests import Misbehave, PublicRequest
from .values import Tagged, Value


class Hello(Tagged, frozen=True):
    lifeline: int | None
    """A pipe that closes when the broker dies."""


class Load(Tagged, frozen=True):
    parser: Parser


class Fork(Tagged, frozen=True):
    channel: int


class Reap(Tagged, frozen=True):
    pid: int


class Confine(Tagged, frozen=True):
    limits: Limits
    has_free_core: bool = False
    """Whether the worker may use the time until its first document to prepare for it."""


class TryEscapes(Tagged, frozen=True):
    """Try each forbidden thing, in ways that do no harm where the system allows them."""

    path: bytes
    """A file that the broker has made for the purpose, in a folder of its own."""
    handle: int
    """That file, lent as a document would be."""
    host_pid: int


class Open(Tagged, frozen=True):
    handle: int
    password: bytes | None
    """In UTF-8, with any lone surrogates passed through."""
    repair: bool

    def __repr__(self) -> str:
        return "Open(...)"


class Share(Value, frozen=True):
    """One of the `count` parts into which a long reading is divided."""

    index: int
    count: int

    def part_of(self, total: int) -> range:
        """Its part of so many pages or bookmarks."""
        return range(self.index * total // self.count, (self.index + 1) * total // self.count)


WHOLE = Share(0, 1)


class Read(Tagged, frozen=True):
    reading: int
    seconds: float
    request: PublicRequest
    share: Share | None
    may_divide: bool
    memos: tuple[Memo, ...] = ()


class Step(Tagged, frozen=True):
    reading: int
    seconds: float


class Drop(Tagged, frozen=True):
    reading: int


class Close(Tagged, frozen=True):
    pass


Command = (
    (Hello | Load | Fork | Reap | Confine | TryEscapes | Open | Read | Step | Drop | Close)
    | PublicRequest
    | Misbehave
)


class Question(Value, frozen=True, array_like=True):
    serial: int
    command: Command


class Answer(Value, frozen=True, array_like=True):
    serial: int
    """That of the question, so that a stray reply is never taken for the next one."""
    reply: Any
    failure: Failure | None = None
