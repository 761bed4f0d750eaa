"""The tasks that wait for a worker. However many wait, the next is found at once."""

from bisect import bisect_left, insort
from collections.abc import Container, Sequence
from operator import attrgetter

from ..jobs.job import Task
from ..jobs.open_file import OpenFile

_ORDER = attrgetter("order")


class Backlog:
    def __init__(self) -> None:
        self._tasks: set[Task] = set()
        self._queues: dict[OpenFile, list[Task]] = {}
        self._heads: list[Task] = []
        """The first task of each queue, in order."""

    def __bool__(self) -> bool:
        return bool(self._tasks)

    def queue(self, file: OpenFile) -> Sequence[Task]:
        return self._queues.get(file, ())

    def first_file_outside(self, files: Container[OpenFile]) -> OpenFile | None:
        return next((task.job.file for task in self._heads if task.job.file not in files), None)

    def add(self, task: Task) -> None:
        if task in self._tasks:
            return
        self._tasks.add(task)
        queue = self._queues.setdefault(task.job.file, [])
        insort(queue, task, key=_ORDER)
        if queue[0] is task:
            insort(self._heads, task, key=_ORDER)
            if len(queue) > 1:
                _remove(self._heads, queue[1])

    def discard(self, task: Task) -> None:
        if task not in self._tasks:
            return
        self._tasks.remove(task)
        queue = self._queues[task.job.file]
        if _remove(queue, task) == 0:
            _remove(self._heads, task)
            if queue:
                insort(self._heads, queue[0], key=_ORDER)
            else:
                del self._queues[task.job.file]


def _remove(tasks: list[Task], task: Task) -> int:
    place = bisect_left(tasks, task.order, key=_ORDER)
    del tasks[place]
    return place
