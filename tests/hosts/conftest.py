import io
import subprocess
from contextlib import chdir, nullcontext, redirect_stderr, redirect_stdout

import pytest

from midashi.broker import cli
from midashi.broker.cli import commands, main
from midashi.broker.pool import launch


@pytest.fixture
def run(broker, monkeypatch):
    """Like `spawn`, but in this process and on the tests' broker, which saves starting two interpreters."""
    monkeypatch.setattr(cli, "_collect_less", lambda: None)
    monkeypatch.setattr(launch, "prestart", lambda: None)
    monkeypatch.setattr(commands, "_start_broker", lambda *_: nullcontext(broker))
    monkeypatch.delenv("MIDASHI_PASSWORD", raising=False)

    def run(*arguments, cwd=".", **variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        with chdir(cwd), redirect_stdout(io.StringIO()) as stdout, redirect_stderr(io.StringIO()) as stderr:
            try:
                status = main([*map(str, arguments)])
            except SystemExit as exit:
                status = exit.code
        return subprocess.CompletedProcess(arguments, status, stdout.getvalue(), stderr.getvalue())

    return run
