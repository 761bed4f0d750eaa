"""Counting a source's headings before it is known whether they will be given."""

from collections.abc import Callable, Generator, Iterator

from ....protocol.results import Heading, Notice
from ...reader import Item


class Lookahead:
    """What has been counted is held back, so the source is read only once."""

    def __init__(self, items: Iterator[Item], counts: Callable[[Heading], bool]) -> None:
        self._items = items
        self._counts = counts
        self._held: list[Item] = []
        self._count = 0

    def count(self, enough: int) -> Generator[None, None, int]:
        """It reads on until it has counted enough, or to the end."""
        for item in self._items if self._count < enough else ():
            if item is not None:
                self._held.append(item)
                self._count += isinstance(item, Heading) and self._counts(item)
            yield None
            if self._count >= enough:
                break
        return self._count

    def __iter__(self) -> Iterator[Item]:
        yield from self._held
        yield from self._items

    @property
    def has_headings(self) -> bool:
        """Whether the part that was read has any, counted or not."""
        return any(isinstance(item, Heading) for item in self._held)

    def notices(self) -> Iterator[Notice]:
        """Those of the part that was read."""
        return (item for item in self._held if isinstance(item, Notice))
