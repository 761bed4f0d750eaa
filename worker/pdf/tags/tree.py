"""The structure tree from the top down (ISO 32000-2, 14.7.2 and 14.7.5)."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from pikepdf import Dictionary, Name

from ..context import Context
from ..limitation import Limitation, Quota
from ..objects import Key, Ref, ref_of
from .faults import fault
from .nodes import Node, Nodes, is_ref, plain
from .roles import Role, Roles

_NODES_PER_PAUSE = 512


class Enter(NamedTuple):
    ref: Ref
    """Empty for an element that is written in place: nothing can refer to it."""
    node: Node
    parent: Ref


class Leave(NamedTuple):
    ref: Ref
    node: Node


class Marked(NamedTuple):
    """Marked content that an element lists."""

    page: Ref
    """Empty where no `Pg` is in force."""
    key: Key
    element: Ref
    stand_in: Ref
    """The outermost element around it that has `ActualText`, or empty."""


Event = Enter | Leave | Marked | Limitation


# An element's place in each ancestor's `K`, and within an array there: the logical order.
Position = tuple[tuple[int, int], ...]


# Some of the entries of an element's `K`, after that element.
Branch = tuple[Ref, list[Any]]


class Steps:
    """The distinct elements and ParentTree nodes visited for one page, or in one walk."""

    def __init__(self, quota: Quota) -> None:
        self.quota = quota
        self._visited: set[Ref] = set()

    def visit(self, refs: Iterable[Ref]) -> None:
        self._visited.update(refs)
        self.quota.check(len(self._visited))


class _Open(NamedTuple):
    ref: Ref
    node: Node
    kids: Iterator[Any]
    page: Ref
    stand_in: Ref


class Tree:
    def __init__(self, context: Context, root: Dictionary) -> None:
        self.limits = context.limits
        self.nodes = Nodes(context.qpdf)
        self.roles = Roles(root, self.nodes, self.limits)
        self.depth = Quota(self.limits, "structure_depth")
        self.root = ref_of(root)
        self.nodes[self.root] = Node(K=_entries(root.get("/K")))
        self._places: dict[Ref, dict[Ref, int]] = {}
        self._inner_places: dict[Ref, dict[Ref, tuple[int, int]]] = {}

    def role(self, node: Node) -> Role:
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

    def headings(self, branches: list[Branch], steps: Quota) -> Iterator[Ref | Limitation | None]:
        """Every heading element in these branches, in order and unverified, with None at places to pause."""
        for elements, (ref, node) in enumerate(self._elements(branches), 1):
            if elements > steps.limit:
                raise steps.passed()
            if not elements % _NODES_PER_PAUSE:
                yield None
            role = self.role(node)
            if role.is_heading:
                yield ref or fault("parent_tree_mismatch")
            elif role.cyclic:
                yield fault("role_cycle")

    def _elements(self, branches: list[Branch]) -> Iterator[tuple[Ref, Node]]:
        """One whose `P` names another parent waits until the end, since its true place may still come."""
        nodes, seen = self.nodes, {self.root}
        strays: list[Ref] = []
        path: list[tuple[Ref | None, Iterator[Any]]] = [(None, iter(strays))]
        path += ((parent, iter(entries)) for parent, entries in reversed(branches))
        while path:
            parent, entries = path[-1]
            for entry in entries:
                ref = entry if type(entry) is str else ""
                node = None if ref in seen else nodes[ref] if ref else entry
                if type(node) is Node and (node.S is not None or node.K is not None):
                    if ref and parent and parent != node.P:
                        strays.append(ref)
                        continue
                    yield ref, node
                    holder, inside = ref, node.K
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

    def everything(self) -> Iterator[list[Event]]:
        """The whole tree expanded, in batches between which to pause."""
        items = self.expand(self.root, "", 0, self.steps("structure_steps_per_walk"))
        return iter(lambda: list(islice(items, _NODES_PER_PAUSE)), [])

    def expand(self, ref: Ref, page: Ref, depth: int, steps: Steps) -> Iterator[Event]:
        """Everything below an element that stands `depth` deep, in logical order, with `Pg` inherited."""
        seen = {ref}
        path = [self._open(ref, self.nodes[ref], page, "")]
        while path:
            holder = path[-1]
            for kid in holder.kids:
                node = self.nodes.direct(kid)
                if not _is_element(node):
                    if (content := self._content(node, holder)) is not None:
                        yield content
                    continue
                child = kid if type(kid) is str else ""
                if child in seen:
                    yield fault("structure_cycle")
                    continue
                if child:
                    seen.add(child)
                steps.visit([child or f"in place {id(node)}"])
                self.depth.check(depth + len(path))
                yield Enter(child, node, holder.ref)
                path.append(self._open(child, node, holder.page, holder.stand_in))
                break
            else:
                path.pop()
                yield Leave(holder.ref, holder.node)

    def _open(self, ref: Ref, node: Node, page: Ref, stand_in: Ref) -> _Open:
        stand_in = stand_in or (ref if node.ActualText is not None else "")
        return _Open(ref, node, iter(self.nodes.kids(node.K)), page_of(node, page), stand_in)

    def _content(self, kid: Any, holder: _Open) -> Marked | Limitation | None:
        if type(kid) is int:
            return Marked(holder.page, (holder.page, kid), holder.ref, holder.stand_in)
        if type(kid) is not Node:
            # An array is left only where it holds itself.
            return (
                None if kid is None else fault("structure_cycle" if type(kid) is list else "structure_broken")
            )
        if kid.StmOwn is not None:
            return fault("stream_owner")
        if kid.MCID is None and kid.Type != "/MCR":
            return None if self._is_link(kid.Obj) else fault("object_reference")
        mcid, page = self.nodes.direct(kid.MCID), page_of(kid, holder.page)
        if type(mcid) is not int:
            return fault("structure_broken")
        if kid.Stm is not None and not is_ref(kid.Stm):
            return fault("owner_unverified")
        return Marked(page, (kid.Stm or page, mcid), holder.ref, holder.stand_in)

    def _is_link(self, target: Any) -> bool:
        if not is_ref(target):
            return type(target) is dict and target.get("/Subtype") == "/Link"
        annotation = self.nodes.object(target)
        return isinstance(annotation, Dictionary) and annotation.get("/Subtype") == Name.Link


def listed(element: Node) -> list[Any]:
    """The entries of `K` as they are written."""
    return element.K if isinstance(element.K, list) else [element.K]


def _entries(kids: Any) -> Any:
    return ref_of(kids) if isinstance(kids, Dictionary) and kids.is_indirect else plain(kids)


def _is_element(node: object) -> bool:
    return (
        type(node) is Node and node.MCID is None and node.Obj is None and node.Type not in ("/MCR", "/OBJR")
    )


def page_of(node: Node, inherited: Ref) -> Ref:
    return inherited if node.Pg is None else node.Pg if is_ref(node.Pg) else ""
