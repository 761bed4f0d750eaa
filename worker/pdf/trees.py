"""Name trees and number trees, read whole (ISO 32000-2, 7.9.6 and 7.9.7)."""

from collections.abc import Iterator
from typing import Any

from pikepdf import Dictionary, Object

from ...protocol.limits import PdfLimits
from .limitation import Quota
from .objects import Ref, array, ref_of


class BrokenTree(Exception):
    """A node is no dictionary, is reached twice, or has a key without a value."""


def entries(root: Object, leaves: str, limits: PdfLimits) -> Iterator[tuple[Any, Any]]:
    """Each key and value. `leaves` is "/Names" or "/Nums"."""
    steps, depth = Quota(limits, "structure_steps_per_walk"), Quota(limits, "structure_depth")
    seen: set[Ref] = set()

    def walk(node: Object, level: int) -> Iterator[tuple[Any, Any]]:
        depth.check(level)
        if not isinstance(node, Dictionary) or (node.is_indirect and ref_of(node) in seen):
            raise BrokenTree
        seen.add(ref_of(node))
        flat = array(node, leaves) or ()
        steps.charge(1 + len(flat) // 2)
        if len(flat) % 2 or any(key in node and array(node, key) is None for key in (leaves, "/Kids")):
            raise BrokenTree
        items = iter(flat)
        yield from zip(items, items, strict=True)
        for kid in array(node, "/Kids") or ():
            yield from walk(kid, level + 1)

    return walk(root, 0)
