import sqlite3
import sys
from contextlib import closing

import midashi
from fixtures.pdf import Pdf
from tests.hosts.support import REPORT_DOCX, ROOT, pdf_of
from tests.installing import output


def indexer(folder, *arguments):
    return output(
        sys.executable, "-X", "utf8", ROOT / "examples" / "indexer.py", folder / "index.db", *arguments
    )


def test_it_finds_passages_in_any_script_and_follows_changes(tmp_path):
    pdf_of("Tides", "潮の満ち引き", path=tmp_path / "a.PDF")
    pdf_of("Currents", path=tmp_path / "b.pdf")
    (tmp_path / "damaged.pdf").write_bytes(b"%PDF-1.7")
    (tmp_path / "report.docx").write_bytes(REPORT_DOCX.read_bytes())
    indexer(tmp_path, "add", tmp_path)
    assert indexer(tmp_path, "search", "tides", "about").splitlines() == [
        f"{tmp_path / 'a.PDF'}, page 1: Tides",
        "    About [Tides].",
    ]
    assert "page 2: 潮の満ち引き" in indexer(tmp_path, "search", "満ち引き")
    assert "page 2: 潮の満ち引き" in indexer(tmp_path, "search", "潮")
    assert "report.docx: " in indexer(tmp_path, "search", "the")
    assert indexer(tmp_path, "search", 'NEAR("', "*") == ""

    pdf_of("Eddies", path=tmp_path / "a.PDF")
    (tmp_path / "b.pdf").unlink()
    indexer(tmp_path, "add", tmp_path)
    assert indexer(tmp_path, "search", "About", "Eddies").count("a.PDF") == 1
    assert indexer(tmp_path, "search", "About", "Tides") == indexer(tmp_path, "search", "Currents") == ""


def test_it_cites_the_page_of_the_phrase_and_not_that_of_its_section_or_passage(tmp_path):
    pdf = Pdf()
    pdf.page().add("H1", "Log")
    for text in ("Calm at dawn.", "灯台の光が見えた。", "Écueil to port."):
        pdf.page().add("P", text)
    pdf.save(tmp_path / "log.pdf")
    indexer(tmp_path, "add", tmp_path)
    for phrase, page in {"log": 1, "calm at": 2, "光が見えた": 3, "灯台": 3, "光": 3, "éc": 4}.items():
        assert f"log.pdf, page {page}: Log" in indexer(tmp_path, "search", phrase)


def test_it_reads_a_file_again_only_if_the_file_or_the_rules_have_changed(tmp_path):
    pdf_of("Tides", path=tmp_path / "a.pdf")
    assert indexer(tmp_path, "add", tmp_path).strip() == "New or changed files: 1"
    assert indexer(tmp_path, "add", tmp_path).strip() == "New or changed files: 0"
    with closing(sqlite3.connect(tmp_path / "index.db")) as database, database:
        size, time, rules = database.execute("SELECT stamp FROM files").fetchone()[0].split()
        database.execute("UPDATE files SET stamp = ?", [f"{size} {time} {int(rules) - 1}"])
    assert int(rules) == midashi.RULES_VERSION
    assert indexer(tmp_path, "add", tmp_path).strip() == "New or changed files: 1"
    assert indexer(tmp_path, "search", "About").count("a.pdf") == 1
