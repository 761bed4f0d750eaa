"""The document outline (ISO 32000-2, 12.3.3)."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

from pikepdf import Dictionary

from ....protocol.text import collapse
from ...normalization import clean
from ..context import Context
from ..destinations import Destination
from ..limitation import Limitation, Quota
from ..objects import dictionary, text


class Bookmark(NamedTuple):
    ordinal: int
    """Its place in the walk of the outline, from 0."""
    level: int
    title: str
    destination: Destination
    is_group: bool = False
    """Whether it leads nowhere itself, and has the page of a descendant."""


def read_bookmarks(context: Context) -> Iterator[Bookmark | Limitation]:
    ordinals = itertools.count()
    for found in walk_outline(context):
        if isinstance(found, Limitation):
            yield found
        else:
            item, level = found
            title = collapse(clean(text(item, "/Title") or ""))
            yield Bookmark(next(ordinals), level, title, context.destinations.of(item))


def walk_outline(context: Context) -> Iterator[tuple[Dictionary, int] | Limitation]:
    """Each item and its level, in order. A fault costs the items that lie behind it."""
    steps, depth = (Quota(context.limits, key) for key in ("structure_steps_per_walk", "structure_depth"))
    root = dictionary(context.catalog, "/Outlines")
    seen = set() if root is None else {root.objgen}
    pending: list[tuple[Any, int]] = [] if root is None else [(root.get("/First"), 1)]
    while pending:
        item, level = pending.pop()
        if item is None:
            continue
        if not isinstance(item, Dictionary) or (item.is_indirect and item.objgen in seen):
            message = "The bookmarks form a cycle or hold something else, so some may be missing."
            yield Limitation("bookmarks_broken", f"{message} Export the PDF again.")
        elif level > depth.limit:
            yield depth.passed()
        else:
            steps.charge()
            seen.add(item.objgen)
            yield item, level
            pending += (item.get("/Next"), level), (item.get("/First"), level + 1)
