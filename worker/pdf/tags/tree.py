"""The structure tree's elements, their roles and their places (ISO 32000-2, 14.7.2)."""

from collections.abc import Iterable, Mapping
from typing import Any

from pikepdf import Dictionary

from ..context import Context
from ..limitation import Quota
from ..objects import Ref, ref_of
from .nodes import Nodes, StructNode, plain
from .roles import Role, Roles

# A walk pauses after this many, which is a few milliseconds.
NODES_PER_PAUSE = 512


# An element's place in each ancestor's `K`, and within an array there: the logical order.
Position = tuple[tuple[int, int], ...]
# For a walk over a part of the tree: the entries that stand for the `K` of these elements.
Trimmed = Mapping[Ref, list[Any]]


class Steps:
    """The distinct elements and ParentTree nodes visited for one page, or in one walk."""

    def __init__(self, quota: Quota) -> None:
        self.quota = quota
        self._visited: set[Ref] = set()

    def visit(self, refs: Iterable[Ref]) -> None:
        self._visited.update(refs)
        self.quota.check(len(self._visited))


class Tree:
    def __init__(self, context: Context, root: Dictionary) -> None:
        self.limits = context.limits
        self.nodes = Nodes(context.qpdf)
        self.roles = Roles(root, self.nodes, self.limits)
        self.depth = Quota(self.limits, "structure_depth")
        self.root = ref_of(root)
        self.nodes[self.root] = StructNode(K=_entries(root.get("/K")))
        self._places: dict[Ref, dict[Ref, int]] = {}
        self._inner_places: dict[Ref, dict[Ref, tuple[int, int]]] = {}

    def role(self, node: StructNode) -> Role:
        try:
            return self.roles[node.S, node.NS]
        except TypeError:  # a type or a namespace that is an array or a dictionary in place
            return self.roles[node.S, None] if type(node.S) is str else Role()

    def steps(self, key: str) -> Steps:
        return Steps(Quota(self.limits, key))

    def place(self, parent: Ref, child: Ref) -> tuple[int, int] | None:
        """Where a parent's `K` lists a child. One `K` can hold a whole book, so each is indexed once."""
        entries = listed(self.nodes[parent])
        if parent not in self._places:
            self._places[parent] = {
                kid: at for at in reversed(range(len(entries))) if type(kid := entries[at]) is str
            }
        if child in self._places[parent]:
            return self._places[parent][child], 0
        # Only reading all the entries can show which of them are arrays.
        if parent not in self._inner_places:
            self._inner_places[parent] = {
                kid: (at, within)
                for at, entry in enumerate(entries)
                for within, kid in enumerate(self.nodes.kids(entry))
                if type(kid) is str
            }
        return self._inner_places[parent].get(child)


def listed(element: StructNode) -> list[Any]:
    """The entries of `K` as they are written."""
    return element.K if isinstance(element.K, list) else [element.K]


def _entries(kids: Any) -> Any:
    return ref_of(kids) if isinstance(kids, Dictionary) and kids.is_indirect else plain(kids)
