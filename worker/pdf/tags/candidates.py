"""A page's candidates: the headings that its ParentTree slots lead to, by climbing `P`."""

from itertools import islice

from pikepdf import Object

from ..limitation import Limitation
from ..objects import Key, Ref, ref_of
from .faults import fault
from .nodes import StructNode
from .parent_tree import DerivedParentTree, ParentTree
from .tree import Tree


class Candidates:
    def __init__(self, tree: Tree, parent_tree: ParentTree | DerivedParentTree) -> None:
        self._tree = tree
        self._parent_tree = parent_tree
        self.steps = tree.steps("structure_steps_per_page")
        self.claims: dict[Ref, set[Key]] = {}
        """For each heading, the content that the ParentTree puts inside it."""
        self.has_slots = False
        self.faults: list[Limitation] = []
        self._headings_over: dict[Ref, tuple[Ref, ...]] = {tree.root: ()}

    def add(self, owner: Object) -> None:
        """Follow the slots of the page, or of a Form that it draws."""
        owner_ref, known = ref_of(owner), self._headings_over
        before = len(known)
        slots = self._parent_tree.slots(owner, self.steps)
        self.has_slots |= bool(slots)
        for mcid, element in slots:
            if type(element) is str and (
                headings := known[element] if element in known else self._climb(element)
            ):
                for heading in headings:
                    self.claims.setdefault(heading, set()).add((owner_ref, mcid))
        self.steps.visit(islice(reversed(known), len(known) - before))

    def _climb(self, ref: Ref, trail: tuple[Ref, ...] = ()) -> tuple[Ref, ...]:
        """The headings at and above an element that is not yet known."""
        known, node = self._headings_over, self._tree.nodes[ref]
        if type(node) is not StructNode:
            return ()
        parent = node.P
        if type(parent) is not str:
            headings: tuple[Ref, ...] = ()
        elif parent in known:
            headings = known[parent]
        elif parent == ref or parent in trail:
            self.faults.append(fault("structure_cycle"))
            headings = ()
        else:
            self._tree.depth.check(len(trail) + 2)
            headings = self._climb(parent, (*trail, ref))
        role = self._tree.role(node)
        if role.is_heading:
            headings += (ref,)
        elif role.cyclic:
            self.faults.append(fault("role_cycle"))
        if len(known) > self.steps.quota.limit:
            raise self.steps.quota.passed()
        known[ref] = headings
        return headings
