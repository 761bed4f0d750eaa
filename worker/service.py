"""What each command does to the one document that a confined worker holds."""

import errno
import gc
import os
from collections.abc import Callable
from contextlib import ExitStack, closing
from typing import Any, get_args

from ..protocol import messages as m
from ..protocol.errors import Error, UnsupportedFormatError
from ..protocol.limits import Limits
from ..protocol.replies import SHORT_TEXT, Batch, Divided, Failure, FailureCode, Progress
from ..protocol.requests import Misbehave, Query, ReadRequest
from ..protocol.results import About
from . import probes
from .batches import Batcher, count_shares, fit_about
from .formats import open_reader
from .input import Input
from .reader import Reader
from .system import allow_mapping


class Service:
    _reader: Reader

    def __init__(self, limits: Limits, claim: Callable[[int], int]) -> None:
        self._limits = limits
        self._claim = claim
        self._document = ExitStack()
        self._input: Input | None = None
        self._documents_closed = 0
        self._readings: dict[int, Batcher] = {}

    def perform(self, command: m.Command) -> object:
        try:
            return self._dispatch(command)
        finally:
            if self._input:
                self._input.unmap()

    def _dispatch(self, command: m.Command) -> object:
        match command:
            case m.Read():
                return self._read(command)
            case m.Step():
                return self._step(command.reading, command.seconds)
            case Misbehave():
                return probes.misbehave(command, self._limits.worker)
            case Query():
                return self._reader.answer(command)
            case m.Open():
                return self._open(command)
            case m.TryEscapes():
                return probes.try_escapes(command, self._claim(command.handle), self._limits.worker)
            case m.Drop() if command.reading in self._readings:
                self._readings.pop(command.reading).close()
            case m.Close():
                self._close()
        return None

    def _open(self, command: m.Open) -> About:
        descriptor = self._claim(command.handle)
        if not (size := os.fstat(descriptor).st_size):
            os.close(descriptor)
            raise UnsupportedFormatError("The file is empty. Save or download it again.")
        allow_mapping(size, is_last=self._documents_closed + 1 >= self._limits.worker.documents_per_worker)
        password = command.password and command.password.decode(errors="surrogatepass")
        with ExitStack() as document:
            self._input = document.enter_context(closing(Input(descriptor)))
            reader = open_reader(self._input, password or None, command.repair, self._limits)
            self._reader = document.enter_context(closing(reader))
            self._document = document.pop_all()
        return fit_about(reader.about, self._limits.response)

    def _read(self, command: m.Read) -> Progress:
        assert isinstance(command.request, ReadRequest)
        if command.may_divide and (count := count_shares(self._reader, command.request)) > 1:
            return Divided(count)
        reading = Batcher(self._reader, command, self._limits.response)
        self._readings[command.reading] = reading
        return self._step(command.reading, command.seconds)

    def _step(self, key: int, seconds: float) -> Progress:
        reading = self._readings.pop(key)
        progress = reading.step(seconds)
        if isinstance(progress, Batch) and not progress.last:
            self._readings[key] = reading
        return progress

    def _close(self) -> None:
        while self._readings:
            self._readings.popitem()[1].close()
        self._document.close()
        vars(self).pop("_reader", None)
        self._documents_closed += 1
        # Cycles can pin a parser's native memory, which the collector does not weigh.
        gc.collect()
        gc.freeze()


def describe(error: Exception) -> Failure:
    """An unforeseen exception's own text could quote the document or the password, so it stays here."""
    if isinstance(error, Error) and error.code in get_args(FailureCode):
        code: Any = error.code
        return Failure(code, error.message[:SHORT_TEXT])
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return Failure("memory_limit", "")
    cause = f"{type(error).__name__} in {_place(error)}"
    return Failure("worker_crashed", f"The worker failed with {cause}. Please report this fault in midashi.")


def _place(error: Exception) -> str:
    """The innermost line of our own code that the exception passed through."""
    place, trace = "", error.__traceback__
    while trace:
        if (module := trace.tb_frame.f_globals.get("__name__", "")).startswith("midashi."):
            place = f"{module}, line {trace.tb_lineno}"
        trace = trace.tb_next
    return place
