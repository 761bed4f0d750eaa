"""What is known of a document's tags. It grows with the requests, and goes with the document."""

from collections.abc import Iterator

from pikepdf import Dictionary, Object

from ....protocol.results import Notice
from ..context import Context
from ..limitation import Limitation
from ..objects import Ref, dictionary, is_form, ref_of
from .expansion import Marked, expand_all
from .faults import fault
from .parent_tree import DerivedParentTree, ParentTree
from .tree import Tree
from .verify import Element, verify_element


class Structure:
    parent_tree: ParentTree | DerivedParentTree

    def __init__(self, context: Context, root: Object) -> None:
        if not isinstance(root, Dictionary):
            raise fault("structure_broken")
        self.context = context
        self.tree = Tree(context, root)
        self._own_parent_tree = root.get("/ParentTree")
        self._derived = False
        self._elements: dict[Ref, Element | Limitation] = {}
        self._without_owner: set[Ref] = set()
        if self._own_parent_tree is not None:
            self.parent_tree = ParentTree(self._own_parent_tree, self.tree)

    @property
    def has_parent_tree(self) -> bool:
        return self._own_parent_tree is not None

    def prepare(self) -> Iterator[Notice | None]:
        """Derive the ParentTree of a file that has none."""
        if self.has_parent_tree:
            return
        if not self._derived:
            derived = DerivedParentTree()
            for events in self.context.guarded(expand_all(self.tree)):
                for event in events:
                    if isinstance(event, Marked):
                        derived.add(event)
                yield None
            self.parent_tree, self._derived = derived, True
        yield Notice("parent_tree_derived", None, "The PDF has no ParentTree, so one was made from its tags.")

    def element(self, ref: Ref) -> Element:
        """A heading element, verified once however many pages it crosses."""
        if ref not in self._elements:
            try:
                self._elements[ref] = verify_element(self.tree, ref)
            except Limitation as limitation:
                self._elements[ref] = limitation
        element = self._elements[ref]
        if isinstance(element, Limitation):
            raise element.with_traceback(None)
        return element

    def offers_owner(self, resources: Dictionary | None) -> bool:
        """Whether these resources lead to a Form that owns tagged content. If not, no `Do` can matter."""
        met: set[Ref] = set()
        pending = [resources]
        while pending:
            holder = pending.pop()
            objects = dictionary(holder, "/XObject")
            if (
                holder is None
                or objects is None
                or not self._is_new(objects if objects.is_indirect else holder, met)
            ):
                continue
            for form in filter(is_form, objects.values()):
                if self.parent_tree.owns(form):
                    return True
                if self._is_new(form, met):
                    pending.append(dictionary(form, "/Resources"))
        # Pages often share their resources, which need not be searched again.
        self._without_owner |= met
        return False

    def _is_new(self, obj: Object, met: set[Ref]) -> bool:
        ref = ref_of(obj)
        if ref in met or ref in self._without_owner:
            return False
        if obj.is_indirect:
            met.add(ref)
        return True
