"""Spread a large collection over Dask, with one broker on each Dask worker. Prints a JSON line per file.

python examples/collection.py FOLDER [--scheduler tcp://HOST:8786]

Every machine needs midashi installed, and must see the files under the same paths.
"""

import argparse
import json
from collections import deque
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from dask.distributed import Client, LocalCluster, WorkerPlugin, get_worker

import midashi


class Brokers(WorkerPlugin):
    """Dask copies the plugin to each worker, also to those that join later."""

    name = "midashi"

    def setup(self, worker):
        self.broker = midashi.Broker(workers=worker.state.nthreads)

    def teardown(self, worker):
        self.broker.close()


def read_batch(paths):
    return list(get_worker().plugins[Brokers.name].broker.map(paths))


def outlines(client, paths, batch_size=32):
    """What `Broker.map(paths)` gives, in the same order, with only a few batches in flight."""
    client.register_plugin(Brokers())
    paths, running = iter(paths), deque()
    window = 4 * max(1, sum(client.nthreads().values()))
    while batch := list(islice(paths, batch_size)):
        running.append(client.submit(read_batch, batch, pure=False))
        if len(running) > window:
            yield from running.popleft().result()
    while running:
        yield from running.popleft().result()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scheduler", help="default: two Dask workers on this machine")
    options = parser.parse_args()
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder")
    paths = [
        str(path)
        for path in sorted(options.folder.resolve().rglob("*"))
        if path.suffix.lower() in (".pdf", ".docx") and not path.name.startswith(("~$", "._"))
    ]
    with ExitStack() as stack:
        cluster = options.scheduler or stack.enter_context(local_cluster())
        for path, result in outlines(stack.enter_context(Client(cluster)), paths):
            if isinstance(result, midashi.Error):
                print(json.dumps({"file": path, "error": {"code": result.code, "message": result.message}}))
            else:
                print(json.dumps({"file": path, **result.to_dict(), "error": None}))


def local_cluster():
    """Only this machine can reach it. Dask's status pages get a loopback address too, and no dashboard."""
    return LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )


if __name__ == "__main__":
    main()
