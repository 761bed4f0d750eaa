"""A tool in a process of its own, so that no tool's memory or caches help or hinder another."""

import json
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import psutil

from .tools import TOOLS, Found

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "fixtures" / "report.pdf"
MIB = 2**20
_SHORTEST_TURN = 0.3  # seconds: a quick job is repeated for this long
_START_SECONDS = 0.5  # for spare workers to finish starting
_SETTLE_SECONDS = 0.05  # for workers to end, before the other tool's turn


class Memory(NamedTuple):
    """Resident MiB: the process's peak, how much of it the job added, and its largest worker's peak."""

    peak: float
    added: float
    worker: float


class Trial:
    """A job is the name of one of the tool's methods, and its arguments."""

    def __init__(self, tool: str) -> None:
        command = [sys.executable, "-m", "benchmarks.trial", tool]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=ROOT)

    def __enter__(self) -> Self:
        self._reply()
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()

    def time(self, *job: str | int) -> tuple[float, Found | int | None]:
        return self._ask("time", job)

    def time_once(self, *job: str | int) -> tuple[float, Found | int | None]:
        return self._ask("once", job)

    def memory(self, *job: str | int) -> Memory:
        """A run of its own, since watching would slow a timed one."""
        return Memory(*self._ask("memory", job))

    def _ask(self, measure: str, job: tuple[str | int, ...]) -> Any:
        self._process.stdin.write(json.dumps([measure, *job]).encode() + b"\n")
        self._process.stdin.flush()
        return self._reply()

    def _reply(self) -> Any:
        for line in self._process.stdout:
            if line.startswith(b"reply "):  # a peer may print too
                return json.loads(line.removeprefix(b"reply "))
        sys.exit("A tool failed.")


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def _median_time(work: Callable[[], Any]) -> tuple[float, Any]:
    times: list[float] = []
    while sum(times) < _SHORTEST_TURN:
        seconds, result = timed(work)
        times.append(seconds)
    return statistics.median(times), result


def watch_memory(work: Callable[[], Any]) -> Memory:
    host = psutil.Process()
    before = peak = host.memory_info().rss
    worker = 0
    thread = threading.Thread(target=work)
    thread.start()
    while thread.is_alive():
        thread.join(0.005)
        peak = max(peak, host.memory_info().rss)
        with suppress(psutil.Error):  # a worker may end between the listing and the reading
            worker = max([worker, *(child.memory_info().rss for child in host.children(recursive=True))])
    return Memory(peak / MIB, (peak - before) / MIB, worker / MIB)


def _main() -> None:
    def reply(value: object, pause: float) -> None:
        time.sleep(pause)
        print(f"\nreply {json.dumps(value)}", flush=True)

    tool = TOOLS[sys.argv[1]]()
    tool.warm_up(str(SAMPLE.with_suffix(tool.suffix)))
    reply(None, _START_SECONDS)
    for measure, job, *arguments in map(json.loads, sys.stdin):
        run = {"time": _median_time, "once": timed, "memory": watch_memory}[measure]
        reply(run(partial(getattr(tool, job), *arguments)), _SETTLE_SECONDS)


if __name__ == "__main__":
    _main()
