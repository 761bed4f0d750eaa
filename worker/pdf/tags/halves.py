"""Dividing a document in two, so that two workers can read it at once."""

from typing import Any, NamedTuple

from ....protocol.messages import Half
from .faults import fault
from .nodes import Node
from .structure import Structure
from .tree import Position, listed
from .verify import find_ancestors


class Share(NamedTuple):
    """A stretch of the logical order, and a run of pages. The two halves together hold each exactly once."""

    entries: list[Any]
    """The subtrees to walk, as a `K` lists them."""
    pages: range
    sharers: int = 1
    """Each has its share of the quotas that are on the whole document."""
    start: Position = ()
    end: Position | None = None

    def holds(self, position: Position) -> bool:
        return self.start <= position and (self.end is None or position < self.end)


def everything(structure: Structure) -> Share:
    return Share(listed(structure.tree.nodes[structure.tree.root]), range(structure.context.pages.count))


def half(structure: Structure, which: Half) -> Share:
    """The back half starts at an element of the middle page. A `Limitation` where there is none."""
    tree, count = structure.tree, structure.context.pages.count
    middle = count * 13 // 25  # the other worker has first to open the file
    slots = structure.parent_tree.slots(
        structure.context.pages[middle].obj, tree.steps("structure_steps_per_page")
    )
    elements = (ref for _, ref in slots if type(ref) is str and type(tree.nodes[ref]) is Node)
    ancestors, position = find_ancestors(tree, next(elements, tree.root))
    if not ancestors:
        raise fault("page_unverified")
    before: list[Any] = []
    after: list[Any] = []
    start: Position = ()
    for ancestor, place in zip(ancestors, position, strict=True):
        if tree.role(ancestor).is_heading:
            break
        entries = listed(ancestor)
        before += entries[: place[0]]
        after[:1] = entries[place[0] :]
        start += ((place[0], 0),)
        if type(tree.nodes.direct(after[0])) is not Node:  # an array within K is not divided
            break
    return (
        Share(before, range(middle), 2, end=start)
        if which == "front"
        else Share(after, range(middle, count), 2, start)
    )
