"""Which document gets which worker.

Only the broker's own threads take the lock. A caller just leaves word through `notify`, so neither Ctrl-C
nor a finalizer can interrupt a decision half way.
"""

import threading
from collections import deque
from time import monotonic

from .jobs import Job, Rank
from .session import Session
from .slot import Slot
from .supply import Supply

# A document with more to do keeps its worker this long against equals, since opening it again has a cost.
_TURN_SECONDS = 0.25
# A reading that gives way to another document's page has to start again. So it first lets a moment pass,
# in which another worker may come free, and it does not give way for ever.
_PAGE_PATIENCE_SECONDS = 0.02
_MOST_STARTS = 3


class Scheduler:
    def __init__(self, size: int, supply: Supply) -> None:
        self.supply = supply
        self.slots: list[Slot] = []
        self._size = size
        self._lock = threading.Lock()
        self._arrivals: deque[Session] = deque()
        self._waiting: set[Session] = set()

    def notify(self, session: Session) -> bool:
        """Say that a document's jobs have changed. If this gives False, have some thread call `plan`."""
        if slot := session.slot:
            slot.wake()
            return True
        self._arrivals.append(session)
        return False

    def plan(self) -> None:
        if self._arrivals:
            with self._lock:
                self._place_waiting(None)

    def next_for(self, slot: Slot) -> tuple[Session | None, Job | None]:
        with self._lock:
            self._place_waiting(slot)
            return slot.session, slot.session.next_job() if slot.session else None

    def retire(self, slot: Slot) -> bool:
        """Take an idle slot out of the pool, unless work has come for it."""
        with self._lock:
            if slot.session and slot.session.next_job():
                return False
            self._vacate(slot)
            self.slots.remove(slot)
            self._place_waiting(None)
            return True

    def has_room(self) -> bool:
        """Whether one more document would get a worker at no other's cost, as things stand."""
        return not self._waiting and sum(slot.session is not None for slot in self.slots) < self._size

    def count_busy(self) -> int:
        return sum(not slot.resting for slot in self.slots)

    def close(self) -> None:
        """The supply is closed already, so no slot is added after this."""
        with self._lock:
            slots = self.slots.copy()
        for slot in slots:
            slot.wake()
        for slot in slots:
            slot.thread.join()

    def _place_waiting(self, between_steps: Slot | None) -> None:
        for slot in self.slots:
            if slot.session and slot.session.closed:
                self._vacate(slot)
        while (first := self._first_waiting()) and not self.supply.closed:
            session, job = first
            if (chosen := self._free_slot() or self._yielding(between_steps, job)) is None:
                return
            self._vacate(chosen)
            self._waiting.remove(session)
            chosen.session, session.slot, chosen.assigned_at = session, chosen, monotonic()
            chosen.wake()

    def _first_waiting(self) -> tuple[Session, Job] | None:
        while self._arrivals:
            self._waiting.add(self._arrivals.popleft())
        if not self._waiting:
            return None
        jobs = {each: job for each in self._waiting if each.slot is None and (job := each.next_job())}
        self._waiting = set(jobs)
        return min(jobs.items(), key=lambda entry: entry[1].order, default=None)

    def _free_slot(self) -> Slot | None:
        """An empty slot, else a new one, else the one whose document has been idle for longest."""
        empty = max((slot for slot in self.slots if slot.session is None), key=_readiness, default=None)
        # Closing a large document takes a while, which a warm spare saves the next one.
        is_better_than_spare = empty and (empty.is_clear() or not self.supply.has_warm_spare())
        if len(self.slots) < self._size and not is_better_than_spare:
            slot = Slot(self)
            slot.thread.start()
            self.slots.append(slot)
            return slot
        if empty:
            return empty
        idle = [slot for slot in self.slots if slot.session and not slot.session.next_job()]
        return min(idle, key=lambda slot: (not slot.has_reusable_worker(), slot.used_at), default=None)

    def _yielding(self, slot: Slot | None, rival: Job) -> Slot | None:
        """The slot, if its document should make way for the rival's."""
        if not (slot and slot.session and (own := slot.session.next_job())) or own.order < rival.order:
            return None
        if (rival.rank, own.rank) == (Rank.PAGE, Rank.WHOLE):
            is_due = monotonic() > rival.created_at + _PAGE_PATIENCE_SECONDS
            return slot if is_due and own.starts < _MOST_STARTS else None
        tenancy = slot.tenancy
        if not (tenancy and tenancy.session is slot.session):
            return None
        loses_nothing = all(job.paused for job in tenancy.under_way)
        return slot if loses_nothing and monotonic() > slot.assigned_at + _TURN_SECONDS else None

    def _vacate(self, slot: Slot) -> None:
        if session := slot.session:
            slot.session = session.slot = None
            self._arrivals.append(session)  # a job may have come just now
            slot.wake()


def _readiness(slot: Slot) -> tuple[bool, bool, float]:
    return slot.has_reusable_worker(), slot.is_clear(), slot.used_at
