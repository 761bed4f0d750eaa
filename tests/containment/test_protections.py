"""A protection is reported only where a worker has tried and been refused, and a host can insist on it."""

import asyncio
import json
import os
import sys

import pytest

import midashi
from midashi.broker import doctor
from midashi.protocol.protections import PROTECTIONS
from tests.hosts.sidecar_client import sidecar
from tests.hosts.support import MIDASHI, records, spawn
from tests.workers import NO_FORKS, REPORT, ROOT, needs_linux, script

UNCONFINED = "from midashi.worker import system; system.confine = lambda *_: ()"
# It claims every mechanism, and turns on none.
BOASTING = (
    "from midashi.worker import system; system.confine = lambda *_: ('landlock', 'seccomp', 'seatbelt')"
)


def broker_with(prelude, **options):
    command = [sys.executable, "-P", ROOT / "tests" / "scripted_worker.py", prelude]
    return midashi.Broker(1, worker_command=command, **options)


def test_the_library_asyncio_and_the_doctor_agree(broker):
    async def ask():
        async with midashi.AsyncBroker() as other:
            return await other.protections()

    _, findings = doctor.examine(midashi.Limits.load(), frozenset())
    enforced = {finding.check for finding in findings if finding.enforced}
    assert broker.protections() == asyncio.run(ask()) == enforced & set(PROTECTIONS)


@needs_linux
@pytest.mark.parametrize("prelude", ["", NO_FORKS], ids=["forks", "spares"])
def test_on_linux_every_protection_holds(prelude):
    with broker_with(prelude, require=PROTECTIONS) as broker:
        assert broker.protections() == set(PROTECTIONS)
        assert broker.open(REPORT).headings().complete


@needs_linux
@pytest.mark.parametrize("prelude", [UNCONFINED, BOASTING], ids=["unconfined", "boasting"])
def test_what_a_worker_can_do_is_no_protection_and_trying_it_leaves_nothing(prelude, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with broker_with(prelude) as broker:
        assert broker.protections() == set()
    assert list(tmp_path.iterdir()) == []


def test_a_worker_that_lacks_what_is_required_is_given_no_document(tmp_path):
    file = script(opening=f"open({str(tmp_path / 'seen')!r}, 'w').close()")
    with broker_with(UNCONFINED, require={"write_file", "read_file"}) as broker:
        with pytest.raises(midashi.UnconfinedError, match="read_file, write_file"):
            broker.open(file)
        assert [result.code for _, result in broker.map([file] * 2)] == ["unconfined"] * 2
        assert "read_file" not in broker.protections()
    assert not (tmp_path / "seen").exists()
    with broker_with(UNCONFINED) as broker, broker.open(file):
        assert (tmp_path / "seen").exists()


@pytest.mark.parametrize(("names", "error"), [({"read_files"}, ValueError), ("read_file", TypeError)])
def test_a_mistake_in_the_names_raises_at_once(names, error):
    with pytest.raises(error, match="read_file"):
        midashi.Broker(require=names)


def unconfined_command():
    worker = [sys.executable, "-P", os.fspath(ROOT / "tests" / "scripted_worker.py"), UNCONFINED]
    start = "from midashi.broker.cli import main; raise SystemExit(main())"
    return [
        *MIDASHI[:1],
        "-c",
        f"from midashi.broker.pool import launch; launch.default_command = lambda: {worker}; {start}",
    ]


def test_the_command_line_takes_require(monkeypatch):
    assert spawn("headings", "--require", "read_file,nothing", REPORT).returncode == 2
    monkeypatch.setattr("tests.hosts.support.MIDASHI", unconfined_command())
    done = spawn("headings", "--json", "--require", "read_file", "--require", "write_file", REPORT)
    assert (done.returncode, records(done)[0]["error"]["code"]) == (1, "unconfined")
    report = json.loads(spawn("doctor", "--json", "--require", "read_file").stdout)
    failed = [check["check"] for check in report["checks"] if check["required"] and not check["enforced"]]
    assert (report["ok"], failed) == (False, ["read_file"])


def test_the_sidecar_takes_require():
    with sidecar(unconfined_command(), "--require", "all") as client:
        assert client.error("open", path=str(REPORT))["data"] == {"code": "unconfined"}
