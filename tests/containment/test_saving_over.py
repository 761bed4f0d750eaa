"""The user can save over a file that we have read or are reading. Only Windows could object."""

import asyncio
import sys

import pytest

import midashi
from fixtures.docx import docx, h
from tests.workers import pdf_with, titles

BUILDERS = pytest.mark.parametrize("build", [pdf_with, lambda title: docx(h(1, title))], ids=["pdf", "docx"])


def save_alone(path, data):
    """As a program does that shares the file with nobody."""
    if sys.platform == "win32":
        import _winapi

        _winapi.CloseHandle(
            _winapi.CreateFile(str(path), _winapi.GENERIC_WRITE, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
        )
    path.write_bytes(data)


@pytest.mark.timeout(600)
def test_as_soon_as_it_is_closed_a_hundred_times_of_a_hundred(limited, tmp_path):
    # Where workers are not forks, using them again makes this quick. The next test ends one each time.
    broker, path = limited(worker={"documents_per_worker": 10}), tmp_path / "draft.pdf"
    path.touch()
    for number in range(100):
        save_alone(path, pdf_with(str(number)))
        with broker.open(path) as document:
            assert titles(document.headings()) == [str(number)]


@BUILDERS
def test_as_soon_as_any_call_that_reads_it_has_returned(broker, tmp_path, build):
    async def read_in_a_loop(path):
        async with midashi.AsyncBroker(1) as other:
            async with await other.open(path) as document:
                outline = await document.headings()
            save_alone(path, build("Meanwhile"))
        return outline

    def read_and_draw(path):
        with broker.open(path) as document:
            if document.page_count:
                document.render(0, 0.1)
            return document.headings()

    (path := tmp_path / "draft").touch()
    ways = midashi.headings, lambda path: next(broker.map([path]))[1], read_and_draw
    for number, read in enumerate([*ways, lambda path: asyncio.run(read_in_a_loop(path))]):
        save_alone(path, build(str(number)))
        assert titles(read(path)) == [str(number)]


@BUILDERS
def test_while_it_is_open_and_the_next_request_says_so(broker, tmp_path, build):
    (path := tmp_path / "draft").write_bytes(build("First"))
    with broker.open(path) as document:
        assert document.sections().complete
        path.write_bytes(build("The second draft"))
        with pytest.raises(midashi.SourceChangedError):
            document.headings()
