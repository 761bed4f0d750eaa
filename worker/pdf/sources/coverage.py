"""A quick look at whether the tags keep up with the bookmarks, without verifying any bookmark."""

from itertools import islice, takewhile

from pikepdf import Dictionary

from ..context import Context
from ..limitation import Limitation
from .bookmark_tree import walk_outline
from .tagged_headings import TaggedHeadings

# A longer outline would take too long to count in one step.
_LONGEST_OUTLINE = 20_000
# So many bookmarked pages are looked at, evenly spread.
_SAMPLE = 8
# A shorter document is soon counted to the end, and its first headings lose little by waiting for that.
FEWEST_SAMPLED_PAGES = 144


class Coverage:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._items: list[Dictionary] | None = None
        try:
            with context.reading():
                walk = islice(walk_outline(context), _LONGEST_OUTLINE + 1)
                items = [found[0] for found in walk if not isinstance(found, Limitation)]
        except Limitation:
            return  # the walk that reads the bookmarks says so
        self._items = items if len(items) <= _LONGEST_OUTLINE else None

    @property
    def enough_headings(self) -> int:
        """So many tagged headings are half as many as the bookmarks, however many of those verify."""
        return (
            self._context.limits.structure_steps_per_walk
            if self._items is None
            else -(-len(self._items) // 2)
        )

    def is_plain(self, tagged: TaggedHeadings) -> bool:
        """Whether each sampled page has a tagged heading for every bookmark, which is twice what is asked."""
        items = self._items
        if not items or self._context.pages.count < FEWEST_SAMPLED_PAGES:
            return items == []
        sample = {(2 * at + 1) * len(items) // (2 * _SAMPLE) for at in range(_SAMPLE)}
        try:
            with self._context.reading():
                return all(self._is_covered(items, at, tagged) for at in sorted(sample))
        except Limitation:
            return False

    def _is_covered(self, items: list[Dictionary], at: int, tagged: TaggedHeadings) -> bool:
        destinations = self._context.destinations
        ref = destinations.of(items[at]).page
        if ref is None or (page := self._context.pages.find(ref)) is None:
            return False
        sides = items[at::-1], items[at + 1 :]
        same = sum(
            1 for side in sides for _ in takewhile(lambda item: destinations.of(item).page == ref, side)
        )
        return tagged.count_on(page.place) >= same
