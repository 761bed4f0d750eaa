"""Dividing a document in two, so that two workers can read it at once."""

from typing import NamedTuple

from ....protocol.messages import Half
from .faults import fault
from .nodes import Node
from .search import Branch
from .structure import Structure
from .tree import Position, listed
from .verify import find_ancestors


class Share(NamedTuple):
    """A stretch of the logical order, and a run of pages. The two halves together hold each exactly once."""

    branches: list[Branch]
    pages: range
    sharers: int = 1
    """Each has its share of the quotas that are on the whole document."""
    start: Position = ()
    end: Position | None = None

    def holds(self, position: Position) -> bool:
        return self.start <= position and (self.end is None or position < self.end)


def everything(structure: Structure) -> Share:
    tree = structure.tree
    return Share([(tree.root, listed(tree.nodes[tree.root]))], range(structure.context.pages.count))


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
    before: list[Branch] = []
    after: list[Branch] = []
    start: Position = ()
    for (parent, ancestor), (at, _) in zip(ancestors.items(), position, strict=True):
        if tree.role(ancestor).is_heading:
            break
        entries = listed(ancestor)
        if after:  # the entry that it begins with is this ancestor, which is now divided
            del after[0][1][0]
        before.append((parent, entries[:at]))
        after.insert(0, (parent, entries[at:]))
        start += ((at, 0),)
        if type(tree.nodes.direct(entries[at])) is not Node:  # an array within K is not divided
            break
    return (
        Share(before, range(middle), 2, end=start)
        if which == "front"
        else Share(after, range(middle, count), 2, start)
    )
