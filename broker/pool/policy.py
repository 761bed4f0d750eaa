"""Which task gets which worker. This is a pure function: it is shown the state, and names the next move.

At most `size` workers read whole documents at once, and at most `size` answer short requests, with one more
than `size` in all. So a page neither waits for another document's reading nor takes its worker.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from ...protocol.requests import Rank
from ..jobs.job import Order

# For so long after opening a document, a worker prefers it to equals: opening it again has a cost.
TURN_SECONDS = 0.25


class Holder(NamedTuple):
    """A worker that holds a document, or is about to."""

    document: Hashable
    busy_with: Rank | None = None
    is_opening: bool = False
    is_fresh: bool = False
    """It has done no task yet."""
    has_readings: bool = False
    """They are under way in it, and would have to start again without it."""
    next_step: Order | None = None
    """The first of those readings that is not paused."""
    opened_at: float = 0
    used_at: float = 0


class Demand(NamedTuple):
    """The first task that waits for a document."""

    document: Hashable
    order: Order
    helpers: int = 0
    """How many more workers would find something to do, beside those that are at work on the document."""
    needs_fresh: bool = False


class Resume(NamedTuple):
    """Take the next step of a reading."""

    holder: int


class Begin(NamedTuple):
    """Begin the first task that waits for the holder's document."""

    holder: int


class Assign(NamedTuple):
    """Open the document in another worker, which may take a holder's place."""

    document: Hashable
    replacing: int | None = None


Move = Resume | Begin | Assign


class _Claim(NamedTuple):
    """The fields are in the order in which they decide."""

    delay: int
    is_extra: bool
    rank: Rank
    is_out_of_turn: bool
    order: Order
    move: Move | None


def next_move(size: int, holders: Sequence[Holder], demands: Sequence[Demand], now: float) -> Move | None:
    claims = [*_resumptions(holders), *(_claim(size, holders, demands, demand, now) for demand in demands)]
    possible = [claim for claim in claims if claim.move and _has_room(size, holders, claim.rank)]
    return min(possible).move if possible else None


def _resumptions(holders: Sequence[Holder]) -> Iterator[_Claim]:
    for index, holder in enumerate(holders):
        if holder.busy_with is None and (step := holder.next_step):
            yield _Claim(step.delay, False, step.rank, False, step, Resume(index))


def _claim(
    size: int, holders: Sequence[Holder], demands: Sequence[Demand], demand: Demand, now: float
) -> _Claim:
    own = {
        index: holder
        for index, holder in enumerate(holders)
        if holder.document == demand.document and (holder.is_fresh or not demand.needs_fresh)
    }
    idle = next((index for index, holder in own.items() if holder.busy_with is None), None)
    is_extra = demand.helpers > 0 and any(holder.busy_with is not None for holder in own.values())
    move: Move | None = None
    if idle is not None:
        move = Begin(idle)
    elif not own or demand.helpers > sum(holder.is_opening for holder in own.values()):
        move = _make_place(size, holders, demands, demand, is_extra)
    is_in_turn = idle is not None and now < own[idle].opened_at + TURN_SECONDS
    return _Claim(demand.order.delay, is_extra, demand.order.rank, not is_in_turn, demand.order, move)


def _has_room(size: int, holders: Sequence[Holder], rank: Rank) -> bool:
    busy = [holder.busy_with is Rank.WHOLE for holder in holders if holder.busy_with is not None]
    return len(busy) <= size and busy.count(rank is Rank.WHOLE) < size


def _make_place(
    size: int, holders: Sequence[Holder], demands: Sequence[Demand], demand: Demand, is_extra: bool
) -> Assign | None:
    """A free place, else an idle worker's, else one in reserve, and only then a paused reading's."""
    if len(holders) < size:
        return Assign(demand.document)
    wanted = {each.document for each in demands}
    idle = sorted(
        (index for index, holder in enumerate(holders) if holder.busy_with is None),
        key=lambda index: _loss(holders[index], wanted),
    )
    if idle and not holders[idle[0]].has_readings:
        return Assign(demand.document, idle[0])
    if is_extra:
        return None
    is_short = demand.order.rank is not Rank.WHOLE
    if len(holders) < 2 * size + is_short:
        return Assign(demand.document)
    if idle and (is_short or holders[idle[0]].next_step is None):
        return Assign(demand.document, idle[0])
    return None


def _loss(holder: Holder, wanted: set[Hashable]) -> tuple[bool, bool, bool, float]:
    return holder.has_readings, holder.next_step is not None, holder.document in wanted, holder.used_at
