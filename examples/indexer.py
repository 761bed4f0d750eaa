"""Search a folder's passages with SQLite FTS5.

python examples/indexer.py index.db add FOLDER
python examples/indexer.py index.db search PHRASE...
"""

import argparse
import json
import os
import re
import sqlite3
import sys
from contextlib import closing
from itertools import islice
from pathlib import Path

import midashi

# Trigrams find words in Japanese and Chinese too, which have no spaces to split at.
TABLES = """
CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, path BLOB UNIQUE, stamp TEXT);
CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, file INTEGER, heading TEXT, pages TEXT);
CREATE INDEX IF NOT EXISTS passages_by_file ON passages (file);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(text, tokenize = 'trigram');
"""


def stamp(path):
    """Changes whenever reading the file again could give other sections."""
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns} {midashi.RULES_VERSION}"


def add(database, folder):
    folder = folder.resolve(strict=True)
    found = {
        path: stamp(path)
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in (".pdf", ".docx")
        and not path.name.startswith(("~$", "._"))
        and path.is_file()
    }
    with database:
        for file, name, known in database.execute("SELECT id, path, stamp FROM files").fetchall():
            path = Path(os.fsdecode(name))
            if found.get(path) == known:
                del found[path]
            elif path.is_relative_to(folder):
                forget(database, file)
    show(f"New or changed files: {len(found)}")
    with midashi.Broker() as broker:
        for path, result in broker.map(found, sections=True):
            if isinstance(result, midashi.Error):
                show(f"{path}: {result.message}", sys.stderr)
                continue
            if not result.complete:
                show(f"{path}: indexed, but incomplete ({result.unavailable_reason})", sys.stderr)
            with database:
                store(database, path, found[path], result)


def forget(database, file):
    database.execute("DELETE FROM words WHERE rowid IN (SELECT id FROM passages WHERE file = ?)", [file])
    database.execute("DELETE FROM passages WHERE file = ?", [file])
    database.execute("DELETE FROM files WHERE id = ?", [file])


def store(database, path, known, result):
    file = database.execute("INSERT INTO files VALUES (NULL, ?, ?)", [os.fsencode(path), known]).lastrowid
    for titles, text, pages in entries(result):
        values = [file, " > ".join(titles), json.dumps(pages)]
        row = database.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?)", values).lastrowid
        database.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", [row, text])


def entries(result):
    """Each title and each passage, with where in its text each block ends, and that block's page."""
    for section in result.sections:
        if heading := section.heading:
            yield section.path, heading.title, [(len(heading.title), heading.page_index)]
    for passage in result.passages():
        pages, end = [], 0
        for block in passage.blocks:
            end = passage.text.index(block.text, end) + len(block.text)
            pages.append((end, block.page_index))
        yield passage.path, passage.text, pages


def search(database, phrases):
    """The passages that have all the phrases. Trigrams narrow the search, but miss one of under 3 letters."""
    quoted = " ".join('"' + phrase.replace('"', '""') + '"' for phrase in phrases if len(phrase) >= 3)
    query = "SELECT path, heading, text, pages FROM words JOIN passages ON passages.id = words.rowid"
    query += " JOIN files ON files.id = file" + (" WHERE words MATCH ? ORDER BY rank" if quoted else "")
    patterns = [re.compile(re.escape(phrase), re.IGNORECASE) for phrase in phrases]
    for path, heading, text, pages in database.execute(query, [quoted] if quoted else []):
        if all(pattern.search(text) for pattern in patterns):
            yield os.fsdecode(path), heading, patterns[0].search(text), json.loads(pages)


def cite(path, heading, hit, pages):
    """A passage may cross pages, so the page is that of the block in which the hit starts."""
    start, end = hit.span()
    page = next((page for block_end, page in pages if start < block_end), None)
    show(f"{path}{'' if page is None else f', page {page + 1}'}: {heading}")
    show(f"    {hit.string[max(0, start - 40) : start]}[{hit[0]}]{hit.string[end : end + 40]}")


def show(line, stream=sys.stdout):
    """A document's text must not steer the terminal."""
    print("".join(letter if letter.isprintable() else " " for letter in line), file=stream)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("database")
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("add").add_argument("folder", type=Path)
    actions.add_parser("search").add_argument("phrases", nargs="+")
    options = parser.parse_args()
    if options.action == "add" and not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder")
    sys.stdout.reconfigure(errors="backslashreplace")
    with closing(sqlite3.connect(options.database)) as database:
        database.executescript(TABLES)
        if options.action == "add":
            add(database, options.folder)
        else:
            for found in islice(search(database, options.phrases), 20):
                cite(*found)


if __name__ == "__main__":
    main()
