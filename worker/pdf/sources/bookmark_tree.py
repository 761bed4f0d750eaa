"""The document outline and its destinations (ISO 32000-2, 12.3.2 and 12.3.3)."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from pikepdf import Array, Dictionary, Name, String

from ....protocol.text import collapse
from ...characters import clean
from .. import trees
from ..context import Context
from ..limitation import Limitation, Quota
from ..objects import Ref, dictionary, number, ref_of, text

# For each kind of destination that has a top: where its left and its top stand in the array.
_LEFT_AND_TOP = {b"/XYZ": (2, 3), b"/FitH": (None, 2), b"/FitBH": (None, 2), b"/FitR": (2, 5)}


class Destination(NamedTuple):
    page: Ref | None = None
    x: float | None = None
    y: float | None = None


class Bookmark(NamedTuple):
    ordinal: int
    """Its place in the walk of the outline, from 0."""
    level: int
    title: str
    destination: Destination


class BookmarkTree:
    """One walk of the outline."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def __iter__(self) -> Iterator[Bookmark | Limitation]:
        """In order. A fault costs the bookmarks that lie behind it."""
        steps, depth = (
            Quota(self._context.limits, key) for key in ("structure_steps_per_walk", "structure_depth")
        )
        root = dictionary(self._context.catalog, "/Outlines")
        seen: set[Ref] = set() if root is None else {ref_of(root)}
        pending: list[tuple[Any, int]] = [] if root is None else [(root.get("/First"), 1)]
        ordinals = itertools.count()
        while pending:
            item, level = pending.pop()
            if item is None:
                continue
            if not isinstance(item, Dictionary) or (item.is_indirect and ref_of(item) in seen):
                message = "The bookmarks form a cycle or hold something else, so some may be missing."
                yield Limitation("bookmarks_broken", f"{message} Export the PDF again.")
            elif level > depth.limit:
                yield depth.passed()
            else:
                steps.charge()
                seen.add(ref_of(item))
                yield Bookmark(
                    next(ordinals),
                    level,
                    collapse(clean(text(item, "/Title") or "")),
                    self._destination(item),
                )
                pending += (item.get("/Next"), level), (item.get("/First"), level + 1)

    def _destination(self, item: Dictionary) -> Destination:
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
        if type(page) is int and 0 <= page < self._context.pages.count:
            with suppress(Limitation):
                page = self._context.pages[page].obj
        return (
            Destination(ref_of(page), x, y)
            if isinstance(page, Dictionary) and page.is_indirect
            else Destination()
        )

    @cached_property
    def _named(self) -> dict[bytes, Any]:
        """PDF 1.1 has a dictionary by name, and later versions a tree by string. Producers mix them up."""
        catalog = self._context.catalog
        old = dictionary(catalog, "/Dests")
        named = (
            {} if old is None else {key[1:].encode(errors="surrogateescape"): to for key, to in old.items()}
        )
        root = dictionary(dictionary(catalog, "/Names"), "/Dests")
        # The names behind a broken node are dead destinations, and are reported as such.
        with suppress(trees.BrokenTree):
            for key, target in () if root is None else trees.entries(root, "/Names", self._context.limits):
                if isinstance(key, String):
                    named[bytes(key)] = target
        return named
