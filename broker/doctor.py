"""`midashi doctor`: what this machine really enforces, found by making real workers misbehave."""

import json
import os
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from time import monotonic, sleep
from typing import NamedTuple

from msgspec.structs import replace

from ..protocol.errors import Error
from ..protocol.limits import Limits
from ..protocol.messages import Misdeed, Probe, Probed
from .api import Broker
from .document import Document
from .jobs import Query
from .launch import default_command, launch
from .process import Worker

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
    """Without it midashi cannot protect the host, and the doctor fails."""
    detail: str = ""
    milliseconds: float | None = None
    overshoot_bytes: int | None = None


def run(limits: Limits, as_json: bool) -> int:
    """Print the findings, and give the exit status."""
    protections, findings = examine(limits)
    healthy = all(finding.enforced for finding in findings if finding.required)
    if as_json:
        checks = [finding._asdict() for finding in findings]
        print(
            json.dumps(
                {"platform": sys.platform, "ok": healthy, "protections": protections, "checks": checks}
            )
        )
    else:
        print(f"Protections on {sys.platform}: {', '.join(protections) or 'none'}\n")
        for finding in findings:
            verdict = "enforced" if finding.enforced else "FAILED" if finding.required else "not enforced"
            print(f"{finding.check:<22}{verdict:<14}{finding.detail}".rstrip())
        print(f"\nThe memory limit and termination {'hold' if healthy else 'DO NOT hold'} on this machine.")
    return 0 if healthy else 1


def examine(limits: Limits) -> tuple[list[str], list[Finding]]:
    trial = replace(
        limits.worker, memory_bytes=_MEMORY_MEBIBYTES * 2**20, operation_seconds=_PATIENCE_SECONDS
    )
    with tempfile.TemporaryDirectory(prefix="midashi-", ignore_cleanup_errors=True) as folder:
        sample = os.path.join(folder, "sample.docx")
        with zipfile.ZipFile(sample, "w") as archive:
            archive.writestr("word/document.xml", _EMPTY_BODY)
        try:
            with Broker(1, replace(limits, worker=trial)) as broker, broker.open(sample) as document:
                examination = Examination(document, sample)
                return sorted(examination.worker().protections), list(examination.findings())
        except Error as error:
            return [], [Finding("worker_starts", False, True, error.message)]


def probe(
    document: Document, misdeed: Misdeed, *target: object, timeout: float | None = None
) -> Future[bool]:
    """Have the document's worker try something. The result is True if the system refused."""
    command = Probe(misdeed, tuple(map(str, target)))
    return document._submit(Query(command, Probed, lambda reply: reply.refused, timeout, None))


class Examination:
    def __init__(self, document: Document, path: str) -> None:
        self._document = document
        self._path = path

    def findings(self) -> Iterator[Finding]:
        yield self._fill_memory()
        yield self._attempt("reserve_memory", 4096)
        yield self._cancel()
        yield self._deadline()
        yield self._crash()
        yield self._attempt("read_file", self._path)
        yield self._attempt("write_file", self._path + ".new")
        yield self._attempt("change_document", self._path)
        yield self._attempt("create_socket")
        yield self._attempt("start_program", *default_command())
        with _bystander() as pid:
            yield self._attempt("signal_process", pid)

    def worker(self) -> Worker:
        """The worker that holds the document, after it has shown that it answers."""
        self._document.headings()
        slot = self._document._session.slot
        assert slot and slot.worker
        return slot.worker

    def _attempt(self, misdeed: Misdeed, *target: object) -> Finding:
        return Finding(misdeed, probe(self._document, misdeed, *target).result())

    def _fill_memory(self) -> Finding:
        worker = self.worker()
        code = _error_code(probe(self._document, "fill_memory", 4 * _MEMORY_MEBIBYTES))
        overshoot = max(0, worker.peak_memory - _MEMORY_MEBIBYTES * 2**20)
        if code == "refused":
            return Finding("fill_memory", True, True, "stopped by the kernel's limit", None, overshoot)
        detail = (
            f"{code or 'not stopped'}, {overshoot / 2**20:.1f} MiB over a limit of {_MEMORY_MEBIBYTES} MiB"
        )
        return Finding("fill_memory", code == "memory_limit", True, detail, None, overshoot)

    def _cancel(self) -> Finding:
        worker, future = self.worker(), probe(self._document, "hang")
        sleep(_STALL_SECONDS)
        future.cancel()
        return _death("cancel_hung_worker", worker, future.cancelled(), "the cancel")

    def _deadline(self) -> Finding:
        worker = self.worker()
        code = _error_code(probe(self._document, "hang", timeout=_STALL_SECONDS))
        return _death("time_out_hung_worker", worker, code == "timeout", "the deadline")

    def _crash(self) -> Finding:
        code = _error_code(probe(self._document, "crash"))
        self.worker()
        return Finding(
            "survive_crash", code == "worker_crashed", True, f"{code}, and the document answers again"
        )


def _error_code(future: Future[bool]) -> str | None:
    try:
        return "refused" if future.result() else None
    except Error as error:
        return error.code


def _death(check: str, worker: Worker, was_stopped: bool, since: str) -> Finding:
    started = monotonic()
    while worker.status is None and monotonic() < started + _PATIENCE_SECONDS:
        sleep(0.001)
    if worker.status is None or not was_stopped:
        return Finding(check, False, True, "the worker was not stopped")
    milliseconds = round((monotonic() - started) * 1000, 1)
    return Finding(check, True, True, f"dead {milliseconds:.0f} ms after {since}", milliseconds)


@contextmanager
def _bystander() -> Iterator[int]:
    """A process of our own for a worker to aim at."""
    child = launch(default_command())
    try:
        yield child.pid
    finally:
        child.kill()
        child.reap()
