import os
import shutil
import subprocess
import sysconfig

import pytest

import midashi
from tests.hosts.support import MIDASHI, ROOT, chapters, pdf_of
from tests.installing import output

EXAMPLE = ROOT / "examples" / "node"

pytestmark = pytest.mark.skipif(
    not (shutil.which("node") and (EXAMPLE / "node_modules" / "typescript").is_dir()),
    reason="needs Node.js and `npm install --prefix examples/node`",
)

# The compiler fails where a line that is marked as an error is none.
TYPE_CHECKS = """
import type { Heading, Methods, Outline, RenderParams, SearchParams } from "./midashi.js";

declare const outline: Outline;
const rect: [number, number, number, number] | null = outline.headings[0].rect;
const box: Heading["rect"] = [1, 2, 3, 4];
const tile: RenderParams = { document: 1, page_index: 0, clip: [0, 0, 512, 512], priority: 1 };
const pages: Methods["headings"]["params"] = { document: 1, pages: [[0, 3]] };
// @ts-expect-error
const short: Heading["rect"] = [1, 2, 3];
// @ts-expect-error
const turned: RenderParams = { document: 1, page_index: 0, rotation: 45 };
// @ts-expect-error
const noQuery: SearchParams = { document: 1 };
// @ts-expect-error
const unknown: SearchParams = { document: 1, query: "a", regex: true };
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("node") / "example"
    shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("node_modules", "build"))
    (folder / "node_modules").symlink_to(EXAMPLE / "node_modules")
    (folder / "checks.ts").write_text(TYPE_CHECKS)
    path = os.pathsep.join((sysconfig.get_path("scripts"), os.environ["PATH"]))
    subprocess.run(
        [shutil.which("npm"), "run", "build"], cwd=folder, env=os.environ | {"PATH": path}, check=True
    )
    return folder / "build"


def test_it_compiles_on_the_schema_s_types_and_opens_cancels_streams_finds_and_closes(built, tmp_path):
    book = pdf_of(*chapters(1000), path=tmp_path / "本.pdf")
    hits = midashi.Broker(1).open(book).search("chapter 777").hits
    assert hits
    assert output("node", built / "client.js", book, "chapter 777", *MIDASHI).splitlines() == [
        f"midashi {midashi.__version__}",
        "opened a pdf",
        "sections cancelled",
        *(f"H1 {title}" for title in chapters(1000)),
        "1000 headings, complete",
        *(f"page 777 at {hit.rects[0][0]:.0f}, {hit.rects[0][1]:.0f}: {hit.excerpt}" for hit in hits),
        "closed",
        "the sidecar exited with 0",
    ]
