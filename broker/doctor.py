"""`midashi doctor`: what this machine really enforces, found by making real workers misbehave."""

import io
import json
import sys
import zipfile
from collections.abc import Iterator, Set
from concurrent.futures import Future
from time import monotonic, sleep
from typing import Literal, NamedTuple

from msgspec.structs import replace

from ..protocol.errors import Error
from ..protocol.limits import Limits
from ..protocol.protections import PROTECTIONS, Protection
from ..protocol.requests import Misbehave
from .api.broker import Broker
from .api.document import Document
from .jobs.future import JobFuture
from .pool.process import Process

# The mechanisms are the same at any size, and these keep the examination short and light.
_MEMORY_MEBIBYTES = 200
_STALL_SECONDS = 0.25
_PATIENCE_SECONDS = 30.0

_EMPTY_BODY = (
    '<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><body/></document>'
)


class Finding(NamedTuple):
    check: str
    enforced: bool
    required: bool = False
    """Without it the doctor fails: midashi cannot protect the host, or `--require` has named it."""
    detail: str = ""
    milliseconds: float | None = None
    overshoot_bytes: int | None = None


def run(limits: Limits, as_json: bool, required: Set[Protection] = frozenset()) -> int:
    """Print the findings, and give the exit status."""
    mechanisms, findings = examine(limits, required)
    failed = [finding.check for finding in findings if finding.required and not finding.enforced]
    if as_json:
        checks = [finding._asdict() for finding in findings]
        print(
            json.dumps(
                {"platform": sys.platform, "ok": not failed, "protections": mechanisms, "checks": checks}
            )
        )
    else:
        print(f"Mechanisms on {sys.platform}: {', '.join(mechanisms) or 'none'}\n")
        for finding in findings:
            verdict = "enforced" if finding.enforced else "FAILED" if finding.required else "not enforced"
            print(f"{finding.check:<22}{verdict:<14}{finding.detail}".rstrip())
        print("\nA required check has failed." if failed else "\nEvery required check holds on this machine.")
    return 1 if failed else 0


def examine(limits: Limits, required: Set[Protection]) -> tuple[list[str], list[Finding]]:
    trial = replace(
        limits.worker, memory_bytes=_MEMORY_MEBIBYTES * 2**20, operation_seconds=_PATIENCE_SECONDS
    )
    with zipfile.ZipFile(sample := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", _EMPTY_BODY)
    try:
        with Broker(1, replace(limits, worker=trial)) as broker, broker.open(sample) as document:
            findings, protections = list(_misbehaviour(document)), broker.protections()
            findings += (Finding(name, name in protections, name in required) for name in PROTECTIONS)
            return sorted(process_of(document).mechanisms), findings
    except Error as error:
        return [], [Finding("worker_starts", False, True, error.message)]


def misbehave(
    document: Document, misdeed: Literal["hang", "crash", "fill_memory"], timeout: float | None = None
) -> Future[bool]:
    """Have the document's worker do something. The result is True if the system refused."""
    return JobFuture(document._submit(Misbehave(misdeed), {"timeout": timeout}))


def process_of(document: Document) -> Process:
    """The process that holds the document, after it has shown that it answers."""
    document.headings(0 if document.page_count else None)
    workers = document._pool.supervisor.snapshot()
    return next(worker.process for worker in workers if worker.file is document._file and not worker.draws)


def _misbehaviour(document: Document) -> Iterator[Finding]:
    yield _fill_memory(document)
    yield _cancel(document)
    yield _deadline(document)
    yield _crash(document)


def _fill_memory(document: Document) -> Finding:
    process = process_of(document)
    code = _error_code(misbehave(document, "fill_memory"))
    overshoot = max(0, process.peak_memory - _MEMORY_MEBIBYTES * 2**20)
    if code == "refused":
        return Finding("fill_memory", True, True, "stopped by the kernel's limit", None, overshoot)
    detail = f"{code or 'not stopped'}, {overshoot / 2**20:.1f} MiB over a limit of {_MEMORY_MEBIBYTES} MiB"
    return Finding("fill_memory", code == "memory_limit", True, detail, None, overshoot)


def _cancel(document: Document) -> Finding:
    process, future = process_of(document), misbehave(document, "hang")
    sleep(_STALL_SECONDS)
    future.cancel()
    return _death("cancel_hung_worker", process, future.cancelled(), "the cancel")


def _deadline(document: Document) -> Finding:
    process = process_of(document)
    code = _error_code(misbehave(document, "hang", timeout=_STALL_SECONDS))
    return _death("time_out_hung_worker", process, code == "timeout", "the deadline")


def _crash(document: Document) -> Finding:
    code = _error_code(misbehave(document, "crash"))
    process_of(document)
    return Finding("survive_crash", code == "worker_crashed", True, f"{code}, and the document answers again")


def _error_code(future: Future[bool]) -> str | None:
    try:
        return "refused" if future.result() else None
    except Error as error:
        return error.code


def _death(check: str, process: Process, was_stopped: bool, since: str) -> Finding:
    started = monotonic()
    while not process.is_reaped and monotonic() < started + _PATIENCE_SECONDS:
        sleep(0.001)
    if not (process.is_reaped and was_stopped):
        return Finding(check, False, True, "the worker was not stopped")
    milliseconds = round((monotonic() - started) * 1000, 1)
    return Finding(check, True, True, f"dead {milliseconds:.0f} ms after {since}", milliseconds)
