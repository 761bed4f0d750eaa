"""Expanding `K` into the content below an element (ISO 32000-2, 14.7.5)."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from msgspec import Struct
from pikepdf import Dictionary, Name

from ..limitation import Limitation
from ..objects import Key, Ref
from .faults import fault
from .nodes import StructNode, is_ref
from .tree import NODES_PER_PAUSE, Steps, Tree, Trimmed

_WHOLE: Trimmed = {}


class Enter(Struct, gc=False):
    ref: Ref
    """Empty for an element that is written in place: nothing can refer to it."""
    node: StructNode
    parent: Ref


class Leave(Struct, gc=False):
    ref: Ref
    node: StructNode


class Marked(Struct, gc=False):
    """Marked content that an element lists."""

    page: Ref
    """Empty where no `Pg` is in force."""
    key: Key
    element: Ref
    stand_in: Ref
    """The outermost element around it that has `ActualText`, or empty."""


Event = Enter | Leave | Marked | Limitation


class _OpenElement(Struct, gc=False):
    ref: Ref
    node: StructNode
    kids: Iterator[Any]
    page: Ref
    stand_in: Ref


def expand_all(tree: Tree, trimmed: Trimmed = _WHOLE, sharers: int = 1) -> Iterator[list[Event]]:
    """The tree expanded, in batches between which to pause."""
    steps = tree.steps("structure_steps_per_walk")
    steps.quota.limit //= sharers
    items = expand(tree, tree.root, "", 0, steps, trimmed)
    return iter(lambda: list(islice(items, NODES_PER_PAUSE)), [])


def expand(
    tree: Tree, ref: Ref, page: Ref, depth: int, steps: Steps, trimmed: Trimmed = _WHOLE
) -> Iterator[Event]:
    """Everything below an element that stands `depth` deep, in logical order, with `Pg` inherited."""
    seen = {ref}
    path = [_open(tree, ref, tree.nodes[ref], page, "", trimmed)]
    while path:
        holder = path[-1]
        for kid in holder.kids:
            node: Any = kid if type(kid) is int else tree.nodes.direct(kid)
            if not _is_element(node):
                if (content := _content(tree, node, holder)) is not None:
                    yield content
                continue
            child = kid if type(kid) is str else ""
            if child in seen:
                yield fault("structure_cycle")
                continue
            if child:
                seen.add(child)
            steps.visit([child or f"in place {id(node)}"])
            tree.depth.check(depth + len(path))
            yield Enter(child, node, holder.ref)
            path.append(_open(tree, child, node, holder.page, holder.stand_in, trimmed))
            break
        else:
            path.pop()
            yield Leave(holder.ref, holder.node)


def _open(tree: Tree, ref: Ref, node: StructNode, page: Ref, stand_in: Ref, trimmed: Trimmed) -> _OpenElement:
    stand_in = stand_in or (ref if node.ActualText is not None else "")
    return _OpenElement(
        ref, node, iter(tree.nodes.kids(trimmed.get(ref, node.K))), page_of(node, page), stand_in
    )


def _content(tree: Tree, kid: Any, holder: _OpenElement) -> Marked | Limitation | None:
    if type(kid) is int:
        return Marked(holder.page, (holder.page, kid), holder.ref, holder.stand_in)
    if type(kid) is not StructNode:
        # An array is left only where it holds itself.
        return None if kid is None else fault("structure_cycle" if type(kid) is list else "structure_broken")
    if kid.StmOwn is not None:
        return fault("stream_owner")
    if kid.MCID is None and kid.Type != "/MCR":
        return None if _is_link(tree, kid.Obj) else fault("object_reference")
    mcid, page = tree.nodes.direct(kid.MCID), page_of(kid, holder.page)
    if type(mcid) is not int:
        return fault("structure_broken")
    if kid.Stm is not None and not is_ref(kid.Stm):
        return fault("owner_unverified")
    return Marked(page, (kid.Stm or page, mcid), holder.ref, holder.stand_in)


def _is_link(tree: Tree, target: Any) -> bool:
    if not is_ref(target):
        return type(target) is dict and target.get("/Subtype") == "/Link"
    annotation = tree.nodes.object(target)
    return isinstance(annotation, Dictionary) and annotation.get("/Subtype") == Name.Link


def _is_element(node: object) -> bool:
    return (
        type(node) is StructNode
        and node.MCID is None
        and node.Obj is None
        and node.Type not in ("/MCR", "/OBJR")
    )


def page_of(node: StructNode, inherited: Ref) -> Ref:
    return inherited if node.Pg is None else node.Pg if is_ref(node.Pg) else ""
