"""Which bookmarks are headings: not those that count pages, but those that only group others."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from ....protocol.patterns import compile_lazily
from ..destinations import Destination
from ..objects import Ref
from .bookmark_tree import Bookmark

_PAGE_WORDS = (
    "page|p|pg|slide|slide number|seite|folie|foliennummer|diapositive|diapositiva|diapositivo|p[aá]gina|dia"
    "|sida|side|sivu|strona|slajd|strana|snímek|sayfa|slayt|страница|слайд|עמוד|שקופית|صفحة|الشريحة"
    "|ページ|スライド|スライド番号|頁|页|页面|幻灯片|幻灯片编号|投影片|슬라이드|슬라이드 번호|페이지"
)
_COUNTS_PAGES = compile_lazily(
    rf"""(?:{_PAGE_WORDS.replace(" ", "[ ]")}) [\s._#-]* \d+ (?:\s*(?:/|of)\s*\d+)? :?  # Page 1  Slide 2 of 9
       | 第?\s* \d+ \s* (?:ページ|頁|页|페이지|쪽)                                      # 第3页
    """,
    re.VERBOSE | re.IGNORECASE,
)


def without_page_counters(bookmarks: Sequence[Bookmark], page_count: int) -> Iterator[Bookmark]:
    """What stood under one moves up."""
    # A novel's chapters may have bare numbers, but it has far fewer chapters than pages.
    numbers_count = 2 * sum(each.title.isdecimal() for each in bookmarks) > page_count
    above: list[int] = []
    for bookmark in bookmarks:
        while above and above[-1] >= bookmark.level:
            above.pop()
        title = unicodedata.normalize("NFKC", bookmark.title)
        if _COUNTS_PAGES.fullmatch(title) or (numbers_count and title.isdecimal()):
            above.append(bookmark.level)
        else:
            yield bookmark._replace(level=bookmark.level - len(above)) if above else bookmark


def with_groups(bookmarks: Sequence[Bookmark], is_page: Callable[[Ref | None], bool]) -> Iterator[Bookmark]:
    """One that leads to no page takes the page of its first descendant that does."""
    for at, bookmark in enumerate(bookmarks):
        is_parent = at + 1 < len(bookmarks) and bookmarks[at + 1].level > bookmark.level
        if is_parent and not is_page(bookmark.destination.page):
            pages = (each.destination.page for each in _descendants(bookmarks, at))
            yield bookmark._replace(
                destination=Destination(next(filter(is_page, pages), None)), is_group=True
            )
        else:
            yield bookmark


def _descendants(bookmarks: Sequence[Bookmark], parent: int) -> Iterator[Bookmark]:
    for at in range(parent + 1, len(bookmarks)):
        if bookmarks[at].level <= bookmarks[parent].level:
            return
        yield bookmarks[at]
