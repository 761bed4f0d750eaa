"""What is said to one worker. Each method is an order for the worker's thread, and may block."""

import os
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

from ...protocol.checks import check_about, require
from ...protocol.codes import QUOTA_CODES
from ...protocol.errors import Error, MemoryLimitError, PasswordRequiredError, TooLargeError
from ...protocol.frames import ProtocolError
from ...protocol.limits import Limits
from ...protocol.messages import Close, Drop, Open
from ...protocol.protections import Protection
from ...protocol.replies import Batch
from ...protocol.results import About
from .. import failures
from ..jobs.job import Task
from ..jobs.open_file import OpenFile
from ..jobs.outcome import Outcome
from .escapes import try_escapes
from .factory import Factory
from .process import Process

# A worker that died before it read a command costs a task nothing, but that must not go on for ever.
_MOST_DEAD_WORKERS = 16


class NeedsAnotherWorker(Exception):
    """The document did not open here, through no fault of its own."""


class Conversation:
    def __init__(self, factory: Factory, limits: Limits, required: frozenset[Protection]) -> None:
        self._factory = factory
        self._limits = limits
        self._required = required
        self.process: Process | None = None
        self.documents_seen = 0
        self.tasks_begun = 0
        self._single_use = False

    @property
    def is_alive(self) -> bool:
        return self.process is not None and self.process.verdict is None

    @property
    def is_ready_for_anything(self) -> bool:
        """A spare that was confined before a format came into use can never load its parsers."""
        return self.is_alive and self._process.parsers >= self._factory.parsers

    def may_take_another_document(self) -> bool:
        limits = self._limits.worker
        if self._single_use or self.documents_seen >= limits.documents_per_worker:
            return False
        # What one document left behind must not be held against the next.
        return self.is_alive and self._process.memory() < limits.memory_bytes // 2

    def start(self) -> None:
        self.process = self._factory.start()
        if self._required and (lacking := self._required - try_escapes(self.process)):
            raise failures.unconfined(lacking)

    def examine(self, protections: Outcome[frozenset[Protection]]) -> None:
        """Start a worker only to see what it is kept from doing."""
        try:
            self.process = self._factory.start()
            protections.resolve(try_escapes(self.process))
            self.process.kill()
        except Error as error:
            protections.reject(error)
            raise

    def open(self, file: OpenFile, for_task: Task) -> None:
        self.documents_seen += 1
        try:
            with self._reading(file):
                about = self._unlock(file)
                check_about(about, self._limits.response)
                require(file.about in (None, about), "another description of the document than before")
        except Error:
            if self._died_before_command(for_task):
                raise NeedsAnotherWorker from None
            raise
        file.about = about

    def work(self, task: Task, first: bool) -> None:
        """Take one step. After a failure the task has either failed, or is left to begin again elsewhere."""
        self._single_use |= (
            task.job.draws
        )  # drawing changes the fonts with which any later document is measured
        try:
            self._step(task, first)
        except Error as error:
            if isinstance(error, MemoryLimitError) and self.tasks_begun > 1 and not task.needs_fresh_worker:
                task.needs_fresh_worker = True  # the memory may be what other tasks have left behind
            elif not self._died_before_command(task):
                task.fail(error.with_traceback(None))

    def drop(self, task: Task) -> None:
        self._process.ask(Drop(task.order.task))

    def close(self) -> None:
        self._process.ask(Close())

    def end(self) -> None:
        if self.process:
            self._factory.dispose(self.process)

    @property
    def _process(self) -> Process:
        assert self.process
        return self.process

    def _unlock(self, file: OpenFile) -> About:
        """A password goes only to a worker that has asked for it, and has seen no other document."""
        if not file.needs_password:
            try:
                return self._ask_to_open(file, None)
            except PasswordRequiredError:
                file.needs_password = True
                if not file.password:
                    raise
        if self.documents_seen > 1:
            raise NeedsAnotherWorker
        self._single_use = True
        return self._ask_to_open(file, file.password)

    def _ask_to_open(self, file: OpenFile, password: str | None) -> About:
        assert file.handle
        secret = None if password is None else password.encode(errors="surrogatepass")
        try:
            descriptor = file.handle.duplicate()
        except OSError as error:
            raise failures.refused(error) from None
        try:
            command = Open(self._process.child.lend(descriptor), secret, file.repair)
            about: About = self._process.ask(command, About, 3 * self._limits.response.title_units + 256)
        finally:
            os.close(descriptor)
        return about

    def _step(self, task: Task, first: bool) -> None:
        file = task.job.file
        assert file.about
        if task.is_abandoned or (command := task.command(file.about, first=first)) is None:
            return
        self.tasks_begun += first
        with self._reading(file):
            reply = self._process.ask(command, task.reply_type, task.longest_reply)
        if isinstance(reply, Batch):
            self._single_use |= any(notice.code in QUOTA_CODES for notice in reply.notices)
        task.job.heed_cancel()
        try:
            task.accept(reply, file.about)
        except ProtocolError as error:
            raise self._process.kill(failures.broke_protocol(error)) from None

    @contextmanager
    def _reading(self, file: OpenFile) -> Iterator[None]:
        """A reply counts only if the file was the same before and after. A change explains even a crash."""
        assert file.handle
        if file.closed:
            raise CancelledError
        file.handle.check_unchanged()
        try:
            yield
        except ProtocolError as error:
            raise self._process.kill(failures.broke_protocol(error)) from None
        except Error as error:
            self._single_use |= isinstance(error, TooLargeError)
            file.handle.check_unchanged()
            raise
        file.handle.check_unchanged()

    def _died_before_command(self, task: Task) -> bool:
        if self.is_alive or self._process.has_read_command:
            return False
        task.dead_workers_met += 1
        return task.dead_workers_met <= _MOST_DEAD_WORKERS
