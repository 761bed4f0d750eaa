"""Where a bookmark or a link leads (ISO 32000-2, 12.3.2)."""

from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from pikepdf import Array, Dictionary, Name, Object, String

from ...protocol.limits import PdfLimits
from . import trees
from .limitation import Limitation
from .objects import Ref, dictionary, number, ref_of
from .pages import PageTree

# For each kind of destination that has a top: where its left and its top stand in the array.
_LEFT_AND_TOP = {b"/XYZ": (2, 3), b"/FitH": (None, 2), b"/FitBH": (None, 2), b"/FitR": (2, 5)}


class Destination(NamedTuple):
    page: Ref | None = None
    x: float | None = None
    y: float | None = None


class Destinations:
    """The names are read at their first use, and kept with the document."""

    def __init__(self, catalog: Object, pages: PageTree, limits: PdfLimits) -> None:
        self._catalog = catalog
        self._pages = pages
        self._limits = limits

    def of(self, item: Dictionary) -> Destination:
        """That of a bookmark or a link annotation."""
        target: Any = item.get("/Dest")
        action = dictionary(item, "/A")
        if target is None and action is not None and action.get("/S") == Name.GoTo:
            target = action.get("/D")
        if isinstance(target, Name | String):
            target = self._named.get(bytes(target)[isinstance(target, Name) :])
        if isinstance(target, Dictionary):
            target = target.get("/D")
        return self._explicit(list(target[:6])) if isinstance(target, Array) else Destination()

    def _explicit(self, entries: list[Any]) -> Destination:
        entries += [None] * 6
        page, kind = entries[:2]
        left, top = _LEFT_AND_TOP.get(bytes(kind) if isinstance(kind, Name) else b"", (None, None))
        y = number(entries[top]) if top else None
        x = number(entries[left]) if left and y is not None else None
        # A page number belongs in a link to another file, but every viewer follows one here too.
        if type(page) is int and 0 <= page < self._pages.count:
            with suppress(Limitation):
                page = self._pages[page].obj
        return (
            Destination(ref_of(page), x, y)
            if isinstance(page, Dictionary) and page.is_indirect
            else Destination()
        )

    @cached_property
    def _named(self) -> dict[bytes, Any]:
        """PDF 1.1 has a dictionary by name, and later versions a tree by string. Producers mix them up."""
        catalog = self._catalog
        old = dictionary(catalog, "/Dests")
        named = (
            {} if old is None else {key[1:].encode(errors="surrogateescape"): to for key, to in old.items()}
        )
        root = dictionary(dictionary(catalog, "/Names"), "/Dests")
        # The names behind a broken node are dead destinations, and are reported as such.
        with suppress(trees.BrokenTree):
            for key, target in () if root is None else trees.entries(root, "/Names", self._limits):
                if isinstance(key, String):
                    named[bytes(key)] = target
        return named
