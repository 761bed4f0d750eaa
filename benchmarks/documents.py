"""Which files are timed, and how."""

import zipfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import pymupdf

from .tools import main_part
from .trial import MIB

_BOOK_PAGES = 100
_BOOK_XML = MIB
_SMALLEST_BATCH = 10


@dataclass
class Documents:
    """A named file is timed alone. So are a folder's books, and its PDFs are also one batch."""

    pdfs: list[Path] = field(default_factory=list)
    words: list[Path] = field(default_factory=list)
    batches: dict[str, list[Path]] = field(default_factory=dict)
    """The PDFs of each folder that open with no password."""

    @property
    def books(self) -> list[Path]:
        return list(filter(is_book, self.pdfs))

    def add(self, path: Path) -> None:
        if path.is_dir():
            self._add_folder(path)
        else:
            (self.words if path.suffix.lower() == ".docx" else self.pdfs).append(path)

    def _add_folder(self, folder: Path) -> None:
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        pdfs = [path for path in files if path.suffix.lower() == ".pdf" and page_count(path)]
        if len(pdfs) >= _SMALLEST_BATCH:
            self.batches[f"{folder.parent.name}/{folder.name}"] = pdfs
        books = list(filter(is_book, pdfs))
        # A few long files in a mixed collection belong to its batch alone.
        self.pdfs += books if 2 * len(books) >= len(pdfs) else []
        self.words += (path for path in files if path.suffix.lower() == ".docx" and is_book(path))


def is_book(path: Path) -> bool:
    if path.suffix.lower() == ".docx":
        return _xml_bytes(path) >= _BOOK_XML
    return page_count(path) >= _BOOK_PAGES and is_tagged(path)


def is_tagged(path: Path) -> bool:
    with pymupdf.open(path) as pdf:
        return pdf.xref_get_key(pdf.pdf_catalog(), "StructTreeRoot")[0] != "null"


def page_count(path: Path) -> int:
    """0 for a PDF that does not open."""
    pymupdf.TOOLS.mupdf_display_errors(False)
    with suppress(RuntimeError), pymupdf.open(path) as pdf:
        return 0 if pdf.needs_pass else pdf.page_count
    return 0


def phrase_from(book: Path, share: float) -> str:
    """A query: the start of the longest line on the page that lies so far into the book."""
    with pymupdf.open(book) as pdf:
        line = max(pdf[int(share * pdf.page_count)].get_text().splitlines(), key=len)
    return " ".join(line.split()[:4])[:40]


def _xml_bytes(path: Path) -> int:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return main_part(archive).file_size
    return 0
