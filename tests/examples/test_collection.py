import json
import sys
from importlib.util import find_spec

import pytest

import midashi
from tests.hosts.support import REPORT_DOCX, ROOT, pdf_of
from tests.installing import output

pytestmark = pytest.mark.skipif(not find_spec("distributed"), reason="needs examples/requirements.txt")


def test_a_local_cluster_gives_what_one_broker_does(tmp_path, broker):
    for number in range(70):  # three batches
        pdf_of(f"Title {number}", path=tmp_path / f"{number:02}.pdf")
    pdf_of("Secret", path=tmp_path / "locked.pdf", password="pw")
    (tmp_path / "empty.pdf").touch()
    (tmp_path / "report.docx").write_bytes(REPORT_DOCX.read_bytes())

    printed = output(sys.executable, ROOT / "examples" / "collection.py", tmp_path)

    expected = [record(path, result) for path, result in broker.map(sorted(tmp_path.iterdir()))]
    assert [json.loads(line) for line in printed.splitlines()] == json.loads(json.dumps(expected))


def record(path, result):
    if isinstance(result, midashi.Error):
        return {"file": str(path), "error": {"code": result.code, "message": result.message}}
    return {"file": str(path), **result.to_dict(), "error": None}
