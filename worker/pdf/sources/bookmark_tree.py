"""The document outline and its destinations (ISO 32000-2, 12.3.2 and 12.3.3)."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

from pikepdf import Dictionary

from ....protocol.text import collapse
from ...characters import clean
from ..context import Context
from ..destinations import Destination
from ..limitation import Limitation, Quota
from ..objects import Ref, dictionary, ref_of, text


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
                    self._context.destinations.of(item),
                )
                pending += (item.get("/Next"), level), (item.get("/First"), level + 1)
