"""The policy is a pure function, so these need no process."""

import itertools
import random

import pytest

from midashi.broker.jobs.job import Order
from midashi.broker.pool.policy import TURN_SECONDS, Assign, Begin, Demand, Holder, Resume, next_move
from midashi.broker.pool.states import TRANSITIONS, Event, State
from midashi.protocol.requests import Rank

NOW = 100
PAGE, WHOLE = Rank.PAGE, Rank.WHOLE


def page(document, serial=0, priority=0, **more):
    return Demand(document, Order(-priority, PAGE, serial, 0), **more)


def whole(document, serial=0, priority=0, **more):
    return Demand(document, Order(-priority, WHOLE, serial, 0), **more)


def between_steps(document, serial=0, priority=0):
    return Holder(document, has_readings=True, next_step=Order(-priority, WHOLE, serial, 0))


def paused(document):
    return Holder(document, has_readings=True)


def at_work(document, rank=WHOLE):
    return Holder(document, busy_with=rank, has_readings=True)


def opening(document):
    return Holder(document, busy_with=WHOLE, is_opening=True, is_fresh=True)


# Each is the number of workers, the holders, the demands and the move.
CASES = {
    "nothing to do": (2, [Holder("a")], [], None),
    "a higher priority goes before an earlier page": (
        2, [Holder("a"), Holder("b")], [page("a"), page("b", 1, priority=1)], Begin(1),
    ),
    "a higher priority goes before a lower rank": (
        1, [between_steps("a", priority=1)], [page("a", 1)], Resume(0),
    ),
    "a higher priority goes before a worker's turn": (
        1, [Holder("a", opened_at=NOW)], [page("a"), page("b", 1, priority=1)], Assign("b", 0),
    ),
    "a reading of a lower priority waits between its steps": (
        1, [between_steps("a", priority=-1)], [whole("a", 1)], Begin(0),
    ),
    "a document gets a free place": (2, [Holder("a")], [whole("b")], Assign("b")),
    "its own idle worker serves it": (2, [Holder("a")], [whole("a")], Begin(0)),
    "the earlier goes first": (2, [], [whole("a", 2), whole("b", 1)], Assign("b")),
    "a page goes before an earlier whole": (2, [], [whole("a", 1), page("b", 2)], Assign("b")),
    "a page goes between two steps": (1, [between_steps("a")], [page("a", 1)], Begin(0)),
    "a reading goes on before a later one": (1, [between_steps("a")], [whole("b", 1)], Resume(0)),
    "a page waits for its own busy worker": (2, [at_work("a")], [page("a")], None),
    "a page gets a worker in reserve": (1, [at_work("a")], [page("b")], Assign("b")),
    "a page takes no reading's worker": (1, [between_steps("a")], [page("b", 1)], Assign("b")),
    "a whole gets no worker in reserve": (1, [at_work("a")], [whole("b")], None),
    "pages use no more than all workers": (1, [at_work("a", PAGE)], [page("b")], None),
    "the longest idle makes way": (2, [Holder("a", used_at=2), Holder("b")], [whole("c")], Assign("c", 1)),
    "idle makes way before paused": (2, [paused("a"), Holder("b")], [whole("c")], Assign("c", 1)),
    "a paused stream keeps its worker": (1, [paused("a")], [whole("b")], Assign("b")),
    "but not every paused stream": (1, [paused("a"), paused("b")], [whole("c")], Assign("c", 0)),
    "a worker in its turn keeps its document": (
        1, [Holder("a", opened_at=NOW)], [whole("a", 2), whole("b", 1)], Begin(0),
    ),
    "after its turn it makes way": (
        1, [Holder("a", opened_at=NOW - TURN_SECONDS)], [whole("a", 2), whole("b", 1)], Assign("b", 0),
    ),
    "shares get another worker": (2, [at_work("a")], [whole("a", helpers=5)], Assign("a")),
    "but no more than there are shares": (3, [at_work("a"), opening("a")], [whole("a", helpers=1)], None),
    "only after other documents": (2, [at_work("a")], [whole("a", helpers=5), whole("b", 1)], Assign("b")),
    "and never one in reserve": (2, [at_work("a"), paused("b")], [whole("a", helpers=5)], None),
    "a used worker is not fresh": (1, [Holder("a")], [whole("a", needs_fresh=True)], Assign("a", 0)),
    "a fresh one is": (1, [Holder("a", is_fresh=True)], [whole("a", needs_fresh=True)], Begin(0)),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_the_next_move(case):
    size, holders, demands, move = CASES[case]
    found = next_move(size, holders, demands, NOW)
    assert (type(found), found) == (type(move), move)


@pytest.mark.parametrize("size", [1, 2, 4])
def test_in_any_state_the_bounds_hold_and_work_never_stalls(size):
    chance = random.Random(size)
    kinds = [Holder, between_steps, paused, at_work, lambda document: at_work(document, PAGE), opening]
    for _ in range(3000):
        count = chance.randint(0, 2 * size + 1)
        holders = [chance.choice(kinds)(chance.choice("abcdef")) for _ in range(count)]
        demands = [
            chance.choice([page, whole])(
                document, serial, helpers=chance.choice([0, 3]), needs_fresh=chance.random() < 0.1
            )
            for serial, document in enumerate(chance.sample("abcdef", chance.randint(1, 3)), 1)
        ]
        move = next_move(size, holders, demands, NOW)
        busy = [holder for holder in holders if holder.busy_with is not None]
        assert move is not None or busy
        assert move is None or len(busy) <= size
        if isinstance(move, Assign):
            assert len(holders) + (move.replacing is None) <= 2 * size + 1
            assert move.replacing is None or holders[move.replacing].busy_with is None
        elif move is not None:
            assert holders[move.holder].busy_with is None


def test_from_every_state_a_worker_can_end_and_nothing_follows_that():
    def successors(states):
        return {following for state in states for following in TRANSITIONS[state].values()}

    for state in State:
        reach = itertools.accumulate(State, lambda states, _: states | successors(states), initial={state})
        assert State.ENDED in list(reach)[-1]
    assert TRANSITIONS[State.ENDED] == {}
    assert [list(events) for events in TRANSITIONS.values() if Event.DONE in events] == [[Event.DONE]] * 5
