"""Dividing a document's tags into shares, so that several workers can read it at once."""

from typing import Any, NamedTuple

from ..objects import Ref
from .faults import fault
from .nodes import StructNode
from .structure import Structure
from .tree import Position, Tree, Trimmed, listed
from .verify import find_ancestors

# A cut is looked for on so many pages.
_MOST_PAGES_WITHOUT_TAGS = 48


class Span(NamedTuple):
    """A stretch of the logical order, and a run of pages."""

    pages: range
    trimmed: Trimmed
    """For each element that its start or its end runs through."""
    sharers: int = 1
    """Each may use only its part of the quotas that are on the whole document."""
    start: Position = ()
    end: Position | None = None

    def holds(self, position: Position) -> bool:
        return self.start <= position and (self.end is None or position < self.end)


def whole_span(structure: Structure) -> Span:
    return Span(range(structure.context.pages.count), {})


def span_of(structure: Structure, pages: range, sharers: int) -> Span:
    """Spans whose pages meet, meet in the logical order too. A `Limitation` where the tags go back."""
    tree, total = structure.tree, structure.context.pages.count
    start = _first_position(structure, range(pages.start, total)) if pages.start else ()
    end = _first_position(structure, range(pages.stop, total)) if pages.stop < total else None
    if end is not None and end < start:
        raise fault("page_unverified")
    return Span(pages, _between(tree, tree.root, start, end), sharers, start, end)


def _first_position(structure: Structure, pages: range) -> Position:
    """Where the first element that these pages lead to stands."""
    tree = structure.tree
    for place in pages[:_MOST_PAGES_WITHOUT_TAGS]:
        steps = tree.steps("structure_steps_per_page")
        for _, ref in structure.parent_tree.slots(structure.context.pages[place].obj, steps):
            if (
                type(ref) is str
                and type(tree.nodes[ref]) is StructNode
                and (position := _cut_before(tree, ref))
            ):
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
        if type(tree.nodes.direct(listed(ancestor)[at])) is not StructNode:
            break
    return cut


def _between(tree: Tree, parent: Ref, start: Position, end: Position | None) -> dict[Ref, list[Any]]:
    """The entries of `parent` from one cut up to another, and so for each child that a cut runs through."""
    entries = listed(tree.nodes[parent])
    first, last = start[0][0] if start else 0, end[0][0] if end else len(entries)
    inner_start, inner_end = start[1:], end[1:] if end else ()
    own = {parent: entries[first : last + bool(inner_end)]}
    if inner_start and first == last:
        return own | _between(tree, entries[first], inner_start, inner_end)
    before = _between(tree, entries[first], inner_start, None) if inner_start else {}
    after = _between(tree, entries[last], (), inner_end) if inner_end else {}
    return own | before | after
