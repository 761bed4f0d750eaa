"""A page's candidates: the headings that its ParentTree slots lead to, by climbing `P`."""

from pikepdf import Object

from ..limitation import Limitation
from ..objects import Key, Ref, ref_of
from .faults import fault
from .nodes import Node
from .parent_tree import DerivedParentTree, ParentTree
from .tree import Tree


class Candidates:
    def __init__(self, tree: Tree, parent_tree: ParentTree | DerivedParentTree) -> None:
        self._tree = tree
        self._parent_tree = parent_tree
        self.steps = tree.steps("structure_steps_per_page")
        self.claims: dict[Ref, set[Key]] = {}
        """For each heading, the content that the ParentTree puts inside it."""
        self.faults: list[Limitation] = []
        self._headings_over: dict[Ref, tuple[Ref, ...]] = {tree.root: ()}

    def add(self, owner: Object) -> None:
        """Follow the slots of the page, or of a Form that it draws."""
        owner_ref, known = ref_of(owner), self._headings_over
        for mcid, element in self._parent_tree.slots(owner, self.steps):
            if type(element) is str:
                for heading in known[element] if element in known else self._climb(element):
                    self.claims.setdefault(heading, set()).add((owner_ref, mcid))

    def _climb(self, ref: Ref) -> tuple[Ref, ...]:
        tree, known = self._tree, self._headings_over
        trail: dict[Ref, Node] = {}
        headings: tuple[Ref, ...] = ()
        while type(node := tree.nodes[ref]) is Node:
            trail[ref] = node
            ref = node.P
            if type(ref) is not str:
                break
            if ref in known:
                headings = known[ref]
                break
            if ref in trail:
                self.faults.append(fault("structure_cycle"))
                break
            tree.depth.check(len(trail) + 1)
        for ref, node in reversed(trail.items()):
            role = tree.role(node)
            if role.is_heading:
                headings = (*headings, ref)
            elif role.cyclic:
                self.faults.append(fault("role_cycle"))
            known[ref] = headings
        self.steps.visit(trail)
        return headings
