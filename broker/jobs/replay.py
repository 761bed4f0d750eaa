"""A reading that starts again must repeat what it has given. That part is checked, and passed over."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from ...protocol.checks import require
from ...protocol.replies import Batch


class _Tally(NamedTuple):
    """Notices need no tally: they form a set."""

    items: int = 0
    digest: int = 0

    def extended(self, items: Sequence[object]) -> "_Tally":
        digest = self.digest
        for item in items:
            digest = hash((digest, item))
        return _Tally(self.items + len(items), digest)


class Replay:
    def __init__(self) -> None:
        self._given = self._repeated = _Tally()

    @property
    def has_given(self) -> bool:
        return self._given.items > 0

    def rewind(self) -> None:
        self._repeated = _Tally()

    def news(self, batch: Batch[Any]) -> Batch[Any]:
        known = self._given.items - self._repeated.items
        self._repeated = self._repeated.extended(batch.items[:known])
        caught_up = self._repeated.items == self._given.items
        require(self._repeated == self._given if caught_up else not batch.last, "another answer than before")
        if caught_up:
            self._given = self._repeated = self._given.extended(batch.items[known:])
        return replace(batch, items=batch.items[known:]) if known else batch
