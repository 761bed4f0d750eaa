"""What a document declares its headings in, kept from one request to the next."""

from collections.abc import Generator
from contextlib import suppress
from functools import cached_property

from ....protocol.results import Notice
from ...reader import Item
from ..context import Context
from ..labels import Labels
from ..limitation import Limitation
from ..tags.structure import Structure
from .bookmarks import Bookmarks
from .tagged_headings import TaggedHeadings

_UNTAGGED = Notice(
    "untagged", None, "The PDF has no tags, so only bookmarks or printed contents can give headings."
)


class Declarations:
    def __init__(self, context: Context, excerpts: bool) -> None:
        self.context = context
        self._excerpts = excerpts
        self._bookmarks: Bookmarks | None = None

    def tags(self) -> Generator[Item, None, TaggedHeadings | None]:
        """None where there are no tags, or none that can be used. A notice says which."""
        try:
            with self.context.reading():
                structure = self._structure
            if structure:
                yield from structure.prepare()
                return TaggedHeadings(structure, self._excerpts)
            if not self.context.diagnostics.lost_objects:
                yield _UNTAGGED
        except Limitation as limitation:
            yield limitation.notice()
        return None

    def has_divisible_tags(self) -> bool:
        """To derive a missing ParentTree, each worker would walk the whole structure tree."""
        with suppress(Limitation), self.context.reading():
            return self._structure is not None and self._structure.has_parent_tree
        return False

    def bookmarks(self) -> Generator[None, None, Bookmarks]:
        if self._bookmarks is None:
            self._bookmarks = yield from Bookmarks.walk(self.context)
        return self._bookmarks

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.context)

    @cached_property
    def _structure(self) -> Structure | None:
        root = self.context.catalog.get("/StructTreeRoot")
        return None if root is None else Structure(self.context, root)
