"""A client of the real sidecar, with framing of its own."""

import itertools
import json
import subprocess
from contextlib import contextmanager

import psutil

from .support import MIDASHI, environment


class Client:
    def __init__(self, process):
        self.process, self.ids, self.unclaimed = process, itertools.count(1), []

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send_body(self, body):
        self.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))

    def notify(self, method, **params):
        self.send_body(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def ask(self, method, **params):
        id = next(self.ids)
        self.send_body(json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).encode())
        return id

    def read(self):
        length = int(self.process.stdout.readline().removeprefix(b"Content-Length: "))
        assert self.process.stdout.readline() == b"\r\n"
        return json.loads(self.process.stdout.read(length))

    def answer(self, id):
        while not (found := [message for message in self.unclaimed if message.get("id", ()) == id]):
            self.unclaimed.append(self.read())
        self.unclaimed.remove(found[0])
        return found[0]

    def call(self, method, **params):
        return self.answer(self.ask(method, **params))["result"]

    def error(self, method, **params):
        return self.answer(self.ask(method, **params))["error"]

    def open(self, path, **params):
        return self.call("open", path=str(path), **params)["document"]

    def parts(self, token):
        progress = [message["params"] for message in self.unclaimed if message.get("method") == "$/progress"]
        return [params["value"] for params in progress if params["token"] == token]

    def workers(self):
        return psutil.Process(self.process.pid).children(recursive=True)


@contextmanager
def sidecar(command=MIDASHI, *options):
    """However it was used, it ends with 0 and has printed nothing on stderr."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, "serve", *options], env=environment(), **pipes) as process:
        try:
            yield Client(process)
            process.stdin.close()
            assert (process.wait(60), process.stderr.read()) == (0, b"")
        finally:
            process.kill()
