"""What the tests of the interfaces share: documents, the real command, and a way to make work wait."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil
import pytest

from fixtures.pdf import Pdf

ROOT = Path(__file__).parents[2]
REPORT_PDF = ROOT / "fixtures" / "report.pdf"
REPORT_DOCX = ROOT / "fixtures" / "report.docx"
MIDASHI = [sys.executable, "-m", "midashi"]

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX names, signals or terminals")


def pdf_of(*titles, path=None, password=None):
    """A page for each title, which is its H1."""
    pdf = Pdf()
    for title in titles:
        page = pdf.page()
        page.add("H1", title)
        page.add("P", f"About {title}.")
    data = pdf.save(path, password=password)
    return path or data


def incomplete_pdf(path):
    """Its second page is missing from the page tree."""
    pdf = Pdf()
    for title in ("Kept", "Lost"):
        pdf.page().add("H1", title)
    pdf.page_tree["Kids"][1] = None
    pdf.save(path)
    return path


def chapters(count):
    return [f"Chapter {number}" for number in range(1, count + 1)]


def environment(**variables):
    unwanted = ("MIDASHI_PASSWORD", "PYTHONUNBUFFERED")
    inherited = {name: value for name, value in os.environ.items() if name not in unwanted}
    return inherited | {"PYTHONIOENCODING": "utf-8", "PYTHONWARNINGS": "error"} | variables


def spawn(*arguments, cwd=None, **variables):
    """Run the command to its end. No input may make it print a traceback."""
    env = environment(**variables)
    done = subprocess.run(
        [*MIDASHI, *map(str, arguments)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        cwd=cwd,
        env=env,
        encoding=env["PYTHONIOENCODING"],
    )
    assert "Traceback" not in done.stderr
    return done


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def titles(record):
    return [heading["title"] for heading in record["headings"]]


@contextmanager
def suspended(list_processes):
    """While its workers are suspended, a request is sure to be still running. Gives the processes.

    The template may fork before it stops, so they are listed again until no new one appears.
    """
    stopped = []
    try:
        while running := [process for process in list_processes() if process not in stopped]:
            stopped += running
            for process in running:
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
                    wait_until(partial(_has_stopped, process))
        yield stopped
    finally:
        for process in reversed(stopped):
            with suppress(psutil.NoSuchProcess):
                process.resume()


def _has_stopped(process):
    return is_gone(process) or process.status() == psutil.STATUS_STOPPED


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
