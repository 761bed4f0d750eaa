"""How fast a stuck worker is stopped, beside Pebble, and how far a memory bomb gets.

pip install pebble
python -m benchmarks.containment
"""

import argparse
import contextlib
import itertools
import os
import statistics
import time

import pebble
import psutil

import midashi
from fixtures.bombs import font_bomb
from midashi.broker.doctor import misbehave, process_of

REPORT = os.path.join(os.path.dirname(__file__), "..", "fixtures", "report.pdf")
# Long enough for the task to be stuck, and for a spare worker to have started.
SETTLE_SECONDS = 1.0
MEMORY_BYTES = 200 * 2**20
COLUMNS = ("cancel() returns", "worker is dead", "next answer")


def hang():
    sum(itertools.repeat(0))


def time_cancel(future, worker, ask_again):
    """Milliseconds from the cancel to each of the columns."""
    time.sleep(SETTLE_SECONDS)
    started = time.perf_counter()
    future.cancel()
    moments = [time.perf_counter()]
    answer = ask_again()
    while is_alive(worker):
        time.sleep(0.0005)
    moments.append(time.perf_counter())
    answer.result()
    moments.append(time.perf_counter())
    return [(moment - started) * 1000 for moment in moments]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def worker_of(document):
    return psutil.Process(process_of(document).pid)


def hung(document):
    worker = worker_of(document)
    return misbehave(document, "hang"), worker


def cancel_midashi(rounds):
    with midashi.Broker(1) as broker, broker.open(REPORT) as document:
        for _ in range(rounds):
            yield time_cancel(*hung(document), lambda: document.submit(0))


def cancel_pebble(rounds):
    with pebble.ProcessPool(1) as pool:
        for _ in range(rounds):
            worker = psutil.Process(pool.schedule(os.getpid).result())
            yield time_cancel(pool.schedule(hang), worker, lambda: pool.schedule(os.getpid))


def bomb():
    """The error's code, the most resident memory that was seen, and whether the next document works."""
    with midashi.Broker(1, midashi.Limits.load(worker={"memory_bytes": MEMORY_BYTES})) as broker:
        document = broker.open(font_bomb())
        (worker,) = (
            psutil.Process(each.process.pid) for each in broker._pool.supervisor.snapshot() if each.file
        )
        future, peak = document.submit(), 0
        while not future.done():
            with contextlib.suppress(psutil.NoSuchProcess):
                peak = max(peak, worker.memory_info().rss)
            time.sleep(0.0005)
        return getattr(future.exception(), "code", None), peak, broker.open(REPORT).headings().complete


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    print(f"After cancelling a task that is stuck in native code: median (worst) of {rounds}, in ms\n")
    print(" " * 8, *(f"{column:>20}" for column in COLUMNS))
    for name, trial in (("midashi", cancel_midashi), ("Pebble", cancel_pebble)):
        cells = [
            f"{statistics.median(times):.1f} ({max(times):.1f})" for times in zip(*trial(rounds), strict=True)
        ]
        print(f"{name:<8}", *(f"{cell:>20}" for cell in cells))
    code, peak, recovered = bomb()
    print(f"\nA font that inflates to 1 GiB, under a limit of {MEMORY_BYTES // 2**20} MiB: {code}")
    print(f"The worker peaked at {peak / 2**20:.0f} MiB resident. The next document works: {recovered}")


if __name__ == "__main__":
    main()
