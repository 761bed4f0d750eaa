"""Where confined processes come from: a fork of the template where that is safe, else a new interpreter.

The template has the parsers loaded, runs one thread, and never sees a document or a password.
"""

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial

from ...protocol.errors import Error
from ...protocol.limits import Limits
from ...protocol.messages import Confine, Fork, Hello, Load, Reap
from ...protocol.parsers import Parser
from ...protocol.protections import Mechanism
from ...protocol.replies import Greeting
from .. import failures, system
from .clock import Clock
from .launch import default_command, launch
from .process import Process

_USUAL_PARSERS: frozenset[Parser] = frozenset({"pdf", "docx"})
# A host that has just made its broker is likely to name a file this soon, which may need only one of them.
_FIRST_DOCUMENT_SECONDS = 0.02


class Factory:
    """The workers' threads call `start` and `dispose`. The rest is for the supervisor, and never blocks."""

    def __init__(self, command: Sequence[str] | None, limits: Limits, clock: Clock) -> None:
        self.parsers: frozenset[Parser] = frozenset()
        """What the documents so far have needed, and so what every new worker loads."""
        self.processes: set[Process] = set()
        self.template: Process | None = None
        self.has_free_core = True
        self._command = command
        self._limits = limits
        self._clock = clock
        self._may_fork = sys.platform == "linux"
        self._closed = False
        self._template_lock = threading.RLock()
        self._may_load = threading.Event()

    def expect(self, parsers: frozenset[Parser]) -> None:
        """A document that needs these has arrived."""
        if not parsers <= self.parsers:
            self.parsers |= parsers
            self._may_load.set()

    def start(self) -> Process:
        try:
            process = self._fork() if self._may_fork else self._spawn()
            with self._starting(process):
                self._load(process)
                self._confine(process)
        except OSError as error:
            if failures.is_shortage(error):
                raise failures.refused(error) from None
            raise self._cannot_start(error.strerror or str(error)) from None
        return process

    def dispose(self, process: Process) -> None:
        process.stop()
        self.processes.discard(process)

    def end_template(self) -> None:
        """The supervisor may call this only when no worker is left, so that no thread uses the template."""
        if self.template:
            self.dispose(self.template)
        self.template = None

    def kill_all(self) -> None:
        """The template is left to reap its forks, unless it has none."""
        self._closed = True
        processes = self.processes.copy()
        for process in processes - {self.template} or processes:
            process.kill()

    def _fork(self) -> Process:
        with self._template_lock:
            if self.template:
                try:
                    return self._fork_from(self.template)
                except Error:
                    if self._closed or not self.template.verdict:
                        raise
                self.end_template()  # it has died since its last fork, and a new one takes its place
            process = self._spawn()
            if not self._may_fork:
                return process
            self.template = process
            return self._fork_from(process)

    def _fork_from(self, template: Process) -> Process:
        if sys.platform != "linux":
            raise NotImplementedError
        child = system.ForkedChild(partial(self._ask_for_fork, template), partial(self._reap, template))
        return self._greet(child)

    def _ask_for_fork(self, template: Process, channel: int) -> int:
        with self._starting(template):
            self._load(template)
            pid: int = template.ask(Fork(template.child.lend(channel)), int)
        if pid < 0:
            raise OSError(-pid, os.strerror(-pid))
        return pid

    def _reap(self, template: Process, pid: int) -> int | None:
        with self._template_lock, suppress(Error):
            status: int | None = template.ask(Reap(pid), int | None)
            return status
        return None

    def _spawn(self) -> Process:
        return self._greet(launch(self._command))

    def _greet(self, child: system.Child) -> Process:
        process = Process(child, self._limits, self._clock)
        self.processes.add(process)
        with self._starting(process), child.lifeline() as lifeline:
            if self._closed:
                raise CancelledError
            greeting: Greeting = process.ask(Hello(lifeline), Greeting)
        if not child.includes(greeting.pid):
            self.dispose(process)
            raise self._cannot_start("the answer came from a process that the command did not start")
        process.pid = greeting.pid
        process.parsers = greeting.parsers
        self._may_fork &= greeting.can_fork
        return process

    def _load(self, process: Process) -> None:
        if not self._may_load.wait(_FIRST_DOCUMENT_SECONDS):
            self._may_load.set()
        # The first document may arrive while the usual parsers load, and should not wait for the other one.
        while missing := (self.parsers or _USUAL_PARSERS) - process.parsers:
            process.ask(Load(parser := max(missing)))
            process.parsers |= {parser}

    def _confine(self, process: Process) -> None:
        own = process.ask(Confine(self._limits, self.has_free_core), frozenset[Mechanism])
        process.mechanisms = own | process.child.contain(process.pid, self._limits.worker.kernel_memory_bytes)
        process.is_confined = True

    @contextmanager
    def _starting(self, process: Process) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            cause = self._why_not_started(process, error) if isinstance(error, Error) else None
            self.dispose(process)
            raise (self._cannot_start(cause) if cause else error) from None

    def _why_not_started(self, process: Process, error: Error) -> str:
        if error.code == "timeout":
            seconds = self._limits.worker.start_seconds
            return f"it did not answer within {seconds:g} seconds (worker.start_seconds)"
        if process.is_reaped:
            return f"it ended with {failures.describe_status(process.status)}"
        return error.message.rstrip(".") if process.has_read_command else "it did not answer as a worker does"

    def _cannot_start(self, cause: str) -> Error:
        return failures.cannot_start(self._command or default_command(), cause)
