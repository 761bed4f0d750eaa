"""A reading that starts again must repeat what it has given. That part is checked, and passed over."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from ...protocol.checks import require
from ...protocol.codes import QUOTA_CODES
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
        self._met_quota = False
        self.may_fall_short = False
        """What was given came from shares. A quota may stop a reading in one piece before it has all that."""

    @property
    def has_given(self) -> bool:
        return self._given.items > 0

    def rewind(self) -> None:
        self._repeated = _Tally()
        self._met_quota = False

    def news(self, batch: Batch[Any]) -> Batch[Any]:
        """Once it has diverged, only its notices are news, and one of them must name the quota."""
        known = self._given.items - self._repeated.items
        self._repeated = self._repeated.extended(batch.items[:known])
        caught_up = self._repeated.items == self._given.items
        has_diverged = self._repeated != self._given if caught_up else batch.last
        self._met_quota |= any(notice.code in QUOTA_CODES for notice in batch.notices)
        if has_diverged:
            require(self.may_fall_short and (self._met_quota or not batch.last), "another answer than before")
            return replace(batch, items=())
        if caught_up:
            self._given = self._repeated = self._given.extended(batch.items[known:])
        return replace(batch, items=batch.items[known:]) if known else batch
