"""What each command does to the one document that a worker holds."""

import errno
import gc
import os
from collections.abc import Callable
from contextlib import ExitStack, closing
from typing import Any, get_args

from ..protocol import messages as m
from ..protocol.errors import Error, UnsupportedFormatError
from ..protocol.limits import Limits
from .input import Input
from .libraries import preload
from .reader import Reader
from .reading import Reading, fit_about
from .system import allow_mapping


class Service:
    _input: Input
    _reader: Reader

    def __init__(self, limits: Limits, claim: Callable[[int], int]) -> None:
        self._limits = limits
        self._claim = claim
        self._document = ExitStack()
        self._readings: dict[int, Reading] = {}

    def perform(self, command: m.Command) -> m.Reply:
        try:
            return self._dispatch(command)
        except Exception as error:
            return describe(error)

    def _dispatch(self, command: m.Command) -> m.Reply:
        match command:
            case m.Read():
                self._readings[command.reading] = Reading(self._reader, command, self._limits.response)
                return self._step(command.reading, command.seconds)
            case m.Step():
                return self._step(command.reading, command.seconds)
            case m.Open():
                return self._open(command)
            case m.Measure():
                return m.Measured(self._reader.geometry(command.page_index))
            case m.Draw():
                return m.Drawn(self._reader.render(command.page_index, command.scale, command.rotation))
            case m.Probe():
                from .probes import attempt

                return m.Probed(refused=not attempt(command, self._input.descriptor))
            case m.Drop():
                self._readings.pop(command.reading).close()
            case m.Close():
                self._close()
            case m.Preload():
                preload(command.format)
                gc.freeze()
        return m.Done()

    def _open(self, command: m.Open) -> m.Opened:
        from .formats import open_reader

        descriptor = self._claim(command.handle)
        if not (size := os.fstat(descriptor).st_size):
            os.close(descriptor)
            raise UnsupportedFormatError("The file is empty. Save or download it again.")
        allow_mapping(size)
        with ExitStack() as document:
            self._input = document.enter_context(closing(Input(descriptor)))
            reader = open_reader(self._input, command.password, command.repair, self._limits)
            self._reader = document.enter_context(closing(reader))
            self._document = document.pop_all()
        return m.Opened(fit_about(reader.about, self._limits.response))

    def _step(self, key: int, seconds: float) -> m.Batch:
        reading = self._readings.pop(key)
        batch = reading.step(seconds)
        if not batch.last:
            self._readings[key] = reading
        return batch

    def _close(self) -> None:
        while self._readings:
            self._readings.popitem()[1].close()
        self._document.close()
        del self._reader, self._input
        # Cycles can pin a parser's native memory, which the collector does not weigh.
        gc.collect()
        gc.freeze()


def describe(error: Exception) -> m.Failed:
    """An unforeseen exception's own text could quote the document or the password, so it stays here."""
    if isinstance(error, Error) and error.code in get_args(m.FailureCode):
        code: Any = error.code
        return m.Failed(code, error.message[: m.SHORT_TEXT])
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return m.Failed("memory_limit", "")
    cause = f"{type(error).__name__} in {_place(error)}"
    return m.Failed("worker_crashed", f"The worker failed with {cause}. Please report this fault in midashi.")


def _place(error: Exception) -> str:
    """The innermost line of our own code that the exception passed through."""
    place, trace = "", error.__traceback__
    while trace:
        if (module := trace.tb_frame.f_globals.get("__name__", "")).startswith("midashi."):
            place = f"{module}, line {trace.tb_lineno}"
        trace = trace.tb_next
    return place
