"""Each guard is tried on a file or a process that the test made."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import midashi
from midashi.broker import doctor
from midashi.broker.pool.process import Process
from tests.workers import (
    REPORT,
    eventually,
    is_gone,
    needs_linux,
    needs_posix,
    script,
    scripted_broker,
    titles,
    worker_of,
)

MEMORY = {"memory_bytes": 64 * 2**20}
WITHOUT = "from midashi.worker.system import {0}; {0}.restrict = lambda *_, **__: os.close(-1)"


@pytest.fixture(scope="module")
def broker():
    with scripted_broker() as shared:
        yield shared


def attempt(broker, folder, action):
    """Whether a worker that was taken over can do it. `path` is its document, and `other` a user's file."""
    path, other = folder / "document", folder / "other"
    other.write_text("private")
    opening = f"path, other, handle = {str(path)!r}, {str(other)!r}, input.descriptor"
    body = f"try: {action}\nexcept (OSError, ValueError, MemoryError): yield heading('refused')"
    path.write_bytes(script(body, opening=opening))
    with broker.open(path) as document:
        return titles(document.headings()) != ["refused"]


def require(broker, protection):
    with broker.open(script()) as document:
        if protection not in doctor.process_of(document).mechanisms:
            pytest.skip(f"this kernel has no {protection}")


@needs_linux
@pytest.mark.parametrize(
    "action",
    [
        "open(other).close()",
        "os.listdir(os.path.dirname(other))",
        "open(f'/proc/{os.getppid()}/cmdline').close()",
        f"open({str(Path(__file__))!r}).close()",
        "open(os.__file__).close()",
        "open(sys.executable).close()",
    ],
)
def test_landlock_keeps_a_users_files_unreadable_even_on_the_import_path(broker, tmp_path, action):
    require(broker, "landlock")
    assert not attempt(broker, tmp_path, action)


@pytest.fixture(scope="module")
def without_landlock():
    with scripted_broker(prelude=WITHOUT.format("landlock")) as shared:
        yield shared


@needs_linux
@pytest.mark.parametrize(
    "action",
    [
        "open(other).close()",
        "os.listdir('/usr/share')",
        "open(other + '.new', 'x').close()",
        "open(f'/proc/self/fd/{handle}', 'r+').close()",
        "os.unlink(other)",
        "os.rename(other, other + '.new')",
        "os.truncate(other, 0)",
        "os.fchmod(handle, 0o600)",
        "os.utime(handle)",
        "fcntl.flock(handle, fcntl.LOCK_SH)",
        "fcntl.lockf(handle, fcntl.LOCK_SH)",
        "fcntl.ioctl(handle, 0x541B, bytes(4))",
        "socket.socket().close()",
        "socket.socketpair()",
        "os.fork() or os._exit(0)",
        "os.execv('/bin/true', ['true'])",
        "os.kill(os.getppid(), 0)",
        "os.close(ctypes.CDLL(None).syscall(434, os.getppid(), 0))  # pidfd_open",
        "resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))",
        "mmap.mmap(-1, 4096)",
        "mmap.mmap(-1, 4096, mmap.MAP_PRIVATE | 0x100)",
        "os.close(ctypes.CDLL(None).memfd_create(b'hoard', 0))",
        "[os.close(n) for n in range(3, 20) if os.path.realpath(f'/proc/self/fd/{n}').count('pipe:')]",
    ],
)
def test_seccomp_alone_forbids_it(without_landlock, tmp_path, action):
    require(without_landlock, "seccomp")
    assert not attempt(without_landlock, tmp_path, action)


@needs_linux
def test_the_kernel_refuses_memory_that_the_watch_cannot_see(broker, tmp_path):
    assert attempt(broker, tmp_path, "bytes(2**29)")
    assert not attempt(broker, tmp_path, "bytes(2**31)")


@needs_linux
def test_memory_cannot_be_hidden_from_the_kernels_limit_by_making_it_read_only(broker):
    protecting = """
        memory = mmap.mmap(-1, 2**20, mmap.MAP_PRIVATE)
        address = ctypes.c_void_p(ctypes.addressof(ctypes.c_char.from_buffer(memory)))
        rights = mmap.PROT_READ | mmap.PROT_WRITE, mmap.PROT_READ, 0
        yield heading([ctypes.CDLL(None).mprotect(address, 2**20, each) for each in rights])
    """
    assert titles(broker.open(script(protecting)).headings()) == ["[0, -1, -1]"]


@needs_posix
def test_memory_that_is_filled_between_requests_counts(scripted):
    filling = """
        signal.signal(signal.SIGUSR1, lambda *_: latest.update(hoard=b"x" * 100 * 2**20))
    """
    document = scripted(worker={"memory_bytes": 100 * 2**20}).open(script(opening=filling))
    worker = worker_of(document)
    worker.send_signal(signal.SIGUSR1)
    assert eventually(lambda: is_gone(worker))
    assert document.headings(0).complete


def test_a_worker_imports_nothing_once_it_is_confined(broker):
    importing = "try: import wave\nexcept ImportError: yield heading('refused')"
    assert titles(broker.open(script(importing)).headings()) == ["refused"]


@needs_posix
@pytest.mark.parametrize(
    ("crash", "number"),
    [
        ("os.abort()", signal.SIGABRT),
        ("ctypes.string_at(0)", signal.SIGSEGV),
        ("faulthandler._stack_overflow()", signal.SIGSEGV),
    ],
)
def test_the_handlers_that_keep_macos_from_writing_a_crash_report_exit_in_place_of_dying(crash, number):
    code = f"from midashi.worker.system.posix import *; prepare_to_die(); exit_on_crash(); {crash}"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=False)
    assert done.returncode in (number, getattr(signal, "SIGBUS", number))


def test_every_step_of_this_systems_confinement_succeeds(broker):
    steps = {
        "linux": {"seccomp"},
        "darwin": {"seatbelt"},
        "win32": {"job", "no_child_processes", "no_privileges", "untrusted_integrity"},
    }
    with broker.open(script()) as document:
        assert doctor.process_of(document).mechanisms >= steps[sys.platform] | {
            "memory_limit",
            "orphan_guard",
        }


@needs_linux
def test_a_worker_has_no_privileges_and_leaves_no_core_dump(broker):
    facts = """
        sets = ctypes.create_string_buffer(24)
        ctypes.CDLL(None).capget(struct.pack("Ii", 0x20080522, 0), sets)
        yield heading((int.from_bytes(sets, "little"), resource.getrlimit(resource.RLIMIT_CORE)))
    """
    assert titles(broker.open(script(facts)).headings()) == ["(0, (0, 0))"]


@needs_linux
def test_where_a_protection_is_missing_the_work_goes_on_and_the_handshake_says_so(scripted, tmp_path):
    broker = scripted(prelude=f"{WITHOUT.format('landlock')}; {WITHOUT.format('seccomp')}")
    with broker.open(REPORT) as document:
        assert document.headings().complete
        assert doctor.process_of(document).mechanisms == {"memory_limit", "memory_watch", "orphan_guard"}
    assert attempt(broker, tmp_path, "open(other).close(); os.fchmod(handle, 0o600)")


def test_the_doctor_finds_the_memory_limit_and_termination_enforced(capsys):
    assert doctor.run(midashi.Limits.load(), as_json=True) == 0
    report = json.loads(capsys.readouterr().out)
    checks = {check["check"]: check for check in report["checks"]}
    assert checks["cancel_hung_worker"]["milliseconds"] > 0
    assert {"memory_watch", "memory_limit", "orphan_guard"} <= set(report["protections"])
    if sys.platform == "linux" and {"landlock", "seccomp"} <= set(report["protections"]):
        assert all(check["enforced"] for check in checks.values())


@needs_linux
def test_the_doctor_reports_what_is_not_enforced_and_fails_without_a_memory_limit(monkeypatch, capsys):
    prelude = "from midashi.worker import system; system.confine = lambda *_: ()"
    monkeypatch.setattr(doctor, "Broker", lambda _, limits: scripted_broker(prelude=prelude, worker=MEMORY))
    monkeypatch.setattr(Process, "memory", lambda _: 0)
    assert doctor.run(midashi.Limits.load(), as_json=False) == 1
    table = capsys.readouterr().out
    assert (table.count("FAILED"), table.count("not enforced")) == (1, 7)
