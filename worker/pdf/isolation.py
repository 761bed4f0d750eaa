"""Keeps what one request met in a damaged file out of the result of another.

qpdf warns of a fault only the first time that it reads an object, so a fault cannot be traced to each request
that depends on it. Requests therefore share a reader only until it meets one. A sound file needs just one.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from ...protocol.messages import Share
from ...protocol.replies import Memo
from ...protocol.requests import Query, ReadRequest, Search, StructureRequest
from ...protocol.results import Source
from ..reader import Item
from .reader import PdfReader
from .usage import Usage

_T = TypeVar("_T")


class _Shared:
    """A reader, which is closed when its last user leaves."""

    def __init__(self, reader: PdfReader) -> None:
        self.reader = reader
        self.users = 0
        self._faults_at_opening = self.faults

    @property
    def faults(self) -> int:
        return self.reader.context.diagnostics.faults

    @property
    def is_as_opened(self) -> bool:
        return self.faults == self._faults_at_opening

    def join(self) -> "_Shared":
        self.users += 1
        return self

    def leave(self) -> None:
        self.users -= 1
        if not self.users:
            self.reader.close()

    @contextmanager
    def used(self) -> Iterator[PdfReader]:
        self.join()
        try:
            yield self.reader
        finally:
            self.leave()


class IsolatedReader:
    def __init__(self, open_reader: Callable[[], PdfReader]) -> None:
        self._open_reader = open_reader
        self._current = _Shared(open_reader()).join()
        self.about = self._current.reader.about

    def headings(self, source: Source, pages: Iterable[int] | None) -> Iterator[Item]:
        return self._items(lambda reader: reader.headings(source, pages))

    def count_shares(self, request: ReadRequest[Any]) -> int:
        return self._value(lambda reader: reader.count_shares(request))

    def share(self, request: StructureRequest[Any], share: Share) -> Iterator[Item]:
        return self._items(lambda reader: reader.share(request, share))

    def search(self, request: Search, share: Share, memos: Iterable[Memo]) -> Iterator[Item]:
        return self._items(lambda reader: reader.search(request, share, memos))

    def sections(self, source: Source) -> Iterator[Item]:
        return self._items(lambda reader: reader.sections(source))

    def read(self, request: ReadRequest[Any]) -> Iterator[Item]:
        return self._items(lambda reader: reader.read(request))

    def answer(self, query: Query[Any]) -> object:
        return self._value(lambda reader: reader.answer(query))

    def close(self) -> None:
        self._current.leave()

    def _as_opened(self) -> _Shared:
        if not self._current.is_as_opened:
            earlier, self._current = self._current, _Shared(self._open_reader()).join()
            earlier.leave()
        return self._current

    def _value(self, request: Callable[[PdfReader], _T]) -> _T:
        reader = self._as_opened().reader
        reader.context.usage = Usage(reader.context.limits)
        return request(reader)

    def _items(self, request: Callable[[PdfReader], Iterator[Item]]) -> Iterator[Item]:
        shared, given = self._as_opened(), 0
        with shared.used() as reader:
            for item in _with_own_usage(reader, request):
                faults = shared.faults
                yield item
                given += item is not None
                if shared.faults != faults:
                    break
            else:
                return
        # Another request met a fault while this one was paused. It starts again on a reader of its own.
        with _Shared(self._open_reader()).used() as reader:
            for item in request(reader):
                yield None if given else item
                given -= given > 0 and item is not None


def _with_own_usage(reader: PdfReader, request: Callable[[PdfReader], Iterator[Item]]) -> Iterator[Item]:
    usage = reader.context.usage = Usage(reader.context.limits)
    for item in request(reader):
        yield item
        reader.context.usage = usage
