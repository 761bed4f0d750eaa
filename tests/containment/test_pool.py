"""Which process reads which document, and when."""

import concurrent.futures
import gc
import sys
import threading
import time

import psutil
import pytest

import midashi
from midashi.worker.rehearsal import rehearse
from tests.workers import (
    ENDLESS,
    LOCKED,
    NO_FORKS,
    counting,
    eventually,
    has_spare,
    is_gone,
    needs_linux,
    numbers,
    output_of,
    pdf_with,
    processes_of,
    script,
    scripted_broker,
    titles,
    worker_of,
    workers_of,
)

REUSE = {"documents_per_worker": 64}
# It gives its process's ID, and every file that this process has seen, as one that was taken over could.
SPY = """
    latest.setdefault("seen", []).append({name!r})
    def spy(): return heading((os.getpid(), sorted(set(latest["seen"]))))
"""


@pytest.mark.parametrize("prelude", ["", NO_FORKS], ids=["forks", "spares"])
def test_no_process_ever_holds_two_documents(scripted, prelude):
    broker, names = scripted(2, prelude), numbers(9)
    files = [script("yield spy()", opening=SPY.format(name=name)) for name in names]
    failing = script(opening=SPY.format(name="failed") + "    raise Error('unsupported_format')")
    outlines = [outline for _, outline in broker.map([*files[:3], failing, *files[3:6]])]
    assert outlines.pop(3).code == "unsupported_format"
    documents = [broker.open(file) for file in files[6:]]
    outlines += [document.headings() for document in documents * 2]
    reports = [eval(title) for title in titles(*outlines)]
    assert [seen for _, seen in reports] == [[name] for name in [*names, *names[6:]]]
    assert len({pid for pid, _ in reports}) == len({(pid, *seen) for pid, seen in reports})


def test_a_closed_documents_process_ends(scripted):
    with scripted().open(script()) as document:
        worker = worker_of(document)
    assert eventually(lambda: is_gone(worker))


@needs_linux
def test_workers_are_forks_of_a_template_that_holds_no_document(scripted, tmp_path):
    (path := tmp_path / "locked").write_bytes(script(opening=LOCKED))
    document = scripted().open(path, "open" + "sesame" * 3)
    template = worker_of(document).parent()
    assert (template.parent(), template.num_threads(), template.open_files()) == (psutil.Process(), 1, [])
    assert b"sesame" * 3 not in memory_of(template)


def memory_of(process):
    with open(f"/proc/{process.pid}/maps") as maps, open(f"/proc/{process.pid}/mem", "rb", 0) as memory:
        spans = [[int(edge, 16) for edge in line.split()[0].split("-")] for line in maps if " rw" in line]
        return b"".join(memory.seek(start) and memory.read(end - start) for start, end in spans)


@needs_linux
def test_a_worker_program_that_runs_threads_is_never_forked(scripted):
    prelude = "import threading; threading.Thread(target=time.sleep, args=[999], daemon=True).start()"
    assert worker_of(scripted(prelude=prelude).open(script())).parent() == psutil.Process()


@needs_linux
def test_the_templates_death_costs_no_request_and_its_forks_can_still_be_killed(scripted):
    broker = scripted(2)
    document = broker.open(script("hang()"))
    worker = worker_of(document)
    worker.parent().kill()
    assert titles(broker.open(pdf_with("Next")).headings(), broker.open(pdf_with("Last")).headings()) == [
        "Next",
        "Last",
    ]
    broker.close()
    assert eventually(lambda: is_gone(worker))


@needs_linux
def test_a_fork_is_killed_where_there_is_no_pidfd(scripted, monkeypatch):
    monkeypatch.delattr("os.pidfd_open")
    document = scripted().open(script("hang()"))
    worker = worker_of(document)
    assert document.submit(timeout=0.1).exception().code == "timeout"
    assert eventually(lambda: not worker.is_running())


def test_a_worker_may_serve_more_documents_if_the_limit_is_raised(scripted):
    broker = scripted(worker={"documents_per_worker": 3})
    files = [script("yield heading(os.getpid())")] * 4
    pids = [titles(outline) for file in files for _, outline in broker.map([file])]
    assert pids[0] == pids[1] == pids[2] != pids[3]


def test_more_documents_than_workers_stay_open_on_few_processes(scripted):
    broker = scripted(2)
    documents = [broker.open(pdf_with(str(number))) for number in range(6)]
    futures = [document.submit() for document in documents * 2]
    while concurrent.futures.wait(futures, timeout=0.001).not_done:
        assert sum(worker.file is not None for worker in workers_of(broker)) <= 2
    assert titles(*(future.result() for future in futures)) == numbers(6) * 2


def test_a_spare_takes_over_from_a_worker_that_crashed(scripted):
    broker = scripted()
    document = broker.open(script("os.abort()"))
    assert eventually(lambda: has_spare(broker))
    (spare,) = set(processes_of(broker)) - {worker_of(document)}
    assert document.submit().exception()
    assert worker_of(document) == spare


def test_two_workers_read_at_the_same_time(scripted):
    broker = scripted(2)
    with broker.open(ENDLESS).stream() as endless:
        next(endless)
        assert titles(broker.open(counting(2, 0)).headings()) == numbers(2)


def test_a_page_overtakes_the_whole_of_its_own_document(scripted):
    document = scripted().open(ENDLESS)
    with document.stream() as whole:
        next(whole)
        assert document.headings(4).headings[0].page_index == 4


def test_a_page_overtakes_another_documents_reading_every_time_and_costs_it_nothing(scripted):
    broker = scripted()
    others = [broker.open(script()) for _ in range(2)]
    with broker.open(script("while True: yield heading(os.getpid()); time.sleep(0.005)")).stream() as whole:
        parts = [next(whole)]
        for other in others * 3:
            assert other.headings(5, timeout=20).headings[0].page_index == 5
            parts.append(next(whole))
    assert len(set(titles(*parts))) == 1


def test_a_document_with_a_long_queue_does_not_starve_another(scripted):
    broker = scripted()
    other, busy = broker.open(script()), broker.open(counting(1, 0.02))
    queue = [busy.submit() for _ in range(3)]
    waiting = other.submit()
    while not waiting.done():
        queue.append(busy.submit())
        queue.pop(0).result()


def test_a_password_goes_only_to_a_new_worker_that_ends_with_the_document(scripted):
    broker = scripted(worker=REUSE)
    with broker.open(script()) as plain:
        used = worker_of(plain)
    with broker.open(script("yield heading(password)", opening=LOCKED), "sesame") as locked:
        worker = worker_of(locked)
        assert titles(locked.headings()) == ["sesame"]
    assert worker != used
    assert eventually(lambda: is_gone(worker))


def test_a_password_is_kept_from_a_worker_whose_file_needs_none(scripted):
    assert titles(scripted().open(script("yield heading(password)"), "sesame").headings()) == ["None"]


def test_a_password_with_undecodable_bytes_arrives_as_it_was_given(scripted):
    document = scripted().open(script("yield heading(ascii(password))", opening=LOCKED), "caf\udce9 潮")
    assert titles(document.headings()) == [ascii("caf\udce9 潮")]


def test_a_password_is_in_no_argument_environment_repr_or_error(scripted, monkeypatch, caplog):
    monkeypatch.setenv("MIDASHI_PASSWORD", "sesame")
    caplog.set_level("DEBUG")
    broker = scripted()
    document = broker.open(script("yield heading((sys.orig_argv, os.environ))", opening=LOCKED), "sesame")
    wrong = broker.submit_open(pdf_with("Secret", password="other"), "sesame")
    assert wrong.exception().code == "wrong_password"
    shown = [broker, document, workers_of(broker), document.headings(), wrong, wrong.exception(), caplog.text]
    assert "sesame" not in repr(shown)


def test_an_encrypted_document_outlives_its_worker(scripted):
    broker = scripted()
    document = broker.open(pdf_with("Secret", password="sesame"), "sesame")
    broker.open(script()).close()
    assert titles(document.headings()) == ["Secret"]


def test_a_worker_that_hit_a_quota_is_never_used_again(scripted):
    with scripted(worker=REUSE).open(script("yield Notice('token_limit', 0, 'Too many.')")) as document:
        worker = worker_of(document)
        assert document.headings().truncated
        assert worker_of(document) == worker
    assert eventually(lambda: is_gone(worker))


def test_idle_workers_go_away_with_their_template_and_the_document_goes_on(scripted):
    others = set(psutil.Process().children())
    document = scripted(worker={"idle_seconds": 0.3}).open(script())
    assert eventually(lambda: set(psutil.Process().children()) <= others)
    assert document.headings(0).complete


def test_an_idle_broker_and_its_worker_use_next_to_no_processor_time(scripted):
    others = set(threading.enumerate())
    worker = worker_of(document := scripted().open(script()))
    ours = {thread.native_id for thread in set(threading.enumerate()) - others}

    def spent():
        return worker.cpu_times()[:2], [each for each in psutil.Process().threads() if each.id in ours]

    def is_still():
        before = spent()
        time.sleep(0.3)
        return spent() == before

    assert eventually(is_still)
    document.close()


def test_a_broker_that_is_dropped_ends_its_workers_once_its_requests_are_done():
    others = set(psutil.Process().children())
    future = scripted_broker().open(script("time.sleep(0.1); yield heading('done')")).submit()
    gc.collect()
    assert titles(future.result()) == ["done"]
    assert eventually(lambda: set(psutil.Process().children()) <= others)


def test_closing_the_broker_ends_every_process_and_refuses_more_work(scripted):
    others = set(psutil.Process().children(recursive=True))
    broker = scripted()
    document = broker.open(script())
    processes = set(psutil.Process().children(recursive=True)) - others
    broker.close()
    assert all(map(is_gone, processes))
    for request in (
        document.headings,
        lambda: broker.open(script()),
        lambda: broker.map([]),
        broker.protections,
    ):
        with pytest.raises(ValueError, match="closed"):
            request()


def test_a_result_is_not_kept_by_the_broker(scripted):
    document = scripted().open(counting(3, 0))
    outline = document.headings(timeout=100, cancel=midashi.CancelToken())
    assert eventually(lambda: sys.getrefcount(outline) == 2)


@needs_linux
@pytest.mark.parametrize(("parser", "headings"), [("pdf", 5), ("docx", 2)])
def test_the_templates_own_samples_are_sound(parser, headings):
    batches = rehearse(parser)
    found = [item for batch in batches for item in batch.items if isinstance(item, midashi.Heading)]
    assert [heading.title[:7] for heading in found] == ["A title"] * headings
    assert not [notice for batch in batches for notice in batch.notices]


@needs_linux
@pytest.mark.parametrize("is_needed", [False, True])
def test_a_fork_takes_its_own_heap_ahead_unless_it_is_needed(is_needed):
    code = f"""
        import resource
        from midashi.worker.system.prefault import heaps, prefault
        memory = bytearray(b"x") * 2**24
        if not os.fork():
            prefault(heaps(), lambda: {is_needed})
            before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
            memory[::4096] = bytes(4096)
            print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before > 200)
            os._exit(0)
        os.wait()
    """
    assert output_of(code) == str(is_needed)
