"""The errors that the broker itself finds, in words that say what to do."""

import shlex
import signal
from collections.abc import Sequence

from ..protocol.errors import Error, MemoryLimitError, TimedOutError, TooLargeError, WorkerCrashedError
from ..protocol.limits import Limits
from ..protocol.messages import OUT_OF_MEMORY_STATUS, Failed

# What PDFium raises on Windows when an allocation fails, and Windows' own STATUS_NO_MEMORY.
_OUT_OF_MEMORY_STATUSES = {OUT_OF_MEMORY_STATUS, 0xE0000008, 0xC0000017}
_BY_CODE = {kind.code: kind for kind in Error.__subclasses__()}


def reported(failure: Failed, limits: Limits) -> Error:
    if failure.code == "memory_limit":
        return out_of_memory(limits)
    return _BY_CODE[failure.code](failure.message)


def out_of_memory(limits: Limits) -> Error:
    return MemoryLimitError(
        f"Reading the file took more than {limits.worker.memory_bytes // 2**20} MiB of memory. "
        "If you trust it, raise worker.memory_bytes."
    )


def stalled(limits: Limits) -> Error:
    return TimedOutError(
        f"Reading the file made no progress for {limits.worker.operation_seconds:g} seconds. "
        "If you trust it, raise worker.operation_seconds."
    )


def overran(limits: Limits) -> Error:
    return TimedOutError(
        f"Reading the file took more than {limits.worker.request_seconds:g} seconds. "
        "If you trust it, raise worker.request_seconds."
    )


def timed_out(seconds: float) -> Error:
    return TimedOutError(f"There was no answer within the timeout of {seconds:g} seconds. Allow more time.")


def result_too_large(limits: Limits) -> Error:
    return TooLargeError(
        f"The result takes more than {limits.response.result_bytes} bytes. "
        "Ask for less, or raise response.result_bytes."
    )


def broke_protocol(how: Exception) -> Error:
    return WorkerCrashedError(f"The worker was stopped because it sent {how}. Treat the file as hostile.")


def died(status: int, limits: Limits) -> Error:
    if status in _OUT_OF_MEMORY_STATUSES:
        return out_of_memory(limits)
    return WorkerCrashedError(
        f"The worker ended with {describe_status(status)} while it read the file. "
        "Try again: if it ends again, the file is damaged or hostile."
    )


def cannot_start(command: Sequence[str], cause: str) -> Error:
    return WorkerCrashedError(
        f"Cannot start a worker: {cause}. Check that `{shlex.join(command)}` runs. "
        "A compiled or embedding application needs `worker_command`."
    )


def describe_status(status: int) -> str:
    if status < 0:
        return next((known.name for known in signal.Signals if known == -status), f"signal {-status}")
    return f"exit status {status:#x}" if status > 255 else f"exit status {status}"
