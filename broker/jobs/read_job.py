"""The job that reads a step at a time, in one piece or in shares."""

import threading
from collections.abc import Iterable
from typing import Any, TypeVar, Unpack

from msgspec.structs import replace

from ...protocol.checks import require
from ...protocol.errors import TooLargeError
from ...protocol.frames import ProtocolError
from ...protocol.limits import Limits
from ...protocol.messages import WHOLE, Read, Share, Step
from ...protocol.replies import Batch, Divided, Indivisible, Memo, Progress, progress_of
from ...protocol.requests import ReadHeadings, ReadRequest, Search
from ...protocol.results import About
from .. import failures
from .collect import collector_for
from .job import Job, Options, Task
from .open_file import OpenFile
from .replay import Replay
from .split import News, Split

T = TypeVar("T")

# Long enough to make the round trip negligible, and short enough to stop well within the grace.
_STEP_SECONDS = 0.02
# Only the last batch says that a reading is done.
_NEARLY_DONE = 0.999


class ReadJob(Job[T]):
    def __init__(
        self, file: OpenFile, request: ReadRequest[Any], limits: Limits, **options: Unpack[Options]
    ) -> None:
        super().__init__(file, request.rank, **options)
        self.request = request
        self.limits = limits
        self.page_reached: int | None = None
        self.progress = 0.0
        self.step_seconds = min(_STEP_SECONDS, limits.worker.cancel_grace_seconds / 2)
        self._collector = collector_for(request, limits)
        self._split: Split | None = None
        # Only the threads that talk to workers take this lock, and no signal interrupts those.
        self._joining = threading.Lock()
        _ReadTask(self, Replay(), may_divide=True)

    def divide(self, count: int) -> None:
        self._split = Split(count, self._collector.budget, needs_items=isinstance(self.request, ReadHeadings))
        for index in range(count):
            _ReadTask(self, Replay(), share=Share(index, count))

    def receive(self, task: "_ReadTask", news: News) -> None:
        with self._joining:
            if not task.is_abandoned:
                try:
                    self._take_in(
                        self._split.add(task.share.index, news) if self._split and task.share else [news]
                    )
                except TooLargeError as error:  # the whole is at fault, so this waits for no earlier share
                    self.outcome.reject(error.with_traceback(None))
                except ProtocolError as error:
                    self.outcome.reject(failures.broke_protocol(error))
                    raise

    def note_restart(self) -> None:
        """A task that had given something has lost its worker."""

    def _take_in(self, due: Iterable[News]) -> None:
        for news in due:
            if isinstance(news, Batch):
                self._collect(news)
            elif isinstance(news, Indivisible):
                self._read_in_one_piece()
            else:
                self.outcome.reject(news)
                return

    def _collect(self, batch: Batch[Any]) -> None:
        assert self.file.about
        self._collector.add(batch)
        if batch.items:
            self.page_reached = batch.items[-1].page_index
        self.progress = 1.0 if batch.last else max(self.progress, min(batch.progress, _NEARLY_DONE))
        self._deliver(self.file.about, batch.last)

    def _deliver(self, about: About, last: bool) -> None:
        if last:
            self.outcome.resolve(self._collector.take(about))

    def _read_in_one_piece(self) -> None:
        assert self._split
        for task in self.tasks:
            task.withdrawn = True
        self._split.discard()
        self._split.replay.may_fall_short = True
        _ReadTask(self, self._split.replay)


class _ReadTask(Task):
    job: ReadJob[Any]

    def __init__(
        self, job: ReadJob[Any], replay: Replay, *, share: Share | None = None, may_divide: bool = False
    ) -> None:
        self.reply_type = progress_of(job.request.item)
        self.share = share
        self.spreads = share is not None
        self.longest_reply = job.request.longest_reply(job.limits.response)
        self._replay = replay
        self._may_divide = may_divide
        super().__init__(job)

    def command(self, about: About, *, first: bool) -> Read | Step:
        if not first:
            return Step(self.order.task, self.job.step_seconds)
        request: Any = self.job.request
        request.validate(about)
        if self._replay.has_given:
            self.job.note_restart()
        self._replay.rewind()
        memos = self._memos(request, about) if isinstance(request, Search) else ()
        return Read(self.order.task, self.job.step_seconds, request, self.share, self._may_divide, memos)

    def _memos(self, search: Search, about: About) -> tuple[Memo, ...]:
        return self.job.file.memos.recall(search, self.share or WHOLE, about.page_count or 0)

    def accept(self, reply: Progress, about: About) -> None:
        may_divide, self._may_divide = self._may_divide, False
        if isinstance(reply, Batch):
            self.job.request.check(reply, about, self.job.limits.response)
            self.job.file.memos.keep(reply.memos)
            self.job.receive(self, self._replay.news(replace(reply, memos=())))
        elif isinstance(reply, Divided):
            require(may_divide, "a division that was not asked for")
            self.job.divide(reply.count)
        else:
            require(self.share, "the end of a share that was not asked for")
            self.job.receive(self, reply)
        self.finished = not isinstance(reply, Batch) or reply.last

    def fail(self, error: Exception) -> None:
        self.finished = True
        self.job.receive(self, error)
