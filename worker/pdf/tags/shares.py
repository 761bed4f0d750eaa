"""Dividing a document's tags into shares, so that several workers can read it at once."""

from typing import NamedTuple

from ....protocol.messages import Share
from ..objects import Ref
from .faults import fault
from .nodes import Node
from .search import Branch
from .structure import Structure
from .tree import Position, Tree, listed
from .verify import find_ancestors


class Span(NamedTuple):
    """A stretch of the logical order, and a run of pages. A document's shares hold each exactly once."""

    branches: list[Branch]
    pages: range
    sharers: int = 1
    """Each may use only its part of the quotas that are on the whole document."""
    start: Position = ()
    end: Position | None = None

    def holds(self, position: Position) -> bool:
        return self.start <= position and (self.end is None or position < self.end)


def span_of(structure: Structure, share: Share | None) -> Span:
    """The whole document, or a share of it. A `Limitation` where the tags do not follow the pages."""
    tree, total = structure.tree, structure.context.pages.count
    index, count = (share.index, share.count) if share else (0, 1)
    pages, following = (range(at * total // count, (at + 1) * total // count) for at in (index, index + 1))
    start = _first_position(structure, pages) if index else ()
    end = _first_position(structure, following) if index + 1 < count else None
    if end is not None and end < start:
        raise fault("page_unverified")
    return Span(_between(tree, tree.root, start, end), pages, count, start, end)


def _first_position(structure: Structure, pages: range) -> Position:
    """Where the first element that these pages lead to stands."""
    tree = structure.tree
    for place in pages:
        steps = tree.steps("structure_steps_per_page")
        for _, ref in structure.parent_tree.slots(structure.context.pages[place].obj, steps):
            if type(ref) is str and type(tree.nodes[ref]) is Node and (position := _cut_before(tree, ref)):
                return position
    raise fault("page_unverified")


def _cut_before(tree: Tree, ref: Ref) -> Position:
    """An element's position, shortened so that the cut divides neither a heading nor an array within `K`."""
    ancestors, position = find_ancestors(tree, ref)
    cut: Position = ()
    for ancestor, (at, _) in zip(ancestors.values(), position, strict=True):
        if tree.role(ancestor).is_heading:
            break
        cut += ((at, 0),)
        if type(tree.nodes.direct(listed(ancestor)[at])) is not Node:
            break
    return cut


def _between(tree: Tree, parent: Ref, start: Position, end: Position | None) -> list[Branch]:
    """The entries below `parent` from one cut up to another. A child that a cut runs through is opened."""
    entries = listed(tree.nodes[parent])
    first, last = start[0][0] if start else 0, end[0][0] if end else len(entries)
    inner_start, inner_end = start[1:], end[1:] if end else ()
    if inner_start and first == last:
        return _between(tree, entries[first], inner_start, inner_end)
    before = _between(tree, entries[first], inner_start, None) if inner_start else []
    after = _between(tree, entries[last], (), inner_end) if inner_end else []
    return [*before, (parent, entries[first + bool(inner_start) : last]), *after]
