"""Finding heading elements from the top down. It reads nothing but types and children, so it is quick."""

from collections.abc import Iterator
from typing import Any

from ..limitation import Limitation, Quota
from ..objects import Ref
from .faults import fault
from .nodes import StructNode
from .tree import NODES_PER_PAUSE, Tree, Trimmed, listed


def find_headings(tree: Tree, trimmed: Trimmed, steps: Quota) -> Iterator[Ref | Limitation | None]:
    """Every heading element, in order and unverified, with None at places to pause."""
    for elements, (ref, node) in enumerate(_elements(tree, trimmed), 1):
        if elements > steps.limit:
            raise steps.passed()
        if not elements % NODES_PER_PAUSE:
            yield None
        role = tree.role(node)
        if role.is_heading:
            yield ref or fault("parent_tree_mismatch")
        elif role.cyclic:
            yield fault("role_cycle")


def _elements(tree: Tree, trimmed: Trimmed) -> Iterator[tuple[Ref, StructNode]]:
    """One whose `P` names another parent waits until the end, since its true place may still come."""
    nodes, seen = tree.nodes, {tree.root}
    strays: list[Ref] = []
    path: list[tuple[Ref | None, Iterator[Any]]] = [(None, iter(strays))]
    path.append((tree.root, iter(trimmed.get(tree.root, listed(nodes[tree.root])))))
    while path:
        parent, entries = path[-1]
        for entry in entries:
            ref = entry if type(entry) is str else ""
            node = None if ref in seen else nodes[ref] if ref else entry
            if type(node) is StructNode and (node.S is not None or node.K is not None):
                if ref and parent and parent != node.P:
                    strays.append(ref)
                    continue
                yield ref, node
                holder, inside = ref, trimmed.get(ref, node.K)
            elif type(node) is list or type(node) is dict:
                holder, inside = parent or "", node if type(node) is list else nodes.kids(node)
            else:
                continue
            if ref:
                seen.add(ref)
            if type(inside) is not int:
                path.append((holder, iter(inside if type(inside) is list else (inside,))))
                break
        else:
            path.pop()
