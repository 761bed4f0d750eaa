"""Each kind of request through each way in. A time includes opening and closing the document."""

import asyncio
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import midashi

from .sidecar_client import COMMAND, SidecarClient
from .table import Table, milliseconds
from .trial import SAMPLE, timed


class Call(NamedTuple):
    method: str
    parameters: dict[str, Any]
    command: str


WORD_REQUESTS = {
    "headings": Call("headings", {}, "headings --json"),
    "sections": Call("sections", {}, "sections --json"),
}
PDF_REQUESTS = WORD_REQUESTS | {
    "bookmarks": Call("headings", {"source": "bookmarks"}, "headings --json --source bookmarks"),
    "sections by bookmarks": Call("sections", {"source": "bookmarks"}, "sections --json --source bookmarks"),
    "the first page drawn": Call("render", {"page_index": 0, "scale": 2}, "preview --pages 1 -o page.png"),
}
Ask = Callable[[Path, Call], None]


def measure_interfaces(pdfs: list[Path], words: list[Path], rounds: int) -> None:
    table = Table("Interfaces", "Document", "Request", "Library", "asyncio", "Sidecar", "Command line, cold")
    with ExitStack() as stack:
        ways = [stack.enter_context(way()) for way in (_library, _asyncio, _sidecar, _command_line)]
        for ask in ways:
            ask(SAMPLE, PDF_REQUESTS["headings"])
        for path in pdfs + words:
            for name, request in (WORD_REQUESTS if path in words else PDF_REQUESTS).items():
                times = ([timed(partial(ask, path, request))[0] for _ in range(rounds)] for ask in ways)
                table.row(path.name, name, *(milliseconds(statistics.median(each)) for each in times))


@contextmanager
def _library() -> Iterator[Ask]:
    def ask(path: Path, request: Call) -> None:
        with broker.open(path) as document:
            getattr(document, request.method)(**request.parameters)

    with midashi.Broker() as broker:
        yield ask


@contextmanager
def _asyncio() -> Iterator[Ask]:
    async def ask(path: Path, request: Call) -> None:
        async with await broker.open(path) as document:
            await getattr(document, request.method)(**request.parameters)

    with asyncio.Runner() as runner:
        broker = runner.run(midashi.AsyncBroker().__aenter__())
        yield lambda path, request: runner.run(ask(path, request))
        runner.run(broker.__aexit__(None, None, None))


@contextmanager
def _sidecar() -> Iterator[Ask]:
    with closing(SidecarClient()) as client:
        yield lambda path, request: client.ask(str(path), request.method, **request.parameters)


@contextmanager
def _command_line() -> Iterator[Ask]:
    def ask(path: Path, request: Call) -> None:
        finished = subprocess.run([COMMAND, *request.command.split(), path], capture_output=True, cwd=folder)
        if finished.returncode != 3:  # an incomplete result is still a result
            finished.check_returncode()

    with tempfile.TemporaryDirectory() as folder:
        yield ask
