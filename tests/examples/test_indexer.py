import sys

from tests.hosts.support import REPORT_DOCX, ROOT, pdf_of
from tests.installing import output


def indexer(folder, *arguments):
    return output(
        sys.executable, "-X", "utf8", ROOT / "examples" / "indexer.py", folder / "index.db", *arguments
    )


def test_it_finds_sections_in_any_script_and_follows_changes(tmp_path):
    pdf_of("Tides", "潮の満ち引き", path=tmp_path / "a.PDF")
    pdf_of("Currents", path=tmp_path / "b.pdf")
    (tmp_path / "damaged.pdf").write_bytes(b"%PDF-1.7")
    (tmp_path / "report.docx").write_bytes(REPORT_DOCX.read_bytes())
    indexer(tmp_path, "add", tmp_path)
    assert indexer(tmp_path, "search", "tides", "about").splitlines() == [
        f"{tmp_path / 'a.PDF'}, page 1: Tides",
        "    [About] [Tides].",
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
