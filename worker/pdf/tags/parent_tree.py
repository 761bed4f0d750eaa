"""From marked content back to its element (ISO 32000-2, 14.7.5.4)."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from pikepdf import Array, Dictionary, Object

from ..limitation import Quota
from ..objects import Ref, array, integer, is_form, numbers, ref_of
from .expansion import Marked
from .faults import fault
from .nodes import plain
from .tree import Steps, Tree

# Each MCID of one page or Form, with whatever stands in its slot.
Slots = Iterable[tuple[int, Any]]


class _Kid(NamedTuple):
    low: float
    high: float
    node: Object


class _NodeIndex(NamedTuple):
    values: Array | None
    places: dict[int, list[int]]
    """A key may come twice: some producers give a page and an annotation the same one."""
    kids: list[_Kid]


class ParentTree:
    """The file's own. Each node is indexed once."""

    def __init__(self, root: Object, tree: Tree) -> None:
        self._root = root
        self._tree = tree
        self._indexes: dict[Ref, _NodeIndex] = {}

    def owns(self, owner: Object) -> bool:
        return "/StructParents" in owner

    def slots(self, owner: Object, steps: Steps) -> Slots:
        key = integer(owner, "/StructParents")
        if key is None:
            if self.owns(owner):
                raise fault("parent_tree_broken")
            return ()
        values = self._look_up(key, steps)
        for value in values:
            if isinstance(value, Array):
                return enumerate(plain(value))
        # A Form that is tagged as a whole has its element there.
        if any(value is not None for value in values) and not is_form(owner):
            raise fault("parent_tree_broken")
        return ()

    def _look_up(self, key: int, steps: Steps) -> list[Any]:
        waiting = Quota(self._tree.limits, "parent_tree_pending")
        values: list[Any] = []
        seen: set[Ref] = set()
        pending = [(self._root, "ParentTree", 1)]
        while pending:
            node, name, depth = pending.pop()
            if not isinstance(node, Dictionary):
                raise fault("parent_tree_broken")
            name = ref_of(node) if node.is_indirect else name
            if name in seen:
                raise fault("parent_tree_broken")
            seen.add(name)
            steps.visit([name])
            self._tree.depth.check(depth)
            waiting.check(len(pending) + len(array(node, "/Kids") or ()))
            index = self._indexes.get(name) or self._indexes.setdefault(name, _index(node))
            if index.values is not None:
                values += (index.values[place] for place in index.places.get(key, ()))
            for place, (low, high, kid) in enumerate(index.kids):
                if low <= key <= high:
                    pending.append((kid, f"{name}/{place}", depth + 1))
        return values


def _index(node: Dictionary) -> _NodeIndex:
    flat, kids = array(node, "/Nums"), array(node, "/Kids")
    if (flat is None and "/Nums" in node) or (kids is None and "/Kids" in node) or len(flat or ()) % 2:
        raise fault("parent_tree_broken")
    places: dict[int, list[int]] = {}
    if flat is not None:
        for place in range(0, len(flat), 2):
            key: Any = flat[place]
            if type(key) is not int:
                raise fault("parent_tree_broken")
            places.setdefault(key, []).append(place + 1)
    return _NodeIndex(flat, places, [_with_range(kid) for kid in kids or ()])


def _with_range(kid: Object) -> _Kid:
    limits = numbers(kid.get("/Limits"), 2) if isinstance(kid, Dictionary) else None
    low, high = limits or (float("-inf"), float("inf"))
    return _Kid(low, high, kid)


class DerivedParentTree:
    """For a file that has none, as macOS writes them: made from one walk of the tree."""

    def __init__(self) -> None:
        self._slots: dict[Ref, dict[int, Ref]] = {}

    def add(self, marked: Marked) -> None:
        owner, mcid = marked.key
        slots = self._slots.setdefault(owner, {})
        # Content that two elements claim belongs to neither.
        slots[mcid] = marked.element if slots.get(mcid, marked.element) == marked.element else ""

    def owns(self, owner: Object) -> bool:
        return ref_of(owner) in self._slots

    def slots(self, owner: Object, steps: Steps) -> Slots:
        return self._slots.get(ref_of(owner), {}).items()
