"""The command on a real terminal and in a pipeline: prompts, progress, Ctrl-C and closed pipes."""

import os
import select
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
import pytest

from .support import MIDASHI, REPORT_PDF, environment, is_gone, needs_posix, pdf_of, suspended, wait_until

pytestmark = needs_posix

# Makes stdin the controlling terminal of a new session, as a login does, and then runs the command.
LOGIN = "import os, sys; os.login_tty(os.dup(0)); os.execv(sys.argv[1], sys.argv[1:])"
LONG_BATCH = ["headings", *[str(REPORT_PDF)] * 2000]


class Terminal:
    def __init__(self, descriptor, process):
        self.descriptor, self.process, self.unread = descriptor, process, b""

    def expect(self, text):
        """Wait for the text, and give what was shown before it."""
        while text.encode() not in self.unread:
            assert self._read(), self.unread
        before, _, self.unread = self.unread.partition(text.encode())
        return before.decode()

    def type(self, keys):
        os.write(self.descriptor, keys.encode())

    def finish(self):
        while self._read():
            pass
        assert b"Traceback" not in self.unread
        return self.process.wait(), self.unread.decode()

    def echoes(self):
        import termios

        return bool(termios.tcgetattr(self.descriptor)[3] & termios.ECHO)

    def _read(self):
        assert select.select([self.descriptor], [], [], 60)[0], self.unread
        with suppress(OSError):  # how Linux says that the other end has closed
            data = os.read(self.descriptor, 65536)
            self.unread += data
            return bool(data)
        return False


@contextmanager
def terminal(*arguments):
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(ours, (24, 100))
    command = [sys.executable, "-c", LOGIN, *MIDASHI, *map(str, arguments)]
    with subprocess.Popen(command, stdin=theirs, env=environment()) as process:
        os.close(theirs)
        try:
            yield Terminal(ours, process)
        finally:
            process.kill()
            os.close(ours)


@pytest.fixture
def locked(tmp_path):
    return pdf_of("Secret", path=tmp_path / "locked.pdf", password="合言葉")


def test_the_prompt_hides_the_password_asks_again_and_remembers_it(locked):
    with terminal("headings", "--workers", "1", locked, REPORT_PDF, locked) as user:
        user.expect("skips it): ")
        user.type("wrong\n")
        assert "does not open" in user.expect("skips it): ")
        user.type("合言葉\n")
        status, shown = user.finish()
    assert (status, shown.count("H1 Secret")) == (0, 2)
    assert "合言葉" not in shown


@pytest.mark.parametrize("keys", ["\n", "\x04"])
def test_enter_or_ctrl_d_at_the_prompt_skips_only_that_file(locked, keys):
    with terminal("headings", locked, REPORT_PDF) as user:
        user.expect("skips it): ")
        user.type(keys)
        status, shown = user.finish()
    assert status == 1
    assert "[password_required]" in shown
    assert "H1 Summary" in shown


def test_ctrl_c_at_the_prompt_exits_with_130_and_restores_the_echo(locked):
    with terminal("headings", locked, REPORT_PDF) as user:
        user.expect("skips it): ")
        user.type("\x03")
        assert user.finish()[0] == 130
        assert user.echoes()


def test_long_work_shows_a_bar_and_ctrl_c_leaves_no_worker():
    with terminal(*LONG_BATCH) as user:
        user.expect("H1 Summary")
        with suspended(lambda: psutil.Process(user.process.pid).children(recursive=True)) as workers:
            user.expect("/2000 files")
            user.type("\x03")
            assert user.finish()[0] == 130
            wait_until(lambda: all(map(is_gone, workers)))


@contextmanager
def piped():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*MIDASHI, *LONG_BATCH], env=environment(), **pipes) as process:
        process.stdout.readline()
        yield process


def test_a_reader_that_leaves_early_ends_the_batch_quietly():
    with piped() as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_closed_pipe_on_stderr_ends_it_the_same_way():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing) as closed:
        command = [*MIDASHI, "headings", "missing.pdf"]
        assert subprocess.call(command, stdout=closed, stderr=closed, env=environment()) == 141


def test_ctrl_c_works_while_a_pager_has_stopped_reading():
    with piped() as process:
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_named():
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [*MIDASHI, "headings", REPORT_PDF], stdout=full, stderr=subprocess.PIPE, env=environment()
        )
    assert (done.returncode, done.stderr) == (
        1,
        b"midashi: Cannot write the output: No space left on device.\n",
    )


def test_with_stderr_closed_messages_stay_out_of_the_json():
    command = ["sh", "-c", '"$@" 2>&- <&-', "sh", *MIDASHI, "headings", "--json", "missing.pdf", REPORT_PDF]
    lines = subprocess.run(command, stdout=subprocess.PIPE).stdout.splitlines()
    assert [line.endswith(b'"error": null}') for line in lines] == [False, True]
