"""Many files in order, with every worker kept busy."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

from ...protocol.errors import Error, PasswordRequiredError, WrongPasswordError
from ...protocol.requests import ReadRequest
from ...protocol.results import Outline, Sections
from ..handle import File
from ..jobs.job import Options
from ..jobs.open_file import OpenFile
from ..jobs.outcome import INTERRUPT_SECONDS, Outcome
from ..jobs.read_job import ReadJob
from ..pool.pool import Pool

F = TypeVar("F", bound=File)
Passwords = Mapping[Any, str | None] | Callable[[F], str | None]
Progress = Callable[[F, int | None, int | None], object]

# Enough results may wait that one long file does not leave the other workers idle.
_FILES_AHEAD_PER_WORKER = 16
# Only a file that is still to be read holds a descriptor.
_UNREAD_FILES_PER_WORKER = 3


class FileBatch(Generic[F]):
    """The caller's iterator and callbacks are all run in the caller's own thread."""

    def __init__(
        self,
        broker: object,
        pool: Pool,
        request: ReadRequest[Any],
        options: Options,
        repair: bool,
        password: str | None,
        passwords: Passwords[F] | None,
        progress: Progress[F] | None,
    ) -> None:
        self._broker = broker  # which would close if it were collected
        self._pool = pool
        self._request = request
        self._options = options
        self._repair = repair
        self._password = password
        self._passwords = passwords
        self._ask_password = passwords if callable(passwords) else None
        self._progress = progress
        self._pending: deque[tuple[F, ReadJob[Any]]] = deque()
        self._bell: SimpleQueue[None] = SimpleQueue()

    def run(self, files: Iterable[F]) -> Generator[tuple[F, Any], None, None]:
        try:
            for file in files:
                self._open(file)
                while self._pending and not self._wants_another():
                    if self._pending[0][1].outcome.done:
                        yield self._finish_first()
                    else:
                        self._wait_for_news()
            while self._pending:
                yield self._finish_first()
        finally:
            for _, job in self._pending:
                self._pool.release(job.file)

    def _wants_another(self) -> bool:
        """The iterator may close, refill or delete its latest file, so that must have been loaded."""
        size, jobs = self._pool.settings.size, [job for _, job in self._pending]
        unread = sum(not job.outcome.done for job in jobs)
        has_room = len(jobs) < _FILES_AHEAD_PER_WORKER * size and unread < _UNREAD_FILES_PER_WORKER * size
        return has_room and jobs[-1].file.loaded.done and not jobs[0].outcome.done

    def _open(self, file: F) -> None:
        job = self._new_job(OpenFile(self._listed_password(file) or self._password, self._repair))
        self._pending.append((file, job))
        job.file.loaded.on_done(partial(self._bell.put, None))
        self._pool.open(file, job)
        job.outcome.on_done(partial(self._release_unless_locked, job))

    def _release_unless_locked(self, job: ReadJob[Any]) -> None:
        if not (self._ask_password and _is_locked(job.outcome)):
            self._pool.release(job.file)

    def _new_job(self, file: OpenFile) -> ReadJob[Any]:
        job: ReadJob[Any] = ReadJob(file, self._request, self._pool.settings.limits, **self._options)
        job.in_batch = True
        job.outcome.on_done(partial(self._bell.put, None))
        return job

    def _finish_first(self) -> tuple[F, Outline | Sections | Error]:
        file, job = self._pending[0]
        self._wait_for_first()
        if self._ask_password and _is_locked(job.outcome) and (password := self._ask_password(file)):
            job.file.password = password
            self._pending[0] = file, (job := self._new_job(job.file))
            self._pool.submit(job)
            self._wait_for_first()
        self._pool.release(job.file)
        self._pool.once_free(job.file).wait()
        if job.cancel is not None and job.cancel.is_set():
            raise CancelledError
        if isinstance(error := job.outcome.error, Error):
            result: Outline | Sections | Error = error
        else:
            result = job.outcome.result()
            self._report_progress()
        self._pending.popleft()
        return file, result

    def _wait_for_first(self) -> None:
        while not self._pending[0][1].outcome.done:
            self._wait_for_news()

    def _wait_for_news(self) -> None:
        try:
            self._bell.get(timeout=INTERRUPT_SECONDS)
        except Empty:
            self._report_progress()

    def _report_progress(self) -> None:
        file, job = self._pending[0]
        if self._progress and job.file.about:
            self._progress(file, job.page_reached, job.file.about.page_count)

    def _listed_password(self, file: File) -> str | None:
        """A path is found whether the mapping's keys are strings or `Path`s."""
        if not isinstance(self._passwords, Mapping):
            return None
        keys: list[object] = [file]
        if isinstance(file, str | os.PathLike):
            keys += [os.fspath(file), Path(file)]
        with suppress(TypeError):  # a bytearray cannot be a key
            return next(filter(None, map(self._passwords.get, keys)), None)
        return None


def _is_locked(outcome: Outcome[Any]) -> bool:
    return isinstance(outcome.error, PasswordRequiredError | WrongPasswordError)
