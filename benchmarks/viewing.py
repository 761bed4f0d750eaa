"""What a viewer waits for, on a document that is open already."""

import statistics
from functools import partial
from pathlib import Path

import midashi

from .documents import phrase_from
from .table import Table, milliseconds
from .trial import timed, watch_memory

_TILES, _PAGES = 40, 10
_TILE_SIDE, _TILE_SCALE = 512, 16


def measure_viewing(books: list[Path]) -> None:
    tile = f"A tile of {_TILE_SIDE} pixels at scale {_TILE_SCALE}: median (slowest) of {_TILES}"
    columns = tile, "A page at scale 2", "A page's text", "First search", "Second search", "Worker's peak"
    table = Table("Viewing", "Book", *columns)
    for path in books:
        with midashi.Broker() as broker, broker.open(path) as document:
            document.render(0, 0.1)
            tiles = _tile_times(document)
            pages = range(_TILES + 1, _TILES + 1 + _PAGES)
            picture = statistics.median(timed(partial(document.render, page, 2))[0] for page in pages)
            text = statistics.median(timed(partial(document.text, page))[0] for page in pages)
            first, second = (_search_time(document, phrase_from(path, share)) for share in (0.5, 0.25))
            memory = watch_memory(partial(_tile_times, document))
        tiles_cell = f"{milliseconds(statistics.median(tiles))} ({milliseconds(max(tiles))})"
        times = milliseconds(picture), milliseconds(text), first, second
        table.row(path.name, tiles_cell, *times, f"{memory.worker:.0f} MiB")


def _tile_times(document: midashi.Document) -> list[float]:
    """Each on another page and off the grid, so that nothing that the worker keeps can help."""
    times = []
    for count in range(1, _TILES + 1):
        width, height = document.geometry(count).size(_TILE_SCALE)
        left, top = (side * (0.2 + 0.5 * count / _TILES) for side in (width, height))
        clip = (left, top, left + _TILE_SIDE, top + _TILE_SIDE)
        times.append(timed(partial(document.render, count, _TILE_SCALE, clip=clip))[0])
    return times


def _search_time(document: midashi.Document, query: str) -> str:
    seconds, found = timed(partial(document.search, query))
    return f"{milliseconds(seconds)}, hits: {len(found.hits):,}"
