"""Many files in order, with every worker kept busy."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any, Generic, TypeVar

from ..protocol.errors import Error
from ..protocol.results import Outline, Sections
from .handle import File
from .promise import wait_for
from .readings import Reading

F = TypeVar("F", bound=File)
Passwords = Mapping[Any, str | None] | Callable[[F], str | None]
Progress = Callable[[F, int | None, int | None], object]

# Enough that one long file does not leave the other workers idle.
_FILES_AHEAD_PER_WORKER = 16


class FileBatch(Generic[F]):
    """The caller's iterator and callbacks are all run in the caller's own thread."""

    def __init__(
        self,
        start: Callable[[F, str | None], Reading],
        password: str | None,
        passwords: Passwords[F] | None,
        progress: Progress[F] | None,
    ) -> None:
        self._start = start
        self._password = password
        self._passwords = passwords
        self._progress = progress
        self._pending: deque[tuple[F, Reading]] = deque()

    def run(self, files: Iterable[F], workers: int) -> Generator[tuple[F, Any], None, None]:
        try:
            for file in files:
                self._pending.append((file, self._start(file, self._listed_password(file) or self._password)))
                while len(self._pending) >= _FILES_AHEAD_PER_WORKER * workers or self._first_is_done():
                    yield self._finish_first()
            while self._pending:
                yield self._finish_first()
        finally:
            for _, job in self._pending:
                job.future.cancel()

    def _first_is_done(self) -> bool:
        return bool(self._pending) and self._pending[0][1].future.done()

    def _finish_first(self) -> tuple[F, Outline | Sections | Error]:
        file, job = self._pending.popleft()
        result = self._outcome(file, job)
        is_locked = isinstance(result, Error) and result.code in ("password_required", "wrong_password")
        if is_locked and callable(self._passwords) and (password := self._passwords(file)):
            result = self._outcome(file, self._start(file, password))
        return file, result

    def _outcome(self, file: F, job: Reading) -> Outline | Sections | Error:
        def report() -> None:
            if self._progress and job.about:
                self._progress(file, job.page_reached, job.about.page_count)

        try:
            result: Outline | Sections = wait_for(job.future, report)
        except Error as error:
            return error.with_traceback(None)
        if job.is_cancel_requested():
            raise CancelledError
        report()
        return result

    def _listed_password(self, file: File) -> str | None:
        """A path is found whether the mapping's keys are strings or `Path`s."""
        if not isinstance(self._passwords, Mapping):
            return None
        keys: list[object] = [file]
        if isinstance(file, str | os.PathLike):
            from pathlib import Path

            keys += [os.fspath(file), Path(file)]
        with suppress(TypeError):  # a bytearray cannot be a key
            return next(filter(None, map(self._passwords.get, keys)), None)
        return None
