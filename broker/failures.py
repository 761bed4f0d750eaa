"""The errors that the broker itself finds, in words that say what to do."""

import errno
import shlex
import signal
from collections.abc import Iterable, Sequence

from ..protocol.errors import (
    BY_CODE,
    Error,
    MemoryLimitError,
    TimedOutError,
    TooLargeError,
    UnconfinedError,
    WorkerCrashedError,
)
from ..protocol.limits import Limits
from ..protocol.replies import OUT_OF_MEMORY_STATUS, Failure

# What PDFium raises on Windows when an allocation fails, and Windows' own STATUS_NO_MEMORY.
_OUT_OF_MEMORY_STATUSES = {OUT_OF_MEMORY_STATUS, 0xE0000008, 0xC0000017}
# The system is out of descriptors, processes or memory.
_SHORTAGES = {errno.EMFILE, errno.ENFILE, errno.EAGAIN, errno.ENOMEM}


def reported(failure: Failure, limits: Limits) -> Error:
    if failure.code == "memory_limit":
        return out_of_memory(limits)
    return BY_CODE[failure.code](failure.message)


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


def died(status: int | None, limits: Limits) -> Error:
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


def refused(error: OSError | RuntimeError) -> Error:
    """The system has no descriptor, process or thread to spare."""
    cause = getattr(error, "strerror", None) or str(error)
    return WorkerCrashedError(
        f"The system refused what a worker needs: {cause}. Use fewer workers, close documents, "
        "or raise the limits on open files and processes."
    )


def is_shortage(error: OSError) -> bool:
    return error.errno in _SHORTAGES


def unconfined(lacking: Iterable[str]) -> Error:
    return UnconfinedError(
        f"The file was not read, because workers on this machine can do what must be prevented: "
        f"{', '.join(sorted(lacking))}. `midashi doctor` shows what holds here."
    )


def describe_status(status: int | None) -> str:
    if status is None:
        return "an unknown status"
    if status < 0:
        return next((known.name for known in signal.Signals if known == -status), f"signal {-status}")
    return f"exit status {status:#x}" if status > 255 else f"exit status {status}"
