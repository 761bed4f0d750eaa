import asyncio
import runpy

import pytest

from fixtures.docx import docx, h
from tests.hosts.support import ROOT, pdf_of

documents = pytest.importorskip("langchain_core.documents")
Loader = runpy.run_path(ROOT / "examples" / "langchain_loader.py")["MidashiLoader"]


def test_each_passage_is_a_document_and_a_bad_file_costs_no_other(tmp_path, caplog):
    pdf, word = pdf_of("Tides", "Currents", path=tmp_path / "a.pdf"), tmp_path / "b.docx"
    word.write_bytes(docx(h(1, "Ports"), h(2, "Oban"), "It is sheltered. It is deep."))
    loader = Loader([pdf, tmp_path / "missing.pdf", word], max_chars=20)
    loaded = loader.load()
    in_pdf = {"source": str(pdf), "complete": True}
    in_word = {"source": str(word), "section": "Ports > Oban", "complete": True}
    assert [(document.page_content, document.metadata) for document in loaded] == [
        ("About Tides.", in_pdf | {"section": "Tides", "page": 0, "last_page": 0}),
        ("About Currents.", in_pdf | {"section": "Currents", "page": 1, "last_page": 1}),
        ("It is sheltered.", in_word),
        ("It is deep.", in_word),
    ]
    assert all(isinstance(document, documents.Document) for document in loaded)
    assert len({document.id for document in loaded}) == 4
    assert "missing.pdf was left out" in caplog.text
    assert asyncio.run(loader.aload()) == loaded
