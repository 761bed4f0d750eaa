"""One document's stay in one worker."""

from time import monotonic

from ..protocol import messages as m
from ..protocol.codes import QUOTA_CODES
from ..protocol.errors import Error, TooLargeError
from ..protocol.frames import ProtocolError
from ..protocol.limits import Limits
from . import failures
from .checks import check_about, require
from .jobs import Job
from .process import Worker
from .session import Session


class Tenancy:
    def __init__(self, worker: Worker, session: Session, limits: Limits) -> None:
        self.worker = worker
        self.session = session
        self.is_open = False
        self._limits = limits
        self.under_way: dict[Job, m.Command] = {}
        """The readings that the worker has begun, each with its next command."""

    def advance(self, job: Job) -> None:
        """Make one exchange with the worker on the job's behalf."""
        started = monotonic()
        try:
            self._check_unchanged()
            if self.is_open:
                self._step(job)
            else:
                self._open(job)
        except ProtocolError as error:
            self.worker.kill(failures.broke_protocol(error))
            raise failures.broke_protocol(error) from None
        except Error as error:
            self.worker.single_use |= isinstance(error, TooLargeError)
            self._check_unchanged()  # a change explains any failure, even a crash
            raise
        job.worked_seconds += monotonic() - started
        if job.worked_seconds > self._limits.worker.request_seconds and not job.ended_at:
            self.worker.single_use = True
            raise failures.overran(self._limits)

    def drop_abandoned(self) -> None:
        for job in [job for job in self.under_way if job.ended_at]:
            del self.under_way[job]
            self.worker.ask(m.Drop(job.serial), m.Done, job)

    def end(self) -> None:
        if self.is_open:
            self.worker.ask(m.Close(), m.Done)

    def _open(self, job: Job) -> None:
        session, worker = self.session, self.worker
        assert session.handle
        worker.documents.add(session.serial)
        worker.single_use |= session.needs_password
        password = session.password if session.needs_password else None
        with session.handle.borrowed() as descriptor:
            command = m.Open(worker.child.lend(descriptor), password, session.repair)
            about = worker.ask(command, m.Opened, job).about
        self.is_open = True
        self._check_unchanged()
        check_about(about, self._limits.response)
        require(session.about in (None, about), "another description of the document than before")
        session.about = about

    def _step(self, job: Job) -> None:
        assert self.session.about
        command = self.under_way.pop(job, None)
        if command is None:
            job.starts += 1
            if (command := job.begin(self.session.about)) is None:
                return
        reply = self.worker.ask(command, job.expects, job)
        if isinstance(reply, m.Batch):
            self.worker.single_use |= any(notice.code in QUOTA_CODES for notice in reply.notices)
            if not reply.last:
                self.under_way[job] = command  # so that it is dropped if the job fails now
        self._check_unchanged()
        job.poll()
        if not job.ended_at and (following := job.accept(reply)):
            self.under_way[job] = following

    def _check_unchanged(self) -> None:
        assert self.session.handle
        self.session.handle.check_unchanged()
