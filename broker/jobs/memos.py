"""What searches have learned of a document's pages. It outlives any worker, and goes with the document."""

from collections.abc import Iterable

from ...protocol.messages import Share
from ...protocol.replies import Memo
from ...protocol.requests import Search

# Some 10,000 pages of a book. Later pages are read again for each search.
_KEPT_BYTES = 48 * 2**20
_ENTRY_BYTES = 256


class Memos:
    def __init__(self) -> None:
        self._by_page: dict[int, Memo] = {}
        self._room = _KEPT_BYTES

    def keep(self, memos: Iterable[Memo]) -> None:
        for memo in memos:
            size = _ENTRY_BYTES + len(memo.data)
            if size <= self._room and self._by_page.setdefault(memo.page_index, memo) is memo:
                self._room -= size

    def recall(self, search: Search, share: Share, page_count: int) -> tuple[Memo, ...]:
        ahead, behind = search.pages_in_order(share.part_of(page_count), page_count)
        return tuple(memo for page, memo in self._by_page.copy().items() if page in ahead or page in behind)
