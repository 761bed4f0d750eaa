"""Time midashi and its peers in turn, and check that they find the same headings.

Times are wall-clock medians with default settings. Install benchmarks/requirements.txt first.
"""

import argparse
import os
import platform
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from . import books, typesetters
from .compare import Comparison, Measurement, agree
from .documents import Documents, is_book, is_tagged, page_count, phrase_from
from .growth import measure_growth
from .interfaces import measure_interfaces
from .slowest import measure_slowest
from .table import Table
from .trial import ROOT, SAMPLE
from .viewing import measure_viewing

MADE = ROOT / "build" / "books"
# pymupdf4llm takes a good part of a second for a page.
_SAMPLE_FILES, _SAMPLE_PAGES = 8, 10


def main() -> None:
    arguments = _parse_arguments()
    documents = Documents()
    for path in arguments.paths or _own_documents():
        documents.add(path.resolve())
    print(_machine())
    for part in arguments.only:
        PARTS[part](documents, arguments.rounds)


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="FILE|FOLDER", help="default: books made once in build/books"
    )
    parser.add_argument("--rounds", type=int, default=3, help="turns that each tool takes (default: 3)")
    usual = [part for part in PARTS if part not in ("interfaces", "slowest")]
    only = "print only these tables (default: all but interfaces and slowest)"
    parser.add_argument("--only", nargs="+", choices=PARTS, default=usual, help=only)
    arguments = parser.parse_args()
    for path in arguments.paths:
        if not path.exists():
            parser.error(f"{path} does not exist")
    return arguments


def _own_documents() -> list[Path]:
    producers = typesetters.installed()
    pdfs = books.make_books(MADE, ("en", "ja"), producers) + books.make_books(MADE, ("en",), ("plain",))
    for headings in range(1, 41):
        books.make(MADE / "short" / f"{headings}.pdf", typesetters.plain, headings=headings)
    return [*pdfs, SAMPLE, *books.make_word_books(MADE), MADE / "short"]


def _machine() -> str:
    libraries = ("midashi", "pikepdf", "pypdfium2", "lxml", "pymupdf", "python-docx")
    versions = ", ".join(f"{name} {version(name)}" for name in libraries)
    return f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n{versions}"


def _headings(documents: Documents, rounds: int) -> None:
    table = Comparison("All headings", "PyMuPDF", rounds)
    measured = {path: table.time_and_weigh(path.name, "whole", str(path)) for path in documents.books}
    table.print_mean()
    for path in documents.pdfs:
        if path not in measured:
            table.time_and_weigh(path.name, "whole", str(path))
    _against_answers(measured)


def _streams(documents: Documents, rounds: int) -> None:
    ways = ("streamed", "midashi", "streamed"), ("through the sidecar", "midashi serve", "whole")
    for title, tool, job in ways:
        table = Comparison(f"All headings, {title}", "PyMuPDF", rounds, tool)
        for path in documents.books:
            table.time(path.name, job, str(path))
        table.print_mean()


def _first_pages(documents: Documents, rounds: int) -> None:
    for title, count in (("first page", 1), ("the first 100 pages, one request each", 100)):
        table = Comparison(f"Open and {title}", "PyMuPDF", rounds)
        for path in documents.books:
            table.time(path.name, "pages", str(path), count)


def _batches(documents: Documents, rounds: int) -> None:
    table = Comparison("Headings of tagged PDFs through `Broker.map`", "PyMuPDF", rounds)
    for name, paths in documents.batches.items():
        if tagged := [str(path) for path in paths if is_tagged(path)]:
            table.time(f"{len(tagged)} in {name}", "batch", *tagged)


def _sections(documents: Documents, rounds: int) -> None:
    table = Comparison("Sections", "PyMuPDF", rounds)
    for path in documents.books:
        table.time_and_weigh(path.name, "sections", str(path))
    table.print_mean()
    for name, paths in documents.batches.items():
        table.time(f"{len(paths)} in {name}, through `Broker.map`", "sections", *map(str, paths))


def _markdown(documents: Documents, _: int) -> None:
    table = Comparison("Sections of a sample, in one turn", "pymupdf4llm", 1)
    for name, paths in documents.batches.items():
        short = [path for path in paths if page_count(path) <= _SAMPLE_PAGES]
        if sample := short[:: max(len(short) // _SAMPLE_FILES, 1)][:_SAMPLE_FILES]:
            pages = sum(map(page_count, sample))
            table.time(f"{len(sample)} in {name}, with {pages} pages", "sections", *map(str, sample))


def _searches(documents: Documents, rounds: int) -> None:
    table = Comparison("Open and the first search", "PyMuPDF", rounds)
    for path in documents.books:
        table.time(path.name, "search", str(path), phrase_from(path, 0.5))
    table.print_mean()


def _word_files(documents: Documents, rounds: int) -> None:
    def compare(title: str, peer: str, job: str) -> dict[Path, Measurement]:
        table = Comparison(title, peer, rounds, "midashi on Word")
        return {path: table.time_and_weigh(path.name, job, str(path)) for path in documents.words}

    measured = compare("All headings of a Word file", "python-docx", "whole")
    compare("The same, against a bare parse of the main part", "lxml", "whole")
    compare("Sections of a Word file", "python-docx", "sections")
    _against_answers(measured)


def _cold_starts(documents: Documents, rounds: int) -> None:
    table = Comparison("`midashi headings` from a cold start", "PyMuPDF", 3 * rounds)
    for path in [path for path in documents.pdfs if not is_book(path)] or [SAMPLE]:
        table.time_cold(path)


def _slowest(documents: Documents, _: int) -> None:
    for name, paths in documents.batches.items():
        measure_slowest(name, paths)


def _against_answers(measured: dict[Path, Measurement]) -> None:
    table = Table("Answers and the host's memory", "Book", "Against its answer file", "Added to the host")
    for path, (found, memory) in measured.items():
        answers = books.answers(path)
        table.row(path.name, agree(found, answers) if answers else "", f"{memory.added:.0f} MiB")


PARTS: dict[str, Callable[[Documents, int], None]] = {
    "headings": _headings,
    "streams": _streams,
    "pages": _first_pages,
    "batch": _batches,
    "sections": _sections,
    "markdown": _markdown,
    "search": _searches,
    "viewing": lambda documents, _: measure_viewing(documents.books),
    "docx": _word_files,
    "cold": _cold_starts,
    "growth": lambda _, rounds: measure_growth(MADE, rounds),
    "interfaces": lambda documents, rounds: measure_interfaces(documents.pdfs, documents.words, rounds),
    "slowest": _slowest,
}

main()
