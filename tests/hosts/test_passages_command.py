"""`midashi passages`."""

import json

import midashi
from fixtures.pdf import Pdf

from .support import REPORT_DOCX, REPORT_PDF, records, spawn


def test_it_prints_the_library_s_passages_and_goes_on_after_a_failure(broker, tmp_path):
    done = spawn("passages", "--max-chars", "80", REPORT_PDF, tmp_path / "missing.pdf", REPORT_DOCX)
    expected = [
        json.loads(json.dumps({"file": str(file), **passage.to_dict()}))
        for file, result in broker.map([REPORT_PDF, REPORT_DOCX], sections=True)
        for passage in result.passages(80)
    ]
    assert done.returncode == 1
    assert [record for record in records(done) if "error" not in record] == expected != []
    assert [record["error"]["code"] for record in records(done) if "error" in record] == ["unreadable"]


def test_its_default_length_is_the_library_s(run):
    lengths = [len(record["text"]) for record in records(run("passages", "--json", REPORT_DOCX))]
    assert lengths == [len(passage.text) for passage in midashi.sections(REPORT_DOCX).passages()]


def test_pages_keep_the_passages_that_touch_them(run, tmp_path):
    pdf = Pdf()
    for text in ("First.", "Second.", "Third."):
        pdf.page().add("P", text)
    pdf.save(tmp_path / "a.pdf")
    printed = records(run("passages", "--max-chars", "8", "--pages", "2", tmp_path / "a.pdf"))
    assert [(record["text"], record["first_page_index"]) for record in printed] == [("Second.", 1)]


def test_a_senseless_length_is_a_usage_error(run):
    done = run("passages", "--max-chars", "0", REPORT_PDF)
    assert (done.returncode, "from 1 up" in done.stderr) == (2, True)
