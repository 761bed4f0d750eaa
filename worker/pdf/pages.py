"""The page tree (ISO 32000-2, 7.7.3): read as far as a request needs, and never repaired."""

from collections.abc import Iterable, Iterator
from typing import Any, cast

from msgspec import Struct
from pikepdf import Array, Dictionary, Name, Object

from ...protocol.geometry import PageGeometry, Rotation
from ...protocol.limits import PdfLimits
from ...protocol.results import Notice
from ...protocol.values import Rect
from .limitation import Limitation, Quota
from .objects import Ref, integer, number, numbers, ref_of

_PAGE = Name.Page
_LETTER: Rect = (0.0, 0.0, 612.0, 792.0)


class Page(Struct, frozen=True):
    place: int
    ref: Ref
    obj: Dictionary
    ancestors: tuple[Dictionary, ...]

    def inherited(self, key: str) -> Any:
        for node in (self.obj, *self.ancestors):
            if (value := node.get(key)) is not None:
                return value
        return None

    def resources(self) -> Dictionary | None:
        value = self.inherited("/Resources")
        return value if isinstance(value, Dictionary) else None

    def geometry(self) -> PageGeometry:
        """Senseless values get the defaults that PDFium draws the page with."""
        media = _box(self.inherited("/MediaBox")) or _LETTER
        crop = _box(self.inherited("/CropBox")) or media
        visible = (*map(max, media[:2], crop[:2]), *map(min, media[2:], crop[2:]))
        turns = int((number(self.inherited("/Rotate")) or 0) / 90)
        unit = number(self.obj.get("/UserUnit")) or 0
        return PageGeometry(
            page_index=self.place,
            media_box=media,
            crop_box=_with_area(visible) or media,
            rotate=cast(Rotation, turns % 4 * 90),
            user_unit=unit if unit > 0 else 1.0,
        )


def _box(value: object) -> Rect | None:
    x0, y0, x1, y1 = numbers(value, 4) or (0, 0, 0, 0)
    return _with_area((min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)))


def _with_area(box: tuple[float, ...]) -> Rect | None:
    left, bottom, right, top = box
    return (left, bottom, right, top) if left < right and bottom < top else None


class PageTree:
    """After a broken node every later page fails: to skip it would renumber them."""

    def __init__(self, root: Dictionary | None, limits: PdfLimits) -> None:
        count = None if root is None else integer(root, "/Count")
        if root is None or count is None or not 0 <= count < 2**31:
            raise Limitation(
                "page_tree_broken", "The PDF does not say how many pages it has. Get a new copy of it."
            )
        self.count = count
        self._depth = Quota(limits, "page_tree_depth")
        self._nodes = Quota(limits, "page_tree_nodes")
        self._pending = Quota(limits, "page_tree_pending")
        self._seen: set[Ref] = set()
        self._unread = self._walk(root, ())
        self._pages: list[Page] = []
        self._places: dict[Ref, int] = {}
        self._failure: Limitation | None = None

    def __getitem__(self, place: int) -> Page:
        while place >= len(self._pages):
            if not self._read_one():
                raise _broken("has fewer pages than it declares")
        return self._pages[place]

    def __iter__(self) -> Iterator[Page]:
        return self.within(range(self.count))

    def within(self, places: range) -> Iterator[Page]:
        yield from map(self.__getitem__, places)
        if places.stop == self.count and (len(self._pages) > self.count or self._read_one()):
            raise _broken("has more pages than it declares")

    def until_broken(self, places: Iterable[int]) -> Iterator[int]:
        """Ascending places, up to the first that its reader fails to reach. A file may claim billions."""
        for place in places:
            yield place
            if place >= len(self._pages):
                return

    def is_sound(self) -> bool:
        """Whether the tree has just the pages that it declares. Raises where it is broken."""
        while self._read_one():
            pass
        return len(self._pages) == self.count

    def notice(self, limitation: Limitation) -> Notice:
        """For what stopped a walk of all the pages: it names the first page that was not reached."""
        return limitation.notice(len(self._pages) if len(self._pages) < self.count else None)

    def find(self, ref: Ref) -> Page | None:
        """The page that is this object, if there is one."""
        while ref not in self._places and len(self._pages) < self.count:
            self[len(self._pages)]
        place = self._places.get(ref, self.count)
        return self._pages[place] if place < self.count else None

    def _read_one(self) -> bool:
        if self._failure:
            raise self._failure.with_traceback(None)
        # Whatever stops the walk, it must not look finished afterwards.
        self._failure = _broken("cannot be read")
        try:
            page = next(self._unread, None)
        except Limitation as limitation:
            self._failure = limitation
            raise
        self._failure = None
        if page:
            self._pages.append(page)
            self._places[page.ref] = page.place
        return page is not None

    def _walk(self, node: Object, ancestors: tuple[Dictionary, ...]) -> Iterator[Page]:
        self._nodes.charge()
        self._depth.check(len(ancestors))
        if not isinstance(node, Dictionary):
            raise _broken("has a node that is no dictionary")
        ref, kind, kids = ref_of(node), node.get("/Type"), node.get("/Kids")
        if node.is_indirect and ref in self._seen:
            raise _broken("lists a node twice")
        self._seen.add(ref)
        if isinstance(kids, Array) and kind != _PAGE:
            self._pending.charge(len(kids))
            for kid in kids:
                self._pending.charge(-1)
                yield from self._walk(kid, (node, *ancestors))
        elif kids is None and ancestors and (kind is None or kind == _PAGE):
            yield Page(len(self._pages), ref, node, ancestors)
        else:
            raise _broken("has a node that is neither a page nor a list of pages")


def _broken(fault: str) -> Limitation:
    message = f"The page tree {fault}, so pages from there on cannot be numbered. Get a new copy of the file."
    return Limitation("page_tree_broken", message)
