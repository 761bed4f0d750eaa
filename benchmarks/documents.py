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
_HUGE_XML = 10 * MIB
_SMALLEST_BATCH = 10


@dataclass
class Documents:
    """A named file is timed alone. So are a folder's books, and its tagged PDFs are also one batch."""

    pdfs: list[Path] = field(default_factory=list)
    words: list[Path] = field(default_factory=list)
    batches: dict[str, list[Path]] = field(default_factory=dict)

    def add(self, path: Path) -> None:
        if path.is_dir():
            self._add_folder(path)
        else:
            (self.words if path.suffix.lower() == ".docx" else self.pdfs).append(path)

    def _add_folder(self, folder: Path) -> None:
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        tagged = [path for path in files if path.suffix.lower() == ".pdf" and _tagged_pages(path)]
        if len(tagged) >= _SMALLEST_BATCH:
            self.batches[f"{len(tagged)} in {folder.name}"] = tagged
        books = list(filter(is_book, tagged))
        # A few long files in a mixed collection belong to its batch alone.
        self.pdfs += books if 2 * len(books) >= len(tagged) else []
        self.words += (path for path in files if path.suffix.lower() == ".docx" and is_book(path))


def is_book(path: Path) -> bool:
    return (
        _xml_bytes(path) >= _BOOK_XML
        if path.suffix.lower() == ".docx"
        else _tagged_pages(path) >= _BOOK_PAGES
    )


def is_huge(word: Path) -> bool:
    return _xml_bytes(word) >= _HUGE_XML


def _tagged_pages(path: Path) -> int:
    pymupdf.TOOLS.mupdf_display_errors(False)
    with suppress(pymupdf.FileDataError), pymupdf.open(path) as pdf:
        if not pdf.needs_pass and pdf.xref_get_key(pdf.pdf_catalog(), "StructTreeRoot")[0] != "null":
            return pdf.page_count
    return 0


def _xml_bytes(path: Path) -> int:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return main_part(archive).file_size
    return 0
