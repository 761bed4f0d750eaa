"""Workers end with their host, and leave it as they found it."""

import ctypes
import os
import subprocess
import sys
import time

import psutil
import pytest

import midashi
from tests.hosts.support import suspended
from tests.workers import (
    REPORT,
    counting,
    eventually,
    host,
    is_gone,
    needs_linux,
    needs_posix,
    output_of,
    titles,
)

STUCK = """
    broker = scripted_broker(worker={"operation_seconds": 100})
    hung(document := broker.open(script("hang()")))
    eventually(lambda: len(processes_of(broker)) == 2)
"""
REPORT_WORKERS = "    print(*(each.pid for each in psutil.Process().children(recursive=True)))\n    input()\n"


def read_processes(process):
    return [psutil.Process(int(pid)) for pid in process.stdout.readline().split()]


def all_end(processes):
    try:
        return eventually(lambda: all(map(is_gone, processes)))
    finally:
        for process in processes:
            if not is_gone(process):
                process.kill()


@pytest.mark.parametrize("ending", ["killed", "returns"])
def test_no_worker_is_left_however_the_host_ends(ending):
    with host(STUCK + REPORT_WORKERS) as process:
        workers = read_processes(process)
        if ending == "returns":
            assert process.communicate("\n", timeout=30)[0] == ""
    assert len(workers) >= 2
    assert all_end(workers)


@needs_posix
def test_a_fork_of_the_host_does_not_keep_the_workers_alive():
    fork = """
    import warnings; warnings.simplefilter("ignore")
    if not os.fork(): print("forked"); sys.stdin.read(); os._exit(0)
    """
    with host(STUCK + REPORT_WORKERS + fork + "time.sleep(100)") as process:
        workers = read_processes(process)
        print(file=process.stdin, flush=True)
        assert process.stdout.readline() == "forked\n"
        process.kill()
        assert all_end(workers)


@needs_posix
def test_a_fork_gets_workers_of_its_own_and_its_exit_spares_the_parents():
    code = """
        import warnings; warnings.simplefilter("ignore", DeprecationWarning)
        document = scripted_broker().open(script())
        worker, outline = worker_of(document), midashi.headings(REPORT)
        if not os.fork():
            print(worker_of(document) != worker, midashi.headings(REPORT) == outline)
            sys.exit()
        os.wait()
        print(worker_of(document) == worker)
    """
    assert output_of(code).split() == ["True"] * 3


@needs_posix
def test_signal_handlers_stay_the_hosts_and_its_choices_do_no_harm():
    code = """
        import signal, socket
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        socket.setdefaulttimeout(0.001)
        handlers = lambda: [signal.getsignal(number) for number in signal.Signals]
        before = handlers()
        document = scripted_broker().open(script())
        (worker := worker_of(document)).kill()
        eventually(lambda: is_gone(worker))
        print(worker_of(document) != worker, before == handlers())
    """
    assert output_of(code) == "True True"


@needs_posix
def test_the_watchdog_for_systems_without_a_death_signal_kills_a_process_stuck_in_native_code():
    code = "from midashi.worker.system.posix import *; start_watchdog(os.dup(0)); print(flush=True); 9**9**99"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], start_new_session=True, **pipes) as process:
        process.stdout.readline()
        family = [psutil.Process(process.pid), *psutil.Process(process.pid).children()]
        process.stdin.close()
        assert len(family) == 2
        assert all_end(family)


def test_the_host_imports_no_parser():
    code = f"""
        import sys, midashi
        midashi.sections({str(REPORT)!r}), midashi.headings({str(REPORT.with_suffix(".docx"))!r})
        parsers = ("pikepdf", "pypdfium2", "lxml", "msoffcrypto", "PIL", "midashi.worker")
        assert not [name for name in sys.modules if name.startswith(parsers)]
    """
    subprocess.run([sys.executable, "-c", "if True:" + code], check=True)


def test_a_worker_imports_nothing_from_the_working_directory(tmp_path):
    for name in ("pikepdf", "msgpack", "sitecustomize"):
        (tmp_path / f"{name}.py").write_text("import os; os._exit(9)")
    code = """
        broker = midashi.Broker
        sys.path[:0] = ["", ".", os.getcwd()]
        print(broker().open(REPORT).headings().complete)
    """
    assert output_of(code, cwd=tmp_path) == "True"


@needs_linux
def test_a_worker_runs_no_user_package_from_the_working_directory_for_want_of_a_home(tmp_path):
    planted = tmp_path / "~/.local/lib" / f"python3.{sys.version_info.minor}" / "site-packages"
    planted.mkdir(parents=True)
    (planted / "planted.pth").write_text("import os; os._exit(9)")
    # As for a user with no passwd entry. A virtual environment's own Python never reads a user's packages.
    no_entry = "import pwd, site; pwd.getpwuid = {}.__getitem__; site.main()"
    start = f"{no_entry}; from midashi.worker.main import main; main()"
    code = f"""
        command = [sys._base_executable, "-S", "-P", "-c", {start!r}]
        print(midashi.Broker(worker_command=command).open(REPORT).page_count)
    """
    assert output_of(code, cwd=tmp_path) == "4"


@needs_linux
def test_a_worker_loads_no_library_from_the_working_directory(tmp_path):
    (tmp_path / "libc.so.6").write_text("planted")
    code = """
        os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH", "") + ":."
        print(midashi.headings(REPORT).complete)
    """
    assert output_of(code, cwd=tmp_path) == "True"


def test_parsers_that_were_installed_without_bytecode_are_compiled_only_once(monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path))
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    with midashi.Broker(1) as broker:
        broker.open(REPORT)
    assert list(tmp_path.rglob("pikepdf/__init__.*.pyc"))


def test_an_application_that_is_started_as_its_own_worker_does_not_multiply():
    code = "print(midashi.Broker().submit_open(REPORT).exception())"
    assert "itself started as a worker" in output_of(code, env=os.environ | {"MIDASHI_WORKER": "1"})


def test_a_process_that_was_started_early_is_the_one_that_the_broker_uses():
    code = """
        from midashi.broker.pool import launch
        launch.prestart()
        (early,) = psutil.Process().children()
        with midashi.Broker() as broker, broker.open(REPORT):
            print(any(early in (process, process.parent()) for process in processes_of(broker)))
        launch.prestart()
    """
    assert output_of(code) == "True"


def test_a_hosts_own_subclass_of_our_error_does_no_harm():
    code = """
        class Mine(midashi.Error): pass
        class Impostor(midashi.Error): code = "unsupported_format"
        from midashi.broker.schema import json_schema
        json_schema()
        print(type(midashi.Broker().submit_open(b"text").exception()).__name__)
    """
    assert output_of(code) == "UnsupportedFormatError"


@needs_posix
def test_a_first_call_imports_nothing_whose_lock_a_fork_could_inherit():
    code = """
        headings = midashi.headings
        loaded = set(sys.modules)
        headings(REPORT)
        print(sorted(sys.modules.keys() - loaded))
    """
    assert output_of(code) == "[]"


@needs_posix
@pytest.mark.parametrize(
    ("call", "module"),
    [
        ("midashi.headings(REPORT).complete", "midashi.broker.failures"),
        ("bool(midashi.Broker(1).open(REPORT).render(0, 0.1).png())", "PIL._binary"),
        ("bool(midashi.Broker(1).open(REPORT).render(0, 0.1).png())", "PIL.ImageChops"),
    ],
)
def test_a_fork_during_another_threads_first_call_does_not_hang(call, module):
    code = f"""
        import signal, threading, warnings; warnings.simplefilter("ignore")
        importing = threading.Event()

        def slow_down(event, arguments):
            if event == "import" and arguments[0] == {module!r} and not importing.is_set():
                importing.set()
                time.sleep(0.5)

        sys.addaudithook(slow_down)
        threading.Thread(target=lambda: {call}).start()
        assert importing.wait(60)
        if not os.fork():
            signal.alarm(30)
            print({call})
            sys.exit()
        os.wait()
    """
    assert output_of(code) == "True"


@needs_posix
@pytest.mark.parametrize("workers_too", [False, True], ids=["host", "host and workers"])
def test_a_pause_is_not_blamed_on_the_file(workers_too):
    code = """
        broker = scripted_broker(worker={"operation_seconds": 1, "request_seconds": 2})
        future = broker.open(counting(2, 0.2)).submit()
        time.sleep(0.05); print("reading")
        print(titles(future.result()))
    """
    with host(code) as process:
        process.stdout.readline()
        own = psutil.Process(process.pid)
        with suspended(lambda: [own, *(own.children(recursive=True) if workers_too else ())]):
            time.sleep(2.2)
        assert process.communicate(timeout=30)[0] == "['0', '1']\n"


def test_a_host_that_holds_the_interpreter_is_not_blamed_on_the_file(scripted):
    future = scripted(worker={"operation_seconds": 1}).open(counting(2, 0.2)).submit()
    time.sleep(0.05)
    ctypes.PyDLL("kernel32").Sleep(1500) if sys.platform == "win32" else ctypes.PyDLL(None).usleep(1_500_000)
    assert titles(future.result()) == ["0", "1"]
