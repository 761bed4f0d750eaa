"""Requests that take turns on one document give what each would give alone."""

import os
from contextlib import ExitStack, closing
from itertools import islice

import pytest

from midashi import Limits
from midashi.worker.formats import open_reader
from midashi.worker.input import Input
from tests.pdf.damaging import survey, with_a_fault_on_the_second_page


@pytest.fixture
def reader_of(tmp_path):
    def reader_of(data, **limits):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.pdf"
        path.write_bytes(data)
        input = opened.enter_context(closing(Input(os.open(path, os.O_RDONLY))))
        return opened.enter_context(closing(open_reader(input, None, True, Limits.load(pdf=limits))))

    with ExitStack() as opened:
        yield reader_of


def interrupted(reader, pages, by, after):
    paused = filter(None, reader.headings("tags", pages))
    items = list(islice(paused, after))
    list(reader.headings("tags", by))
    return [*items, *paused]


def alone(reader, pages):
    return list(filter(None, reader.headings("tags", pages)))


@pytest.mark.parametrize("fault", ["repaired", "object_unreadable"])
@pytest.mark.parametrize("pages", [[0, 2, 3], [0, 1, 2]])
@pytest.mark.parametrize("after", [0, 1, 2])
def test_a_fault_that_another_request_meets_changes_nothing(reader_of, fault, pages, after):
    data = with_a_fault_on_the_second_page(fault, pages=4)
    assert interrupted(reader_of(data), pages, [1], after) == alone(reader_of(data), pages)


@pytest.mark.parametrize("pages", [[0, 1], [0, 1, 2]])
def test_each_request_has_the_input_quota_to_itself(reader_of, pages):
    pdf = survey(5)
    data, quota = pdf.save(), {"input_bytes_per_document": 2 * len(pdf.pages[0].stream.data)}
    assert interrupted(reader_of(data, **quota), pages, [3, 4], 1) == alone(reader_of(data, **quota), pages)
