import contextlib
import ctypes
import signal
import sys

import pytest

import midashi

pytest.register_assert_rewrite("tests.workers")

# A shell's background job ignores Ctrl-C, and so would every process that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)

if sys.platform == "win32":
    # Wine starts its desktop at the first need. If a worker had that need, the desktop would keep its pipes.
    ctypes.WinDLL("user32").GetDesktopWindow()


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail the run if any test is skipped")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter.stats.get("skipped"):
        reporter.write_line("\nA test was skipped, which --no-skips forbids.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def broker():
    with midashi.Broker(workers=2) as shared:
        yield shared


@pytest.fixture
def limited():
    """Makes a broker with other limits, as in `limited(pdf={"form_depth": 2})`."""
    with contextlib.ExitStack() as brokers:
        yield lambda **tables: brokers.enter_context(midashi.Broker(1, midashi.Limits.load(**tables)))


@pytest.fixture
def scripted():
    """Makes a broker whose workers also run the files that `tests.workers.script` writes."""
    from tests.workers import scripted_broker

    with contextlib.ExitStack() as brokers:
        yield lambda *workers, **tables: brokers.enter_context(scripted_broker(*workers, **tables))
