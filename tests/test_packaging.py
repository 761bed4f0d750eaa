"""An installed midashi works away from the checkout, and owns one top-level name."""

import json
import shutil
from pathlib import Path

import pytest

from .installing import ROOT, build_sdist, install, output

SAMPLES = [ROOT / "fixtures" / "report.pdf", ROOT / "fixtures" / "report.docx"]
FIND = """
import json, sys
from importlib.util import find_spec
print(json.dumps([find_spec(name) and find_spec(name).origin for name in sys.argv[1:]]))
"""


def git_url(folder):
    """A repository of the files as they stand, committed or not."""
    if not shutil.which("git"):
        pytest.skip("needs git")
    output("git", "init", "--bare", folder)
    git = ["git", f"--git-dir={folder}", f"--work-tree={ROOT}", "-c", "user.name=t", "-c", "user.email=t@t"]
    files = ["LICENSE", "README.md", "limits.toml", "pyproject.toml", "broker", "protocol", "src", "worker"]
    output(*git, "add", *files, cwd=ROOT)
    output(*git, "commit", "--no-gpg-sign", "--no-verify", "-m", "Snapshot", cwd=ROOT)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("publish", [build_sdist, git_url], ids=["wheel from the sdist", "git URL"])
def test_it_installs_and_runs_outside_the_checkout(publish, tmp_path, broker):
    scripts = install(publish(tmp_path / "published"), tmp_path / "environment")

    printed = output(scripts / "midashi", "headings", "--json", *SAMPLES, cwd=tmp_path)
    found = [[heading["title"] for heading in json.loads(line)["headings"]] for line in printed.splitlines()]
    assert all(found)
    assert found == [[heading.title for heading in outline.headings] for _, outline in broker.map(SAMPLES)]

    names = ["midashi", "broker", "worker", "protocol", "fixtures"]
    origin, *bare = json.loads(output(scripts / "python", "-c", FIND, *names, cwd=tmp_path))
    assert Path(origin).is_relative_to(tmp_path)
    assert Path(origin).with_name("py.typed").is_file()
    assert bare == [None] * 4
