"""The one verifier: what must hold before a heading's glyphs are looked for."""

from collections.abc import Collection
from typing import NamedTuple

from ....protocol.text import collapse
from ...normalization import clean
from ..limitation import Limitation
from ..objects import Key, Ref
from .expansion import Enter, Marked, expand, page_of
from .faults import fault
from .nodes import StructNode
from .roles import SECTIONS
from .tree import Position, Tree


class Element(NamedTuple):
    """A heading element whose `P` and `K` agree, from the root down to its content."""

    ref: Ref
    level: int
    position: Position
    content: dict[Ref, list[Marked]]
    """By page, with the pages and the content in logical order."""
    stated_title: str
    """`ActualText`, `T` or `Alt`."""
    visited: list[Ref]


def verify_element(tree: Tree, ref: Ref) -> Element:
    node: StructNode = tree.nodes[ref]
    ancestors, position = find_ancestors(tree, ref)
    page = ""
    for ancestor in ancestors.values():
        page = page_of(ancestor, page)
    content: dict[Ref, list[Marked]] = {}
    visited = [ref]
    for item in expand(tree, ref, page, len(position), tree.steps("structure_steps_per_page")):
        if isinstance(item, Marked):
            if not item.page:
                raise fault("page_unverified")
            content.setdefault(item.page, []).append(item)
        elif isinstance(item, Enter):
            if item.parent != item.node.P:
                raise fault("parent_mismatch")
            visited.append(item.ref)
        elif isinstance(item, Limitation):
            raise item
    level = tree.role(node).level or max(
        1, sum(tree.role(each).name in SECTIONS for each in ancestors.values())
    )
    stated = (collapse(clean(tree.nodes.text(value) or "")) for value in (node.ActualText, node.T, node.Alt))
    return Element(ref, level, position, content, next(filter(None, stated), ""), visited)


def find_ancestors(tree: Tree, ref: Ref) -> tuple[dict[Ref, StructNode], Position]:
    """From the root down, with the place of each one's child."""
    ancestors: dict[Ref, StructNode] = {}
    places: list[tuple[int, int]] = []
    while ref != tree.root:
        parent = tree.nodes[ref].P
        if type(parent) is not str or type(tree.nodes[parent]) is not StructNode:
            raise fault("parent_mismatch")
        if parent in ancestors:
            raise fault("structure_cycle")
        if (place := tree.place(parent, ref)) is None:
            raise fault("parent_mismatch")
        ancestors[parent] = tree.nodes[parent]
        places.append(place)
        tree.depth.check(len(places))
        ref = parent
    return dict(reversed(ancestors.items())), tuple(reversed(places))


def verify_fragment(
    element: Element, page: Ref, claimed: set[Key], owners: Collection[Ref], present: Collection[Key]
) -> None:
    """`K` and the ParentTree must name the same content on this page.

    `claimed` is what the ParentTree puts in the heading, `owners` the page and the Forms that it draws,
    and `present` the marked content that those really hold.
    """
    listed = {marked.key for marked in element.content.get(page, ())}
    if not listed:
        raise fault("page_unverified" if element.content else "parent_tree_mismatch")
    if any(owner not in owners for owner, _ in listed):
        raise fault("owner_unverified")
    # A stale slot is harmless. One whose content is there would be missing from the title.
    if not listed <= claimed or any(key in present for key in claimed - listed):
        raise fault("parent_tree_mismatch")
