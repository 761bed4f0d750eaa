"""One tool at one job, in a process of its own, so that no tool's memory or caches help or hinder another."""

import json
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from .tools import TOOLS, Found

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "fixtures" / "report.pdf"
MIB = 2**20
_SHORTEST_TRIAL = 0.3  # seconds: a quick job is repeated for this long
_SETTLE = 0.5  # seconds for a spare worker to finish starting


class Memory(NamedTuple):
    """Resident MiB: the process's peak, how much of it the job added, and its largest worker's peak."""

    peak: float
    added: float
    worker: float


class Trial(NamedTuple):
    tool: str
    job: str
    arguments: tuple[str | int, ...]

    def time(self) -> tuple[float, Found | None]:
        seconds, found = self._ask("time")
        return seconds, found

    def memory(self) -> Memory:
        """A run of its own, since watching would slow a timed one."""
        return Memory(*self._ask("memory"))

    def _ask(self, measure: str) -> Any:
        request = json.dumps([measure, *self]).encode()
        reply = subprocess.check_output([sys.executable, "-m", "benchmarks.trial"], input=request, cwd=ROOT)
        return json.loads(reply.splitlines()[-1])  # a peer may print before it


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def median_time(work: Callable[[], Any]) -> tuple[float, Any]:
    times: list[float] = []
    while sum(times) < _SHORTEST_TRIAL:
        seconds, result = timed(work)
        times.append(seconds)
    return statistics.median(times), result


def _watch(work: Callable[[], Any]) -> Memory:
    host = psutil.Process()
    before = peak = host.memory_info().rss
    worker = 0
    thread = threading.Thread(target=work)
    thread.start()
    while thread.is_alive():
        thread.join(0.002)
        peak = max(peak, host.memory_info().rss)
        with suppress(psutil.Error):  # a worker may end between the listing and the reading
            worker = max([worker, *(child.memory_info().rss for child in host.children(recursive=True))])
    return Memory(peak / MIB, (peak - before) / MIB, worker / MIB)


def _main() -> None:
    measure, name, job, arguments = json.load(sys.stdin)
    tool = TOOLS[name]()
    is_word = arguments[0].lower().endswith(".docx")
    tool.whole(str(SAMPLE.with_suffix(".docx") if is_word else SAMPLE))  # loads what is imported lazily
    time.sleep(_SETTLE)
    measured = {"time": median_time, "memory": _watch}[measure](lambda: getattr(tool, job)(*arguments))
    print(f"\n{json.dumps(measured)}")


if __name__ == "__main__":
    _main()
