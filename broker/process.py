"""One worker process as the broker sees it: something to ask, to watch and to kill."""

import itertools
import subprocess
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from time import monotonic
from typing import NamedTuple, TypeVar

from ..protocol import frames
from ..protocol.errors import Error, WorkerCrashedError
from ..protocol.limits import Limits
from ..protocol.messages import (
    SHORT_TEXT,
    Answer,
    Command,
    Done,
    Draw,
    Failed,
    Preload,
    Question,
    Ready,
    Reply,
    Setup,
)
from ..protocol.results import Format
from . import failures
from .jobs import Job
from .launch import default_command, launch

Expected = TypeVar("Expected", bound=Reply)

# A process may close its channel just before it ends, and killing it then would hide its exit status.
_DYING_SECONDS = 0.5


class Wait(NamedTuple):
    """An answer that is due."""

    since: float
    seconds: float
    job: Job | None


class Worker:
    """One thread asks and stops. The watch thread calls `check`, and any thread may `kill`."""

    def __init__(self, command: Sequence[str] | None, limits: Limits, alert: Callable[[], None]) -> None:
        self._command = command or default_command()
        try:
            self.child = launch(command)
        except OSError as error:
            raise failures.cannot_start(self._command, error.strerror or str(error)) from None
        self._limits = limits
        self._alert = alert
        self._serials = itertools.count()
        self._wait: Wait | None = None
        self._life = threading.RLock()
        self.verdict: Error | None = None
        """Why it was killed. None while it lives."""
        self.left_unread = False
        """It was dead before the last command reached it."""
        self.status: int | None = None
        self.pid = self.child.pid
        self.protections: set[str] = set()
        self.peak_memory = 0
        self.formats: set[Format] = set()
        self.documents: set[int] = set()
        self.single_use = False
        """It ends with its document."""

    def shake_hands(self) -> None:
        limits = self._limits.worker
        try:
            ready = self.ask(Setup(self._limits, self.child.lend_lifeline()), Ready)
        except Error as error:
            overdue = f"it did not answer within {limits.start_seconds:g} seconds (worker.start_seconds)"
            raise self._failed_start(overdue if error.code == "timeout" else self._early_end()) from None
        if ready.pid != self.pid and ready.pid not in _descendants(self.pid):
            raise self._failed_start("the answer came from a process that the command did not start")
        self.pid = ready.pid
        with self._life:
            self.protections = self.child.contain(ready.pid, limits.kernel_memory_bytes) | ready.protections

    def preload(self, format: Format) -> None:
        """This is part of starting: it has that deadline, and no request's cancel cuts it short."""
        self.formats.add(format)
        self.ask(Preload(format), Done)

    def ask(self, command: Command, kind: type[Expected], job: Job | None = None) -> Expected:
        """Send a command and wait for its reply. After an error, `verdict` tells whether the worker lives."""
        limits = self._limits.worker
        seconds = limits.start_seconds if isinstance(command, Setup | Preload) else limits.operation_seconds
        self._wait = Wait(monotonic(), seconds, job)
        self._alert()
        try:
            reply = self._converse(command)
        finally:
            with self._life:
                self._wait = None
        self._check_memory()
        if isinstance(reply, Failed):
            error = failures.reported(reply, self._limits)
            if reply.code in ("memory_limit", "worker_crashed"):
                self.kill(error)
            raise self.verdict or error
        if not isinstance(reply, kind):
            self.kill(failures.broke_protocol(frames.ProtocolError("a reply of the wrong kind")))
        elif self.verdict is None:
            return reply
        assert self.verdict
        raise self.verdict

    def check(self, now: float) -> bool:
        """Kill the worker if it has overstepped. True if it is busy, and so wants checking again."""
        with self._life:  # so that a kill which is meant for one request never lands on the next
            if self._wait:
                self._enforce(self._wait, now)
            return self._wait is not None

    def memory(self) -> int:
        with self._life, suppress(OSError):
            return 0 if self.verdict else self.child.memory()
        return 0

    def kill(self, verdict: Error | None = None) -> None:
        with self._life:
            if self.verdict is None:
                self.verdict = verdict or WorkerCrashedError("The worker was stopped.")
                self.child.kill()

    def stop(self) -> int:
        self.kill()
        if self.status is None:
            self.status = self.child.reap()
        return self.status

    def _converse(self, command: Command) -> Reply:
        question = Question(next(self._serials), command)
        try:
            for frame in frames.encode(question, frames.LONGEST_FRAME):
                self.child.send(frame)
            frame_bytes = self._limits.response.frame_bytes
            answer = frames.decode(self.child.receive, Answer, frame_bytes, self._longest_reply(command))
            if answer.serial != question.serial:
                raise frames.ProtocolError("a reply out of turn")
            return answer.reply
        except frames.MessageTooLongError:
            self.kill(failures.result_too_large(self._limits))
        except frames.ProtocolError as error:
            self.kill(failures.broke_protocol(error))
        except (EOFError, OSError) as error:
            if self.verdict is None:
                self.left_unread = isinstance(error, OSError)
                with suppress(subprocess.TimeoutExpired):
                    self.child.process.wait(_DYING_SECONDS)
                self.verdict = self.verdict or failures.died(self.stop(), self._limits)
        assert self.verdict
        raise self.verdict

    def _longest_reply(self, command: Command) -> int:
        """A picture, or one heading with its labels. It is held twice while it is decoded."""
        limits = self._limits.response
        content = 3 * limits.render_pixels if isinstance(command, Draw) else 3 * limits.title_units
        return min(content + 16 * SHORT_TEXT, limits.result_bytes // 2)

    def _enforce(self, wait: Wait, now: float) -> None:
        abandoned_at = wait.job and wait.job.ended_at
        if abandoned_at and now > max(abandoned_at, wait.since) + self._limits.worker.cancel_grace_seconds:
            self.kill()
        elif now > wait.since + wait.seconds:
            self.kill(failures.stalled(self._limits))
        else:
            self._check_memory()

    def _check_memory(self) -> None:
        self.peak_memory = max(self.peak_memory, self.memory())
        if self.peak_memory > self._limits.worker.memory_bytes:
            self.kill(failures.out_of_memory(self._limits))

    def _early_end(self) -> str:
        if self.status is None:
            return "it did not answer as a worker does"
        return f"it ended with {failures.describe_status(self.status)}"

    def _failed_start(self, cause: str) -> Error:
        self.stop()
        return failures.cannot_start(self._command, cause)


def _descendants(pid: int) -> set[int]:
    """A worker command may be a launcher, whose child does the work."""
    import psutil

    with suppress(psutil.Error):
        return {child.pid for child in psutil.Process(pid).children(recursive=True)}
    return set()
