"""Before it is confined, a process has seen no document. It loads code and, if it is the template, forks."""

import gc
import os
import sys
from collections import Counter
from contextlib import suppress

from ..protocol import messages as m
from ..protocol import patterns
from ..protocol.parsers import Parser
from ..protocol.replies import Greeting
from . import libraries, system
from .rehearsal import rehearse

if sys.platform == "linux":
    from .system.prefault import heaps, prefault

# The first two forks are a worker and its spare. From the third on, rehearsals will pay.
_FORKS_BEFORE_REHEARSING = 2
# The interpreter specialises a function after some eight calls. One rehearsal before a fork delays it little.
_REHEARSALS = 10
# The patterns that few documents need take as long to compile as two forks take to run.
_REHEARSALS_BEFORE_COMPILING = 2
# A spare that is used or ended sooner than this gains nothing by preparing.
_IDLE_SECONDS = 0.02


class Forked(Exception):
    """This process is the new fork. The question was the template's, and is the template's to answer."""


class Startup:
    def __init__(self, channel: system.Channel) -> None:
        self._channel = channel
        self._lifeline: int | None = None
        self._parsers: frozenset[Parser] = frozenset()
        self._rehearsals: Counter[Parser] = Counter()
        self._forks = 0
        self._heaps: list[range] = []
        """Empty when they may have grown."""

    def perform(self, command: m.Command) -> object:
        match command:
            case m.Hello():
                self._lifeline = None if command.lifeline is None else self._channel.claim(command.lifeline)
                system.tie_to_broker(self._lifeline)
                return Greeting(os.getpid(), self._forks > 0 or system.can_fork(), self._parsers)
            case m.Load():
                gc.disable()
                libraries.load(command.parser)
                self._parsers |= {command.parser}
                gc.freeze()  # or a collection in a fork would write to, and so copy, every page
                gc.enable()
                self._heaps = []
            case m.Fork():
                return self._fork(self._channel.claim(command.channel))
            case m.Reap():
                return _reap(command.pid)
            case m.Confine():
                libraries.forbid_more()
                return frozenset(system.confine(command.limits.worker.kernel_memory_bytes, self._lifeline))
        return None

    def prepare_while_idle(self) -> None:
        if sys.platform == "linux" and not self._channel.has_data(_IDLE_SECONDS):
            prefault(self._heaps, self._channel.has_data)

    def _fork(self, channel: int) -> int:
        """Gives the new process's ID, or the negative number of the error."""
        if sys.platform != "linux":
            raise NotImplementedError
        assert self._lifeline is not None
        if self._forks >= _FORKS_BEFORE_REHEARSING:
            self._rehearse()
        self._find_heaps()
        self._forks += 1
        try:
            pid = os.fork()
        except OSError as error:
            pid = -(error.errno or 1)
        if pid:
            os.close(channel)
            return pid
        os.setsid()
        os.close(self._lifeline)
        self._channel.move_to(channel)
        raise Forked

    def _find_heaps(self) -> None:
        if sys.platform == "linux" and not self._heaps:
            self._heaps = heaps()

    def _rehearse(self) -> None:
        for parser in self._parsers:
            if self._rehearsals[parser] == _REHEARSALS_BEFORE_COMPILING:
                patterns.compile_all()
            if self._rehearsals[parser] < _REHEARSALS:
                rehearse(parser)
                self._rehearsals[parser] += 1
                self._heaps = []


def _reap(pid: int) -> int | None:
    with suppress(ChildProcessError):
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    return None
