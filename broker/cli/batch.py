"""`midashi headings`, `midashi sections` and `midashi passages`."""

import sys
from argparse import Namespace
from collections.abc import Generator
from contextlib import closing
from functools import partial

from ... import Broker
from ...protocol.results import Result
from . import output
from .console import Status
from .files import Files
from .output import Answer
from .passwords import Passwords
from .progress import Progress
from .report import Remarks, SummedRemarks, report, worst


class BatchCommand:
    """Reads files in parallel, and prints them in order. One file's failure costs no other."""

    def __init__(self, broker: Broker, options: Namespace) -> None:
        self._broker = broker
        self._options = options
        self._passwords = Passwords(options.password_file)
        self._files = Files(options.paths)
        self._progress = Progress(len(self._files.paths))
        several = len(self._files.paths) > 1
        self._format = output.prepare(options, several=several)
        self._remarks = SummedRemarks() if several else Remarks()

    def run(self) -> Status:
        with self._progress, closing(self._read(self._files.paths, self._passwords.given)) as answers:
            statuses = {self._finish(file, answer) for file, answer in answers}
        self._remarks.finish()
        return worst(statuses)

    def _read(self, files: list[str], password: str | None) -> Generator[tuple[str, Answer], None, None]:
        options = self._options
        return self._broker.map(
            files,
            sections=options.command != "headings",
            source=options.source,
            pages=options.pages,
            password=password,
            repair=options.repair,
            progress=self._progress.reach,
        )

    def _read_again(self, file: str, password: str) -> Answer:
        return dict(self._read([file], password))[file]

    def _finish(self, file: str, answer: Answer) -> Status:
        with self._progress.hidden():
            answer = self._passwords.follow_up(file, answer, partial(self._read_again, file))
            answer = self._files.failures.get(file, answer)
            self._progress.finish()
            sys.stdout.writelines(f"{line}\n" for line in self._format(file, answer))
            sys.stdout.flush()
            if self._options.pages and isinstance(answer, Result):
                self._remark_on_pages(file, answer, self._options.pages)
            return report(file, answer, self._remarks)

    def _remark_on_pages(self, file: str, result: Result, pages: list[range]) -> None:
        if result.page_count is None:
            message = "A Word file has no fixed pages, so --pages does not apply and it was read whole."
            self._remarks.add("no pages", file, message)
        elif any(wanted.start >= result.page_count for wanted in pages):
            message = f"The last page is {result.page_count}, so later ones in --pages were passed over."
            self._remarks.add("too few pages", file, message)
