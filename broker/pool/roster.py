"""The workers of one broker: getting one for a document, keeping spares, and ending those that are done."""

from collections.abc import Callable
from contextlib import suppress

from ...protocol.errors import Error
from ..jobs.job import Task
from .states import State
from .worker import Worker

_UNOCCUPIED = (State.SPARE, State.CLOSING, State.STARTING)


class Roster:
    def __init__(self, most_spares: int, hire: Callable[[], Worker]) -> None:
        self.workers: list[Worker] = []
        self._most_spares = most_spares
        self._hire = hire
        self.is_hiring = True

    def assigned(self, draws: bool) -> list[Worker]:
        return [worker for worker in self.workers if worker.file and worker.draws == draws]

    def assign(self, task: Task) -> Worker:
        """Give the task's document a worker: one that may be used again, else the readiest spare."""
        spares = [worker for worker in self._spares() if suits(worker, task)]
        worker = min(spares, key=_unreadiness) if spares else self._add()
        worker.file, worker.draws, worker.rank = task.job.file, task.job.draws, task.job.rank
        return worker

    def add_spare(self) -> None:
        """This follows only a start that has worked, so a command that fails is never tried in a loop."""
        if self.is_hiring and len(self._spares()) < self._most_spares:
            with suppress(Error):
                self._add()

    def _spares(self) -> list[Worker]:
        return [worker for worker in self.workers if worker.file is None and worker.state in _UNOCCUPIED]

    def _add(self) -> Worker:
        self.workers.append(self._hire())
        return self.workers[-1]


def suits(worker: Worker, task: Task) -> bool:
    """Whether a spare can be given this task's document. One that is starting is asked again later."""
    file, conversation = task.job.file, worker.conversation
    if worker.state is State.STARTING:
        return True
    must_be_new = file.needs_password or task.needs_fresh_worker
    return conversation.is_ready_for_anything and not (must_be_new and conversation.documents_seen)


def _unreadiness(worker: Worker) -> tuple[bool, int]:
    return not worker.conversation.documents_seen, _UNOCCUPIED.index(worker.state)
