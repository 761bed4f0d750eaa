import shutil

import pytest

from tests.hosts.support import MIDASHI, ROOT, chapters, pdf_of
from tests.installing import output

EXAMPLE = ROOT / "examples" / "node"

pytestmark = pytest.mark.skipif(
    not (shutil.which("node") and (EXAMPLE / "node_modules").is_dir()),
    reason="needs Node.js and `npm install --prefix examples/node`",
)


def test_it_opens_cancels_streams_and_closes(tmp_path):
    book = pdf_of(*chapters(1000), path=tmp_path / "本.pdf")
    assert output("node", EXAMPLE / "client.js", book, *MIDASHI).splitlines() == [
        "opened a pdf",
        "sections cancelled",
        *(f"H1 {title}" for title in chapters(1000)),
        "1000 headings, complete",
        "closed",
        "the sidecar exited with 0",
    ]
