"""The broker: where a host hands its files over."""

import os
import weakref
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Self, Unpack

from ...protocol.errors import Error
from ...protocol.limits import Limits
from ...protocol.pages import to_pages
from ...protocol.protections import PROTECTIONS, Protection
from ...protocol.requests import ReadHeadings, ReadSections
from ...protocol.results import Outline, Sections, Source
from ..handle import File
from ..jobs.cancel import Cancel
from ..jobs.future import JobFuture
from ..jobs.job import Options
from ..jobs.open_file import OpenFile
from ..jobs.outcome import Outcome
from ..jobs.query import opening
from ..pool.pool import Pool
from ..pool.supervisor import Settings
from .batch import F, FileBatch, Passwords, Progress
from .document import Document

# Each may take `memory_bytes`, so a machine with many cores is not filled unless the host asks for it.
_MOST_DEFAULT_WORKERS = 4


class Broker:
    """Reads files in confined worker processes, at most `workers` at a time. It is thread-safe.

    `require` names the `protections` without which no file is read.

    `worker_command` starts a program that calls `midashi.worker.main.main()`. It is needed only where
    `sys.executable` is neither Python nor a PyInstaller application.
    """

    def __init__(
        self,
        workers: int | None = None,
        limits: Limits | None = None,
        *,
        require: Iterable[Protection] = (),
        worker_command: Sequence[str | os.PathLike[str]] | None = None,
    ) -> None:
        if workers is None:
            workers = min(os.cpu_count() or 1, _MOST_DEFAULT_WORKERS)
        if not isinstance(workers, int) or workers < 1:
            raise ValueError(f"workers must be a whole number from 1 up, not {workers!r}")
        if not isinstance(limits, Limits | None):
            raise TypeError("limits must come from Limits.load()")
        if isinstance(worker_command, str):
            raise TypeError("worker_command must be a list: the program, then its arguments")
        command = [os.fspath(part) for part in worker_command] if worker_command else None
        self._pool = Pool(Settings(workers, limits or Limits.load(), command, _check_required(require)))
        weakref.finalize(self, self._pool.close_soon).atexit = False

    @property
    def limits(self) -> Limits:
        return self._pool.settings.limits

    def protections(self, **options: Unpack[Options]) -> frozenset[Protection]:
        """What this machine's workers are kept from doing. A worker tries each thing, and must be refused."""
        return self._protections(options).wait()

    def open(
        self, file: File, password: str | None = None, repair: bool = True, **options: Unpack[Options]
    ) -> Document:
        """Open a path, bytes or a binary file. A file stays the caller's to close."""
        return self._open(file, password, repair, options).wait()

    def submit_open(
        self, file: File, password: str | None = None, repair: bool = True, **options: Unpack[Options]
    ) -> Future[Document]:
        """`open` without waiting. Leave a binary file alone until the future is done."""
        return JobFuture(self._open(file, password, repair, options))

    def map(
        self,
        files: Iterable[F],
        *,
        sections: bool = False,
        source: Source = "auto",
        pages: Sequence[range] | None = None,
        password: str | None = None,
        passwords: Passwords[F] | None = None,
        repair: bool = True,
        progress: Progress[F] | None = None,
        timeout: float | None = None,
        cancel: Cancel | None = None,
        priority: int = 0,
    ) -> Generator[tuple[F, Outline | Sections | Error], None, None]:
        """Each file with its result or its error, in order. Closing the iterator cancels the rest.

        `password` is tried on every file that needs one. `passwords` is a mapping by file, or a function
        that is asked when a file stays locked. `timeout` is per file.
        """
        if isinstance(files, str | bytes | os.PathLike):
            raise TypeError("map takes several files. Put this one in a list.")
        if pages is not None and not all(isinstance(run, range) for run in pages):
            raise TypeError("pages must be a list of ranges of page indexes, such as [range(0, 3)]")
        kind = ReadSections if sections else ReadHeadings
        request = kind(source=source, pages=None if pages is None else to_pages(pages))
        self._pool.check_open()
        options: Options = {"timeout": timeout, "cancel": cancel, "priority": priority}
        return FileBatch(self, self._pool, request, options, repair, password, passwords, progress).run(files)

    def close(self) -> None:
        """Cancel every request, close every document and end the workers."""
        self._pool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _open(self, file: File, password: str | None, repair: bool, options: Options) -> Outcome[Document]:
        pool, opened = self._pool, OpenFile(password, repair)
        job = opening(opened, partial(Document, self, pool, opened), **options)
        pool.open(file, job)
        job.outcome.on_done(lambda: pool.release(opened) if job.outcome.error else None)
        return job.outcome

    def _protections(self, options: Options) -> Outcome[frozenset[Protection]]:
        return self._pool.examine(options)


def _check_required(names: Iterable[Protection]) -> frozenset[Protection]:
    if isinstance(names, str):
        raise TypeError(f"require must be a set of names, such as {{{names!r}}}")
    required = frozenset(names)
    for name in required.difference(PROTECTIONS):
        raise ValueError(f"There is no protection named {name!r}. Choose from {', '.join(PROTECTIONS)}.")
    return required
