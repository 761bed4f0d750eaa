"""Each Python block in the docs runs as a script of its own, beside the samples or, the README's, above them.

A block that cannot run is marked `python notest`.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = {
    page: MarkdownIt().parse(page.read_text(encoding="utf-8"))
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
}
BLOCKS = {
    f"{page.name}:{token.map[0] + 1}": token.content
    for page, tokens in PAGES.items()
    for token in tokens
    if token.type == "fence" and token.info.strip() == "python"
}


@pytest.mark.parametrize("place", BLOCKS)
def test_the_example_runs(place, tmp_path):
    samples = tmp_path / "fixtures" if place.startswith("README") else tmp_path
    samples.mkdir(exist_ok=True)
    for sample in ("report.pdf", "report.docx"):
        shutil.copy(ROOT / "fixtures" / sample, samples)
    (tmp_path / "example.py").write_text(BLOCKS[place], encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "-W", "error", "example.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_lead_to_files(page):
    inline = [child for token in PAGES[page] for child in token.children or ()]
    targets = [urlsplit(token.attrGet("href") or token.attrGet("src") or "") for token in inline]
    assert [to.path for to in targets if not to.scheme and not (page.parent / to.path).exists()] == []
