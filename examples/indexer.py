"""Search a folder's sections with SQLite FTS5.

python examples/indexer.py index.db add FOLDER
python examples/indexer.py index.db search WORDS...
"""

import argparse
import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import midashi

# Trigrams find words in Japanese and Chinese too, which have no spaces to split at.
TABLES = """
CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, path BLOB UNIQUE, stamp TEXT);
CREATE TABLE IF NOT EXISTS sections (id INTEGER PRIMARY KEY, file INTEGER, page INTEGER);
CREATE INDEX IF NOT EXISTS sections_by_file ON sections (file);
CREATE VIRTUAL TABLE IF NOT EXISTS texts USING fts5(heading, text, tokenize = 'trigram');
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
    with midashi.Broker() as broker:
        for path, result in broker.map(found, sections=True):
            if isinstance(result, midashi.Error):
                show(f"{path}: {result.message}", sys.stderr)
                continue
            if not result.complete:
                show(f"{path}: indexed, but incomplete ({result.unavailable_reason})", sys.stderr)
            with database:
                store(database, path, found[path], result.sections)


def forget(database, file):
    database.execute("DELETE FROM texts WHERE rowid IN (SELECT id FROM sections WHERE file = ?)", [file])
    database.execute("DELETE FROM sections WHERE file = ?", [file])
    database.execute("DELETE FROM files WHERE id = ?", [file])


def store(database, path, known, sections):
    file = database.execute("INSERT INTO files VALUES (NULL, ?, ?)", [os.fsencode(path), known]).lastrowid
    for section in sections:
        row = database.execute("INSERT INTO sections VALUES (NULL, ?, ?)", [file, section.first_page_index])
        database.execute(
            "INSERT INTO texts (rowid, heading, text) VALUES (?, ?, ?)",
            [row.lastrowid, " > ".join(section.path), section.text],
        )


def search(database, words):
    """The sections that have all the words. One that is too short for a trigram is looked for row by row."""
    phrases = " ".join('"' + word.replace('"', '""') + '"' for word in words if len(word) >= 3)
    tests = [("texts MATCH ?", phrases)] if phrases else []
    tests += [("instr(lower(heading || ' ' || text), lower(?))", word) for word in words if len(word) < 3]
    query = f"""
        SELECT path, page, heading, snippet(texts, 1, '[', ']', '...', 60)
        FROM texts JOIN sections ON sections.id = texts.rowid JOIN files ON files.id = file
        WHERE {" AND ".join(test for test, _ in tests)} ORDER BY rank LIMIT 20"""
    for path, page, heading, snippet in database.execute(query, [value for _, value in tests]):
        show(f"{os.fsdecode(path)}{'' if page is None else f', page {page + 1}'}: {heading}")
        show(f"    {snippet}")


def show(line, stream=sys.stdout):
    """A document's text must not steer the terminal."""
    print("".join(letter if letter.isprintable() else " " for letter in line), file=stream)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("database")
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("add").add_argument("folder", type=Path)
    actions.add_parser("search").add_argument("words", nargs="+")
    options = parser.parse_args()
    if options.action == "add" and not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder")
    sys.stdout.reconfigure(errors="backslashreplace")
    with closing(sqlite3.connect(options.database)) as database:
        database.executescript(TABLES)
        if options.action == "add":
            add(database, options.folder)
        else:
            search(database, options.words)


if __name__ == "__main__":
    main()
