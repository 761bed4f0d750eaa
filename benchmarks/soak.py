"""Many requests from many threads, with random cancels and kills. Nothing may be wrong, hang or grow.

python -m benchmarks.soak --requests 10000
"""

import argparse
import contextlib
import gc
import random
import re
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil

import midashi
from fixtures.docx import docx, h, p
from fixtures.pdf import Pdf

THREADS, WORKERS = 8, 2
PATIENCE_SECONDS = 60
KILL_CHANCE = 0.01
MEMORY_SLACK_BYTES = 8 * 2**20


class Sample:
    """A file with a heading on each page, whose titles no other file has."""

    def __init__(self, name, count, *, word=False, password=None):
        self.titles = [f"{name} {number}" for number in range(count)]
        self.word, self.password = word, password
        if word:
            self.data = docx(*(part for title in self.titles for part in (h(1, title), p("Text."))))
        else:
            pdf = Pdf()
            for title in self.titles:
                pdf.page().add("H1", title)
            self.data = pdf.save(password=password)


class Soak:
    def __init__(self, broker):
        self.broker = broker
        self.samples = [Sample("Short", 3), Sample("Long", 30), Sample("Word", 200, word=True)]
        self.samples += Sample("Locked", 3, password="sesame"), Sample("In shares", 150)
        self.documents = [broker.open(sample.data, sample.password) for sample in self.samples]
        self.kills = []

    def run(self, requests, seed):
        def share(thread):
            return Counter(self.request(f"{seed}/{number}") for number in range(thread, requests, THREADS))

        with ThreadPoolExecutor(THREADS) as threads:
            return sum(threads.map(share, range(THREADS)), Counter())

    def request(self, seed):
        chance = random.Random(seed)
        if chance.random() < KILL_CHANCE:
            self.kill_a_worker(chance)
        (index,) = chance.choices(range(len(self.samples)), weights=(45, 22, 22, 8, 3))
        ask = chance.choice(
            [self.page, self.page, self.whole, self.stream, self.sections, self.anew, self.race, self.draw]
        )
        try:
            found, expected = ask(self.documents[index], self.samples[index], chance)
        except midashi.CancelledError:
            return "cancelled" if ask == self.race else "wrongly cancelled"
        except midashi.WorkerCrashedError as error:
            # Once its template is dead, nobody can tell how a worker has ended.
            is_explained = sys.platform == "win32" or re.search("SIGKILL|unknown status", error.message)
            return "killed" if is_explained else error.message
        except midashi.Error as error:
            return error.code
        return "right" if found == expected else "wrong"

    def page(self, document, sample, chance):
        if sample.word:
            return self.whole(document, sample, chance)
        index = chance.randrange(len(sample.titles))
        return titles(document.headings(index, timeout=PATIENCE_SECONDS)), [sample.titles[index]]

    def whole(self, document, sample, chance):
        return titles(document.headings(timeout=PATIENCE_SECONDS)), sample.titles

    def stream(self, document, sample, chance):
        with document.stream(timeout=PATIENCE_SECONDS) as parts:
            if chance.random() < 0.5:
                return titles(*parts), sample.titles
            first = titles(next(parts))
            return first, sample.titles[: len(first)]

    def sections(self, document, sample, chance):
        result = document.sections(timeout=PATIENCE_SECONDS)
        return [section.heading.title for section in result.sections], sample.titles

    def anew(self, document, sample, chance):
        with self.broker.open(sample.data, sample.password, timeout=PATIENCE_SECONDS) as another:
            return self.page(another, sample, chance)

    def draw(self, document, sample, chance):
        if sample.word:
            return self.whole(document, sample, chance)
        index = chance.randrange(len(sample.titles))
        return document.render(index, 0.1, timeout=PATIENCE_SECONDS).geometry.page_index, index

    def race(self, document, sample, chance):
        token = midashi.CancelToken()
        future = document.submit(cancel=token, timeout=PATIENCE_SECONDS)
        time.sleep(chance.random() * 0.02)
        chance.choice([token.set, future.cancel])()
        return titles(future.result()), sample.titles

    def kill_a_worker(self, chance):
        """One kill in five hits the template, where there is one."""
        supervisor = self.broker._pool.supervisor
        template, workers = supervisor.template, [worker.process for worker in supervisor.snapshot()]
        with contextlib.suppress(psutil.Error, IndexError):
            victim = template if template and chance.random() < 0.2 else chance.choice(workers)
            psutil.Process(victim.pid).kill()
            self.kills.append("template" if victim is template else "worker")

    def footprint(self):
        """What the host holds at rest."""
        time.sleep(1)
        gc.collect()
        host = psutil.Process()
        descriptors = host.num_handles() if sys.platform == "win32" else host.num_fds()
        counts = {"processes": len(host.children(recursive=True)), "descriptors": descriptors}
        return counts | {"threads": threading.active_count(), "memory": host.memory_info().rss}


def titles(*outlines):
    return [heading.title for outline in outlines for heading in outline.headings]


def soak(requests, seed=0):
    """Gives the outcomes, what the host held after a warm-up and at the end, and a list of faults."""
    with midashi.Broker(WORKERS) as broker:
        trial = Soak(broker)
        outcomes = trial.run(requests // 5, f"warm-up {seed}")
        before = trial.footprint()
        outcomes += trial.run(requests - requests // 5, seed)
        after = trial.footprint()
    faults = sorted(outcomes.keys() - {"right", "cancelled", "killed"})
    if outcomes["killed"] > len(trial.kills):
        faults.append("more requests failed than workers were killed")
    # At either moment, any of the workers may have just ended and not be needed again yet.
    most = 2 * WORKERS + 1
    slack = {"processes": most, "descriptors": 6 * most, "threads": most, "memory": MEMORY_SLACK_BYTES}
    faults += [f"{name} grew" for name in slack if after[name] - before[name] > slack[name]]
    kills = dict(Counter(trial.kills))
    return {"outcomes": dict(outcomes), "kills": kills, "before": before, "after": after}, faults


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    figures, faults = soak(**vars(parser.parse_args()))
    for name, value in figures.items():
        print(f"{name}: {value}")
    sys.exit(f"Faults: {', '.join(faults)}" if faults else 0)
