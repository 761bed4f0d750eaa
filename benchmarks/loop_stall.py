"""How long an asyncio loop is kept from running while midashi reads a file.

    python -m benchmarks.loop_stall [FILE...]

With no file it makes a book of its own.
"""

import asyncio
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable
from pathlib import Path
from time import perf_counter

from midashi import AsyncBroker

from . import books
from .table import Table, milliseconds

_TICK_SECONDS = 0.001


async def longest_stall(work: Awaitable[object]) -> float:
    """The longest gap between the turns of a task that asks for one every millisecond."""
    task, longest = asyncio.ensure_future(work), 0.0
    while not task.done():
        before = perf_counter()
        await asyncio.sleep(_TICK_SECONDS)
        longest = max(longest, perf_counter() - before)
    task.result()
    return longest


async def read(path: Path, call: str) -> None:
    """All of one use, from starting the broker to closing it."""
    async with AsyncBroker() as broker, await broker.open(path) as document:
        if call == "map":
            await _drain(broker.map([path]))
        elif call.startswith("stream"):
            await _drain(getattr(document, call)())
        elif call == "render":
            await document.render(0, scale=3)
        else:
            await getattr(document, call)()


async def _drain(parts: AsyncIterator[object]) -> None:
    async for _ in parts:
        pass


async def measure(paths: list[Path]) -> None:
    calls = ("headings", "stream", "sections", "stream_sections", "map", "render")
    table = Table("The longest stall of an asyncio loop", "File", "Idle", *calls)
    for path in paths:
        possible = calls if path.suffix.lower() == ".pdf" else calls[:-1]
        idle = await longest_stall(asyncio.sleep(0.5))
        stalls = {call: await longest_stall(read(path, call)) for call in possible}
        cells = (milliseconds(stalls[call]) if call in stalls else "" for call in calls)
        table.row(path.name, milliseconds(idle), *cells)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(name) for name in sys.argv[1:]] or books.make_books(Path(folder), ("en",), ("plain",))
        asyncio.run(measure(paths))


if __name__ == "__main__":
    main()
