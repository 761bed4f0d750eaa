"""A worker as the supervisor sees it, and the thread that does all the waiting for it."""

from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from time import monotonic

from ...protocol.requests import Rank
from ..jobs.job import Phase, Task
from ..jobs.open_file import OpenFile
from ..threads import BrokerThread
from .clock import Clock
from .conversation import Conversation
from .policy import Holder
from .states import TRANSITIONS, Event, State

Report = Callable[["Worker", Exception | None], object]


class Worker:
    """Only the supervisor reads or writes these fields. The thread takes orders, and reports each as done."""

    def __init__(
        self, conversation: Conversation, clock: Clock, report: Report, start: Callable[[], None]
    ) -> None:
        """Raises `RuntimeError` if the system refuses a thread."""
        self.conversation = conversation
        self.state = State.STARTING
        self.file: OpenFile | None = None
        """The document that it is assigned to."""
        self.held: OpenFile | None = None
        """The document that its process has, or may still have."""
        self.draws = False
        self.rank = Rank.WHOLE
        self.task: Task | None = None
        self.readings: list[Task] = []
        """The tasks that it has begun and not finished."""
        self.ordered_at = clock.now
        self.unwanted_since: float | None = None
        self.opened_at = self.used_at = monotonic()
        self._clock = clock
        self._orders: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._orders.put(start)
        BrokerThread(partial(self._obey, report), "worker").start()

    @property
    def is_at_work(self) -> bool:
        return Event.DONE in TRANSITIONS[self.state]

    def open(self, for_task: Task) -> None:
        self.held = for_task.job.file
        self._order(Event.OPEN, partial(self.conversation.open, self.held, for_task))

    def work(self, task: Task) -> None:
        first = task not in self.readings
        if first:
            self.readings.append(task)
        self.task, self.rank = task, task.job.rank
        self._order(Event.WORK, partial(self.conversation.work, task, first))

    def drop(self, task: Task) -> None:
        self.readings.remove(task)
        self.task = task
        self._order(Event.WORK, partial(self.conversation.drop, task))

    def close(self) -> None:
        self._order(Event.CLOSE, self.conversation.close)

    def end(self) -> None:
        self.kill()
        self._order(Event.END, self.conversation.end)

    def kill(self) -> None:
        if self.conversation.process:
            self.conversation.process.kill()

    def note_done(self) -> None:
        self.used_at = monotonic()
        if self.state is State.OPENING:
            self.opened_at = self.used_at
        self.task = None
        self.state = TRANSITIONS[self.state][Event.DONE]

    def next_reading(self) -> Task | None:
        ready = (task for task in self.readings if task.job.phase is not Phase.PAUSED)
        return min(ready, key=lambda task: task.order, default=None)

    def as_holder(self) -> Holder:
        following = self.next_reading()
        return Holder(
            document=self.file,
            busy_with=None if self.state is State.IDLE else self.rank,
            is_opening=self.state not in (State.IDLE, State.WORKING),
            is_fresh=not (self.readings or self.conversation.tasks_begun),
            has_readings=bool(self.readings),
            next_step=following.order if following else None,
            opened_at=self.opened_at,
            used_at=self.used_at,
        )

    def _order(self, event: Event, order: Callable[[], None]) -> None:
        self.state = TRANSITIONS[self.state][event]
        self.ordered_at, self.unwanted_since = self._clock.now, None
        self._orders.put(order)

    def _obey(self, report: Report) -> None:
        order = None
        while order != self.conversation.end:
            order = None  # the last order must not keep its job's result alive while the thread waits
            order = self._orders.get()
            try:
                order()
            except Exception as error:
                report(self, error.with_traceback(None))
            else:
                report(self, None)
