"""One process as the broker sees it: something to ask, to watch and to kill."""

import itertools
import threading
from contextlib import suppress
from typing import Any

from ...protocol import frames
from ...protocol.errors import Error, WorkerCrashedError
from ...protocol.limits import Limits
from ...protocol.messages import Answer, Command, Question
from ...protocol.parsers import Parser
from ...protocol.protections import Mechanism
from .. import failures
from ..system import Child
from .clock import Clock

# A process may close its channel just before it ends, and killing it then would hide its exit status.
_DYING_SECONDS = 0.5


class Process:
    """One thread at a time asks and stops. The supervisor calls `enforce`, and any thread may `kill`."""

    def __init__(self, child: Child, limits: Limits, clock: Clock) -> None:
        self.child = child
        self.pid = child.pid
        self.parsers: frozenset[Parser] = frozenset()
        self.mechanisms: frozenset[Mechanism] = frozenset()
        self.is_confined = False
        self.verdict: Error | None = None
        """Why it was killed. None while it lives."""
        self.has_read_command = False
        """Without the worker's receipt, the latest command cannot be what it died of."""
        self.is_reaped = False
        self.status: int | None = None
        self.peak_memory = 0
        self._limits = limits
        self._clock = clock
        self._serials = itertools.count()
        self._asked_at: float | None = None
        self._life = threading.RLock()

    def ask(self, command: Command, reply_type: Any = None, longest_reply: int = 0) -> Any:
        """Send a command and wait for its reply. After an error, `verdict` tells whether it was fatal."""
        self.has_read_command = False
        self._asked_at = self._clock.now
        try:
            answer = self._exchange(command, longest_reply)
            reply = None if answer.failure else frames.convert(answer.reply, reply_type)
        except frames.MessageTooLongError:
            raise self.kill(failures.result_too_large(self._limits)) from None
        except frames.ProtocolError as error:
            raise self.kill(failures.broke_protocol(error)) from None
        except (EOFError, OSError):
            raise self._explain_silence() from None
        finally:
            self._asked_at = None
        self._check_memory()
        if answer.failure:
            failure = failures.reported(answer.failure, self._limits)
            is_fatal = failure.code in ("memory_limit", "worker_crashed")
            raise self.kill(failure) if is_fatal else self.verdict or failure
        if self.verdict:
            raise self.verdict
        return reply

    def enforce(self) -> None:
        """Kill the process if its answer is overdue or it has taken too much memory."""
        limits = self._limits.worker
        seconds = limits.operation_seconds if self.is_confined else limits.start_seconds
        if (asked_at := self._asked_at) is not None and self._clock.now > asked_at + seconds:
            self.kill(failures.stalled(self._limits))
        self._check_memory()

    def memory(self) -> int:
        with self._life, suppress(OSError):
            return self.child.memory() if self.is_confined and not self.verdict else 0
        return 0

    def kill(self, verdict: Error | None = None) -> Error:
        """Gives the first cause for which it was killed."""
        with self._life:
            if self.verdict is None:
                self.verdict = verdict or WorkerCrashedError("The worker was stopped.")
                self.child.kill()
            return self.verdict

    def stop(self) -> None:
        self.kill()
        if not self.is_reaped:
            self.status = self.child.reap()
            self.is_reaped = True

    def _exchange(self, command: Command, longest_reply: int) -> Answer:
        limits = self._limits.response
        question = Question(next(self._serials), command)
        if self.verdict:
            raise EOFError
        for frame in frames.encode(question, frames.LONGEST_FRAME):
            self.child.send(frame)
        # A long reply is held twice while it is decoded.
        most = min(longest_reply, limits.result_bytes // 2)
        answer = frames.decode(self._receive, Answer, limits.frame_bytes, most)
        if answer.serial != question.serial:
            raise frames.ProtocolError("a reply out of turn")
        return answer

    def _receive(self) -> bytes:
        data = self.child.receive()
        if self.has_read_command or not data:
            return data
        if not data.startswith(frames.RECEIPT):
            raise frames.ProtocolError("something before it had read the command")
        self.has_read_command = True
        return data[len(frames.RECEIPT) :] or self.child.receive()

    def _explain_silence(self) -> Error:
        if self.verdict is None:
            self.child.wait(_DYING_SECONDS)
            silence = WorkerCrashedError()
            if self.kill(silence) is silence:
                self.stop()
                self.verdict = failures.died(self.status, self._limits)
        return self.kill()

    def _check_memory(self) -> None:
        self.peak_memory = max(self.peak_memory, self.memory())
        if self.peak_memory > self._limits.worker.memory_bytes:
            self.kill(failures.out_of_memory(self._limits))
