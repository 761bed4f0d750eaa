import asyncio
import io
import threading

import psutil
import pytest

import midashi
from fixtures.contents import CHAPTERS, with_contents

from .support import REPORT_DOCX, REPORT_PDF, chapters, is_gone, needs_posix, pdf_of, suspended, wait_until

BOOK = pdf_of(*chapters(200))


def run_with_broker(scenario):
    """Run a scenario with a broker of its own, and a way to list that broker's workers."""
    others = set(psutil.Process().children(recursive=True))

    def workers():
        return set(psutil.Process().children(recursive=True)) - others

    async def main():
        async with midashi.AsyncBroker(workers=1) as broker:
            await scenario(broker, workers)

    asyncio.run(main())


def test_printed_contents_are_a_source():
    async def scenario(async_broker, _):
        async with await async_broker.open(with_contents().save()) as document:
            outline = await document.headings(source="contents")
        assert [(each.level, each.title) for each in outline.headings] == CHAPTERS
        async with await async_broker.open(REPORT_DOCX) as document:
            assert (await document.headings(source="contents")).headings == ()
            assert len((await document.sections(source="contents")).sections) == 1

    run_with_broker(scenario)


def test_the_calls_give_what_the_broker_s_do(broker):
    async def scenario(async_broker, _):
        with broker.open(REPORT_PDF) as expected:
            async with await async_broker.open(REPORT_PDF) as document:
                assert (document.format, document.title, document.page_count) == ("pdf", expected.title, 4)
                assert await asyncio.gather(
                    document.headings(),
                    document.headings(1, "bookmarks"),
                    document.sections(),
                    document.geometry(2),
                    document.render(0, scale=0.2, rotation=90),
                ) == [
                    expected.headings(),
                    expected.headings(1, "bookmarks"),
                    expected.sections(),
                    expected.geometry(2),
                    expected.render(0, scale=0.2, rotation=90),
                ]
        with pytest.raises(ValueError, match="closed"):
            await document.headings()
        with pytest.raises(midashi.UnsupportedFormatError):
            await async_broker.open(b"plain text")

    run_with_broker(scenario)


def test_streams_are_async_iterators_that_can_be_left_early():
    async def scenario(broker, _):
        document = await broker.open(BOOK)
        async with document.stream() as stream:
            await anext(stream)
        assert [part async for part in stream] == []
        assert [heading.title async for part in document.stream() for heading in part.headings] == chapters(
            200
        )
        assert sum([len(part.sections) async for part in document.stream_sections()]) == 200

    run_with_broker(scenario)


def test_map_gives_each_file_its_result_in_order(broker):
    files = [REPORT_DOCX, b"plain text", REPORT_PDF]

    async def scenario(async_broker, _):
        found = [pair async for pair in async_broker.map(files, sections=True)]
        assert [file for file, _ in found] == files
        assert found[1][1].code == "unsupported_format"
        assert found[::2] == list(broker.map(files[::2], sections=True))

    run_with_broker(scenario)


def test_the_loop_runs_while_open_waits_for_a_slow_file():
    loop_ran = threading.Event()

    class Slow(io.BufferedIOBase):
        content = io.BytesIO(BOOK)

        def read(self, size=-1):
            assert loop_ran.wait(30)
            return self.content.read(size)

    async def scenario(broker, _):
        asyncio.get_running_loop().call_later(0.01, loop_ran.set)
        assert (await broker.open(Slow())).page_count == 200

    run_with_broker(scenario)


@needs_posix
@pytest.mark.parametrize("call", ["headings", "stream"])
def test_cancelling_the_task_cancels_the_work(call):
    async def scenario(broker, workers):
        document = await broker.open(BOOK)
        calls = {"headings": document.headings, "stream": lambda: anext(document.stream())}
        with suspended(workers) as stuck:
            with pytest.raises(TimeoutError) as raised:
                await asyncio.wait_for(calls[call](), 0.2)
            assert not isinstance(raised.value, midashi.Error)
            await asyncio.to_thread(wait_until, lambda: any(map(is_gone, stuck)), 8)  # before the deadline
        assert (await document.headings(0)).headings[0].title == "Chapter 1"

    run_with_broker(scenario)


@needs_posix
def test_cancelling_the_task_stops_a_map_and_leaves_the_caller_s_token_alone():
    token = midashi.CancelToken()

    def has_stopped():
        return not any(thread.name.startswith("midashi-map") for thread in threading.enumerate())

    async def scenario(broker, workers):
        await broker.open(BOOK)
        with suspended(workers):
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(anext(broker.map([BOOK], cancel=token)), 0.2)
            await asyncio.to_thread(wait_until, has_stopped, 8)
        assert not token.is_set()

    run_with_broker(scenario)


def test_a_token_cancels_the_request_and_not_the_task():
    token = midashi.CancelToken()
    token.set()

    async def scenario(broker, _):
        with pytest.raises(midashi.CancelledError):
            await broker.open(BOOK, cancel=token)
        with pytest.raises(midashi.CancelledError):
            await anext(broker.map([BOOK], cancel=token))

    run_with_broker(scenario)
