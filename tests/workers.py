"""Scripts for the scripted worker, and ways to watch processes."""

import contextlib
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil
import pytest

import midashi
from fixtures.pdf import Pdf

ROOT = Path(__file__).parents[1]
REPORT = ROOT / "fixtures" / "report.pdf"
needs_posix = pytest.mark.skipif(
    sys.platform == "win32",
    reason="needs POSIX signals, forks, named pipes, or files that are sparse or cut while mapped",
)
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Landlock, seccomp or /proc")


def scripted_broker(workers=1, prelude="", **tables):
    """The prelude runs in each worker before its handshake."""
    command = [sys.executable, "-P", ROOT / "tests" / "scripted_worker.py", prelude]
    return midashi.Broker(workers, midashi.Limits.load(**tables), worker_command=command)


# A prelude for workers that are each started anew, as on Windows and macOS.
NO_FORKS = "from midashi.worker import system; system.can_fork = lambda: False"


def script(whole="pass", *, opening=""):
    """A file that runs `whole` when it is read whole. For one page it gives its worker's process ID."""
    body = textwrap.indent(textwrap.dedent(whole), "    ")
    page = "    if pages: yield heading(os.getpid(), pages[0]); return"
    return f"#script\n{textwrap.dedent(opening)}\ndef read(pages):\n{page}\n{body}\n".encode()


LOCKED = "if password is None: raise Error('password_required')"
ENDLESS = script("while True: yield heading(); time.sleep(0.005)")


def counting(count, pause):
    """A file whose headings are "0", "1" and so on, with a pause after each."""
    return script(f"for n in range({count}): yield heading(n); time.sleep({pause})")


def pdf_with(*titles, **options):
    pdf = Pdf()
    for title in titles:
        pdf.page().add("H1", title)
    return pdf.save(**options)


def titles(*outlines):
    return [heading.title for outline in outlines for heading in outline.headings]


def numbers(count):
    return [str(number) for number in range(count)]


def worker_of(document):
    return psutil.Process(int(document.headings(0).headings[0].title))


def hung(document, start=lambda document: document.submit()):
    """Start a request on `script("hang()")`. Gives it and its worker, once that is stuck in native code."""
    worker = worker_of(document)
    before = worker.memory_info().rss
    request = start(document)
    assert eventually(lambda: worker.memory_info().rss > before + 2**25)
    return request, worker


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.005)
    return result


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def workers_of(broker):
    """The one way in which tests look inside a broker."""
    return broker._pool.supervisor.snapshot()


def processes_of(broker):
    found = []
    for worker in workers_of(broker):
        with contextlib.suppress(psutil.NoSuchProcess):
            found.append(psutil.Process(worker.process.pid))
    return found


def stuck_worker(broker):
    """The worker that has reached `hang()`, once one has."""

    def stuck():
        return [
            worker.process.pid for worker in workers_of(broker) if worker.process.peak_memory > 2**26 + 2**22
        ]

    return psutil.Process(*eventually(stuck))


def has_spare(broker):
    return any(worker.state.name == "SPARE" and worker.file is None for worker in workers_of(broker))


@contextlib.contextmanager
def host(code, **options):
    """Another application, which has what this module has."""
    preamble = f"import os, sys; sys.path.insert(0, {str(ROOT)!r})\nfrom tests.workers import *\n"
    command = [sys.executable, "-P", "-u", "-W", "error", "-c", preamble + textwrap.dedent(code)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, text=True, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def output_of(code, **options):
    with host(code, **options) as process:
        output, _ = process.communicate(timeout=100)
    assert process.returncode == 0, output
    return output.strip()
