"""The broker: where a host hands its files over."""

import os
import weakref
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import Future
from typing import Self

from ..protocol.errors import Error
from ..protocol.limits import Limits
from ..protocol.results import Outline, Sections, Source
from .batch import F, FileBatch, Passwords, Progress
from .cancel import Cancel
from .document import Document
from .halves import reading
from .handle import File
from .jobs import Opening
from .pool import Pool
from .promise import wait_for
from .readings import Reading, Selection, check_source
from .session import Session

# Each may take `memory_bytes`, so a machine with many cores is not filled unless the host asks for it.
_MOST_DEFAULT_WORKERS = 4


class Broker:
    """Reads files in confined worker processes, at most `workers` at a time. It is thread-safe.

    `worker_command` starts a program that calls `midashi.worker.main.main()`. It is needed only where
    `sys.executable` is neither Python nor a PyInstaller application.
    """

    def __init__(
        self,
        workers: int | None = None,
        limits: Limits | None = None,
        *,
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
        self._pool = Pool(workers, limits or Limits.load(), command)
        weakref.finalize(self, self._pool.close_soon).atexit = False

    @property
    def limits(self) -> Limits:
        return self._pool.limits

    def open(
        self,
        file: File,
        password: str | None = None,
        repair: bool = False,
        *,
        timeout: float | None = None,
        cancel: Cancel | None = None,
    ) -> Document:
        """Open a path, bytes or a binary file. A file stays the caller's to close."""
        return wait_for(self.submit_open(file, password, repair, timeout=timeout, cancel=cancel))

    def submit_open(
        self,
        file: File,
        password: str | None = None,
        repair: bool = False,
        *,
        timeout: float | None = None,
        cancel: Cancel | None = None,
    ) -> Future[Document]:
        """`open` without waiting. Leave a binary file alone until the future is done."""
        session = Session(password, repair)
        job = Opening(lambda about: Document(self, self._pool, session, about), timeout, cancel)
        self._pool.open(file, session, job)
        return job.future

    def map(
        self,
        files: Iterable[F],
        *,
        sections: bool = False,
        source: Source = "auto",
        pages: Sequence[range] | None = None,
        password: str | None = None,
        passwords: Passwords[F] | None = None,
        repair: bool = False,
        progress: Progress[F] | None = None,
        timeout: float | None = None,
        cancel: Cancel | None = None,
    ) -> Generator[tuple[F, Outline | Sections | Error], None, None]:
        """Each file with its result or its error, in order. Closing the iterator cancels the rest.

        `password` is tried on every file that needs one. `passwords` is a mapping by file, or a function
        that is asked when a file stays locked. `timeout` is per file.
        """
        check_source(source)
        if isinstance(files, str | bytes | os.PathLike):
            raise TypeError("map takes several files. Put this one in a list.")
        if pages is not None and not all(isinstance(run, range) for run in pages):
            raise TypeError("pages must be a list of ranges of page indexes, such as [range(0, 3)]")
        if self._pool.closed:
            raise ValueError("The broker is closed.")
        selection = Selection(source, sections, pages=pages)

        def start(file: F, password: str | None) -> Reading:
            return self._read_once(file, Session(password, repair), selection, timeout, cancel, patient=True)

        return FileBatch(start, password, passwords, progress).run(files, self._pool.size)

    def close(self) -> None:
        """Cancel every request, close every document and end the workers."""
        self._pool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _read_once(
        self,
        file: File,
        session: Session,
        selection: Selection,
        timeout: float | None,
        cancel: Cancel | None,
        patient: bool = False,
    ) -> Reading:
        job = reading(self._pool, session, selection, timeout, cancel)
        job.patient = patient
        self._pool.open_once(file, session, job)
        return job
