"""What the main loop asks of a format."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Protocol

from ..protocol.geometry import PageGeometry
from ..protocol.messages import Share
from ..protocol.replies import Joint, Memo, Seam
from ..protocol.requests import Query, ReadRequest, Search, StructureRequest
from ..protocol.results import About, BlockKind, Heading, Notice, Source
from ..protocol.values import Rect
from ..protocol.viewing import Hit, Link


class Text(NamedTuple):
    """A block of any length under the latest heading, or a fragment of one. It holds no line feed.

    An empty one adds no block: it only says that the section reaches its page.
    """

    text: str
    page_index: int | None = None
    kind: BlockKind = "paragraph"
    rect: Rect | None = None
    joint: Joint = "\n"
    """A line feed begins a block. A space, or nothing, continues the block of the `Text` before this one."""


class Reached(NamedTuple):
    """How much of the document has been read, where the pages of the items do not tell."""

    progress: float


# None is a sign of life. A reader yields it every few milliseconds, at places where it can be
# paused for another request or dropped.
Item = Heading | Text | Hit | Link | PageGeometry | Notice | Reached | Seam | Memo | None


class Reader(Protocol):
    """An open document. Its methods fail with `midashi.Error`.

    The same request gives the same items in the same order. Titles come whole: the main loop cuts them.
    """

    about: About

    def headings(self, source: Source, pages: Iterable[int] | None) -> Iterator[Item]:
        """Headings and notices, of the whole document or of these pages."""

    def sections(self, source: Source) -> Iterator[Item]:
        """Headings, each with its fragments joined and followed by its text, and notices."""

    def count_shares(self, request: ReadRequest[Any]) -> int:
        """Into how many shares this reading of the whole document is divided."""

    def share(self, request: StructureRequest[Any], share: Share) -> Iterator[Item]:
        """Up to a notice about the whole or a seam that does not fit, the shares give what the whole does."""

    def search(self, request: Search, share: Share, memos: Iterable[Memo]) -> Iterator[Item]:
        """Hits and notices, and memos for the next search."""

    def read(self, request: ReadRequest[Any]) -> Iterator[Item]:
        """The items of any other reading. The broker has already held it against `about`."""

    def answer(self, query: Query[Any]) -> object:
        """The query's result. The broker has already held it against `about`."""

    def close(self) -> None: ...
