"""Make long books in several scripts, by every typesetter that is installed.

A book is named LANGUAGE-TYPESETTER.pdf, and LANGUAGE.json lists its headings. Books that exist are kept.
"""

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from . import typesetters
from .manuscript import LANGUAGES, ManuscriptBlock, manuscript

HEADINGS = 700
Typesetter = Callable[[list[ManuscriptBlock], str, Path], None]


def make_books(folder: Path, codes: Sequence[str], producers: Sequence[str]) -> list[Path]:
    books = []
    for code in codes:
        headings = [block for block in manuscript(LANGUAGES[code], HEADINGS) if block.level]
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{code}.json").write_text(json.dumps(headings, ensure_ascii=False), encoding="utf-8")
        books += (make(folder / f"{code}-{name}.pdf", getattr(typesetters, name), code) for name in producers)
    return books


def make_word_books(folder: Path) -> list[Path]:
    edited = partial(typesetters.word, run_per_word=True)
    return [make(folder / "en-word.docx", typesetters.word), make(folder / "en-edited.docx", edited)]


def make(target: Path, typeset: Typesetter, code: str = "en", headings: int = HEADINGS) -> Path:
    if not target.exists():
        print(f"Making {target}", file=sys.stderr)
        target.parent.mkdir(parents=True, exist_ok=True)
        unfinished = target.resolve().with_suffix(".part")
        typeset(manuscript(LANGUAGES[code], headings), code, unfinished)
        unfinished.replace(target)
    return target


def answers(book: Path) -> list[tuple[int, str]] | None:
    """The headings that a book was made with, where its answer file stands beside it."""
    path = book.with_name(f"{book.stem.partition('-')[0]}.json")
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else None


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.books", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--languages", nargs="+", choices=LANGUAGES, default=list(LANGUAGES))
    available = typesetters.installed()
    parser.add_argument("--typesetters", nargs="+", choices=available, default=available)
    arguments = parser.parse_args()
    make_books(arguments.folder, arguments.languages, arguments.typesetters)
