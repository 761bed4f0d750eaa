"""Time midashi and its peers in turn, and check that they find the same headings.

Times are wall-clock medians with default settings. Install benchmarks/requirements.txt first.
"""

import argparse
import os
import platform
from importlib.metadata import version
from pathlib import Path

from . import books, typesetters
from .compare import Comparison, Outcome, agree
from .documents import Documents, is_book, is_huge
from .growth import measure_growth
from .interfaces import measure_interfaces
from .table import Table, verdict
from .trial import ROOT, SAMPLE

MADE = ROOT / "build" / "books"
PARTS = ("whole", "pages", "batch", "sections", "docx", "cold", "growth")


def main() -> None:
    arguments = _parse_arguments()
    documents = Documents()
    for path in arguments.paths or _own_documents():
        documents.add(path.resolve())
    rounds, parts = arguments.rounds, arguments.only
    print(_machine())
    if arguments.interfaces:
        measure_interfaces(documents.pdfs, documents.words, rounds)
        return
    outcomes = {}
    if "whole" in parts:
        outcomes |= _whole_pdfs(documents.pdfs, rounds)
    if "pages" in parts:
        _first_pages(documents.pdfs, rounds)
    if "batch" in parts:
        _batches(documents.batches, rounds)
    if "sections" in parts:
        _sections(documents, rounds)
    if "docx" in parts:
        outcomes |= _word_files(documents.words, rounds)
    if "cold" in parts:
        _cold_starts([path for path in documents.pdfs if not is_book(path)] or [SAMPLE], rounds)
    _answers_and_memory(outcomes)
    if "growth" in parts:
        measure_growth(MADE, rounds)


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="FILE|FOLDER", help="default: books made once in build/books"
    )
    parser.add_argument("--rounds", type=int, default=3, help="turns that each tool takes (default: 3)")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="print only these tables")
    parser.add_argument(
        "--interfaces",
        action="store_true",
        help="instead, time sections, bookmarks and rendering through every interface",
    )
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


def _whole_pdfs(pdfs: list[Path], rounds: int) -> dict[Path, Outcome]:
    table = Comparison("All headings", "PyMuPDF", rounds)
    outcomes = {
        path: table.warm(path.name, 2 if is_book(path) else None, "whole", str(path)) for path in pdfs
    }
    table.mean([outcome.ratio for path, outcome in outcomes.items() if is_book(path)], 3)
    return outcomes


def _first_pages(pdfs: list[Path], rounds: int) -> None:
    for title, count, target in (("first page", 1, 0.8), ("the first 100 pages, one request each", 100, 1.5)):
        table = Comparison(f"Open and {title}", "PyMuPDF", rounds)
        for path in filter(is_book, pdfs):
            table.warm(path.name, target, "pages", str(path), count)


def _batches(batches: dict[str, list[Path]], rounds: int) -> None:
    table = Comparison("Tagged PDFs through `Broker.map`", "PyMuPDF", rounds)
    for name, paths in batches.items():
        table.warm(name, 1.5, "batch", *map(str, paths))


def _sections(documents: Documents, rounds: int) -> None:
    table = Comparison("Sections", "PyMuPDF", rounds)
    for path in filter(is_book, documents.pdfs):
        table.warm(path.name, None, "sections", str(path))
    for name, paths in documents.batches.items():
        table.warm(name, None, "sections", *map(str, paths))
    table = Comparison("Sections of a Word file", "python-docx", rounds)
    for path in documents.words:
        table.warm(path.name, 10 if is_book(path) else None, "sections", str(path))


def _word_files(words: list[Path], rounds: int) -> dict[Path, Outcome]:
    table = Comparison("All headings of a Word file", "python-docx", rounds)
    for path in words:
        table.warm(path.name, 20 if is_book(path) and not is_huge(path) else None, "whole", str(path))
    table = Comparison("The same, against a bare parse of the main part", "lxml", rounds)
    return {
        path: table.warm(path.name, 0.75 if is_huge(path) else None, "whole", str(path)) for path in words
    }


def _cold_starts(pdfs: list[Path], rounds: int) -> None:
    table = Comparison("`midashi headings` from a cold start", "PyMuPDF", 3 * rounds)
    for path in pdfs:
        table.cold(path, 0.8)


def _answers_and_memory(outcomes: dict[Path, Outcome]) -> None:
    table = Table(
        "Answers and memory", "Book", "Against its answer file", "Worker's peak", "Added to the host"
    )
    for path, (_, found, memory) in outcomes.items():
        if is_book(path):
            answers = books.answers(path)
            most = 150 if path.suffix.lower() == ".docx" else 200
            table.row(
                path.name,
                agree(found, answers) if answers else "",
                verdict(f"{memory.worker:.0f} MiB, under {most}", memory.worker < most),
                verdict(f"{memory.added:.0f} MiB, under 30", memory.added < 30),
            )


main()
