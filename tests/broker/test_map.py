import itertools

import pytest

import midashi
from fixtures.docx import docx, h
from fixtures.pdf import Pdf
from tests.workers import counting, eventually, is_gone, numbers, pdf_with, script, stuck_worker, titles


def summary(results):
    return [result.code if isinstance(result, midashi.Error) else titles(result) for _, result in results]


def test_results_come_in_order_and_a_bad_file_costs_only_itself(scripted, tmp_path):
    files = [counting(3, 0.1), tmp_path / "absent", script("os.abort()"), b"<html>", docx(h(1, "Word"))]
    results = list(scripted(2).map(files))
    assert [file for file, _ in results] == files
    assert summary(results) == [numbers(3), "unreadable", "worker_crashed", "unsupported_format", ["Word"]]


def test_an_endless_supply_of_files_is_taken_only_a_little_ahead(broker):
    taken, file = itertools.count(), pdf_with("One")
    results = broker.map(file for _ in taken)
    assert summary(itertools.islice(results, 3)) == [["One"]] * 3
    assert next(taken) <= 3 + 2 * 16


def test_closing_the_iterator_cancels_the_files_ahead(scripted):
    broker = scripted(worker={"operation_seconds": 100})
    results = broker.map([counting(1, 0.2), script("hang()")])
    next(results)
    worker = stuck_worker(broker)
    results.close()
    assert eventually(lambda: is_gone(worker))


def test_a_token_ends_the_batch(broker):
    token = midashi.CancelToken()
    results = broker.map([pdf_with("One")] * 3, cancel=token)
    next(results)
    token.set()
    with pytest.raises(midashi.CancelledError):
        next(results)


def test_the_timeout_is_for_each_file_and_not_for_its_wait_in_line(scripted):
    files = [script("while True: yield"), counting(1, 0)]
    assert summary(scripted().map(files, timeout=3)) == ["timeout", ["0"]]


def test_passwords_come_from_a_mapping_or_one_for_all(broker, tmp_path):
    paths = [tmp_path / name for name in "abc"]
    for path in paths:
        pdf_with(path.name, path=path, password=path.name)
    results = broker.map(paths, passwords={str(paths[0]): "a"}, password="b")
    assert summary(results) == [["a"], ["b"], "wrong_password"]


def test_a_function_is_asked_only_for_the_passwords_of_locked_files(broker):
    locked, asked = pdf_with("Locked", password="sesame"), []
    results = broker.map([pdf_with("Open"), locked], passwords=lambda file: asked.append(file) or "sesame")
    assert (summary(results), asked) == ([["Open"], ["Locked"]], [locked])


def test_pages_that_a_file_lacks_are_passed_over_and_a_word_file_is_read_whole(broker):
    files = [pdf_with(*"abcde"), pdf_with("a"), docx(h(1, "Word"))]
    pages = [range(3, 2**31), range(1, 2), range(4, 2, -1)]
    assert summary(broker.map(files, pages=pages)) == [["b", "d", "e"], [], ["Word"]]


def test_pages_keep_the_sections_that_touch_them(scripted):
    file = script("yield from [heading('a', 0), heading('b', 1), Text('text', 3), heading('c', 4)]")
    ((_, result),) = scripted().map([file], sections=True, pages=[range(2, 3)])
    assert [section.path for section in result.sections] == [("b",)]


def test_progress_names_the_file_and_the_page_reached(scripted):
    file, calls = script("yield heading(page=7)"), []
    list(scripted().map([file], progress=lambda *call: calls.append(call)))
    assert calls[-1] == (file, 7, 10)


@pytest.mark.parametrize("arguments", [{"files": "a.pdf"}, {"files": [], "pages": [1]}])
def test_a_mistake_in_the_arguments_raises_before_any_file_is_read(broker, arguments):
    with pytest.raises(TypeError):
        broker.map(**arguments)


@pytest.mark.parametrize("mode", ["rb", "r+b"])
def test_an_iterator_may_close_each_file_when_it_is_asked_for_the_next(broker, tmp_path, mode):
    def files():
        for name in numbers(12):
            pdf_with(name, path=tmp_path / name)
        for name in numbers(12):
            with open(tmp_path / name, mode) as file:
                yield file

    assert summary(broker.map(files())) == [[name] for name in numbers(12)]


def test_an_iterator_may_fill_one_buffer_again_and_again(broker):
    def files(buffer):
        for data in [pdf_with(name) for name in numbers(8)]:
            buffer[:] = data
            yield buffer

    assert summary(broker.map(files(bytearray()))) == [[name] for name in numbers(8)]


def test_an_iterator_may_delete_each_file_when_it_is_asked_for_the_next(broker, tmp_path):
    def files():
        for name in numbers(8):
            # Wine frees a deleted file's name only with its last handle, so no name is used twice.
            pdf_with(name, path=tmp_path / name)
            yield tmp_path / name
            (tmp_path / name).unlink()

    assert summary(broker.map(files())) == [[name] for name in numbers(8)]


def test_a_password_is_tried_on_the_file_that_asked_for_it_though_the_iterator_has_moved_on(broker):
    def files(buffer):
        for name in numbers(3):
            buffer[:] = pdf_with(name, password="sesame")
            yield buffer

    assert summary(broker.map(files(bytearray()), passwords=lambda _: "sesame")) == [["0"], ["1"], ["2"]]


def test_a_file_that_claims_billions_of_pages_costs_no_more_than_those_that_it_has(broker):
    pdf = Pdf()
    pdf.page().add("H1", "Only")
    pdf.page_tree["Count"] = 2**31 - 1
    ((_, outline),) = broker.map([pdf.save()], pages=[range(2**31), range(0, 2**31, 2)], repair=False)
    assert titles(outline) == ["Only"]
    assert [(notice.code, notice.page_index) for notice in outline.notices] == [("page_tree_broken", 1)]
