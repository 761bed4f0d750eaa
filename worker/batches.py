"""One reading, advanced a step at a time.

Between two steps the broker can drop it, or let another request go first.
"""

import itertools
from collections.abc import Generator, Iterator
from time import perf_counter
from typing import Any, get_args

from msgspec.structs import replace

from ..protocol.codes import RemarkCode
from ..protocol.limits import ResponseLimits
from ..protocol.messages import WHOLE, Read
from ..protocol.pages import Ascending
from ..protocol.replies import SHORT_TEXT, Batch, Indivisible, Memo, Piece, Seam
from ..protocol.requests import ReadHeadings, ReadRequest, ReadSections, Search, StructureRequest
from ..protocol.results import About, Heading, Notice
from ..protocol.text import cut_to_units
from ..protocol.values import Value, bulk
from .reader import Item, Reached, Reader, Text

Sendable = Value | Piece

# Upper bounds on what msgpack takes, so that a batch is known to fit its frame before it is packed.
_CHARACTER_BYTES = 4
_PIECE_BYTES = 64
_RECT_BYTES = 40
_RECORD_BYTES = 320
# These say the same wherever they are met. What any other notice costs may depend on the whole document.
_LOCAL_NOTICES = {*get_args(RemarkCode), "hit_limit"} - {"repaired", "partly_tagged"}


class Batcher:
    def __init__(self, reader: Reader, command: Read, limits: ResponseLimits) -> None:
        self._is_share = command.share is not None
        self._room = limits.frame_bytes - _RECORD_BYTES
        self._items = self._fit(_items(reader, command), reader.about, limits)
        self._held_over: list[Sendable] = []
        # Headings and sections come page by page, so the page of the latest says how far they have come.
        self._page_count = reader.about.page_count if isinstance(command.request, StructureRequest) else None
        self._progress = 0.0

    def step(self, seconds: float) -> Batch[Any] | Indivisible:
        """Read until the time is up, the frame is full or the items end."""
        items: list[Any] = []
        apart: dict[type, list[Any]] = {Notice: [], Seam: [], Memo: []}
        deadline, room, last = perf_counter() + seconds, self._room, False
        held_over, self._held_over = self._held_over, []
        for item in itertools.chain(held_over, self._items):
            if item is not None:
                size, ends_share = _packed_size(item), self._is_share and _concerns_the_whole(item)
                if (size > room or ends_share) and room < self._room:
                    self._held_over.append(item)
                    break
                if ends_share:
                    return Indivisible()
                room -= size
                apart.get(type(item), items).append(item)
            if perf_counter() > deadline:
                break
        else:
            last = True
        if items and self._page_count:
            self._progress = min(max((items[-1].page_index or 0) / self._page_count, 0), 1)
        notices, seams, memos = map(tuple, apart.values())
        return Batch(tuple(items), notices, last, self._progress, seams, memos)

    def close(self) -> None:
        self._items.close()

    def _fit(
        self, items: Iterator[Item], about: About, limits: ResponseLimits
    ) -> Generator[Sendable | None, None, None]:
        """Apply the response limits, which are the same for every format."""
        if fit_about(about, limits) != about:
            yield _title_notice("The document's title", None, limits)
        for item in items:
            if isinstance(item, Text):
                yield from _split(item, (self._room - _PIECE_BYTES) // _CHARACTER_BYTES)
            elif isinstance(item, Heading):
                yield from _fit_heading(item, limits)
            elif isinstance(item, Notice):
                yield replace(item, message=item.message[:SHORT_TEXT])
            elif isinstance(item, Reached):
                self._progress = item.progress
                yield None
            elif isinstance(item, Memo):
                yield item if _packed_size(item) <= self._room else None
            else:
                yield item


def fit_about(about: About, limits: ResponseLimits) -> About:
    return replace(about, title=about.title and cut_to_units(about.title, limits.title_units))


def count_shares(reader: Reader, request: ReadRequest[Any]) -> int:
    is_whole = not isinstance(request, StructureRequest) or request.pages_to_read(reader.about) is None
    return reader.count_shares(request) if is_whole else 1


def _items(reader: Reader, command: Read) -> Iterator[Item]:
    request, share = command.request, command.share
    assert isinstance(request, ReadRequest)
    if isinstance(request, Search):
        return reader.search(request, share or WHOLE, command.memos)
    if isinstance(request, StructureRequest) and share:
        return reader.share(request, share)
    if isinstance(request, ReadSections):
        return reader.sections(request.source)
    if not isinstance(request, ReadHeadings):
        return reader.read(request)
    pages = request.pages_to_read(reader.about)
    return reader.headings(
        request.source, None if pages is None else Ascending(pages, reader.about.page_count or 0)
    )


def _concerns_the_whole(item: Sendable) -> bool:
    return isinstance(item, Notice) and item.code not in _LOCAL_NOTICES


def _split(block: Text, characters: int) -> Iterator[Piece]:
    text, page_index, kind, rect, joint = block
    yield Piece(text[:characters], page_index, kind, rect, joint)
    for start in range(characters, len(text), characters):
        yield Piece(text[start : start + characters], page_index, kind, rect, None)


def _fit_heading(heading: Heading, limits: ResponseLimits) -> Iterator[Sendable]:
    title = cut_to_units(heading.title, limits.title_units)
    # A part of one of these would be a wrong value, so it is left out whole.
    names = ("number", "page_label", "anchor")
    overlong = {name: None for name in names if len(getattr(heading, name) or "") > SHORT_TEXT}
    if title != heading.title:
        yield _title_notice("A heading's title", heading.page_index, limits)
    for name in overlong:
        message = f"A heading's {name} has more than {SHORT_TEXT} characters and was left out."
        yield Notice("title_limit", heading.page_index, message)
    yield replace(heading, title=title, **overlong)


def _title_notice(subject: str, page_index: int | None, limits: ResponseLimits) -> Notice:
    advice = "Raise response.title_units to get all of it."
    message = f"{subject} was cut at {limits.title_units} UTF-16 units. {advice}"
    return Notice("title_limit", page_index, message)


def _packed_size(item: Sendable) -> int:
    if isinstance(item, Piece):
        return _PIECE_BYTES + _CHARACTER_BYTES * len(item.text)
    if isinstance(item, Memo):
        return _PIECE_BYTES + len(item.data)
    texts, rects = bulk(item)
    return _RECORD_BYTES + _RECT_BYTES * rects + _CHARACTER_BYTES * sum(map(len, texts))
