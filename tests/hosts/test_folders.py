"""Folders as people really keep them."""

import os
import subprocess
import sys

import pytest

from .support import MIDASHI, REPORT_DOCX, environment, needs_posix, pdf_of, records, spawn

PDF = pdf_of("Title")


def fill(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(PDF)


def outcomes(done):
    return {
        os.path.relpath(record["file"]).replace(os.sep, "/"): record["error"] and record["error"]["code"]
        for record in records(done)
    }


def test_documents_are_found_in_any_letter_case_and_companion_files_are_not(tmp_path):
    wanted = ["-dash.pdf", "B.PDF", "a b/[1] 100%.Pdf", "folder.pdf/in.pdf", "報告書/第1章.pdf"]
    fill(tmp_path, *wanted, "~$port.docx", "._B.PDF", ".DS_Store", "notes.txt", "old.doc")
    (tmp_path / "報告書" / "議事録.DOCX").write_bytes(REPORT_DOCX.read_bytes())
    done = spawn("headings", "--json", ".", cwd=tmp_path)
    assert done.returncode == 0
    assert list(outcomes(done)) == [*wanted, "報告書/議事録.DOCX"]
    assert "Passed over 2 " in done.stderr


def test_a_file_named_outright_is_read_whatever_its_name(run, tmp_path):
    fill(tmp_path, "download", "~$odd.docx")
    done = run("headings", "--json", "download", "~$odd.docx", cwd=tmp_path)
    assert [record["format"] for record in records(done)] == ["pdf", "pdf"]


def test_an_empty_folder_says_so(run, tmp_path):
    done = run("headings", tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    assert "holds no PDF or Word file" in done.stderr


def test_a_wildcard_that_the_shell_left_is_expanded(run, tmp_path):
    fill(tmp_path, "[a]1.pdf", "[a]2.pdf", "a3.pdf")
    done = run("headings", "--json", "[a]*.pdf", "*.docx", cwd=tmp_path)
    assert outcomes(done) == {"[a]1.pdf": None, "[a]2.pdf": None, "*.docx": "unreadable"}


@needs_posix
def test_loops_dead_links_and_a_fifo_neither_block_nor_repeat(run, tmp_path):
    fill(tmp_path, "sub/real.pdf")
    (tmp_path / "sub" / "up").symlink_to("..")
    for name, target in {"dead.pdf": "gone", "link.pdf": "sub/real.pdf", "self.pdf": "self.pdf"}.items():
        (tmp_path / name).symlink_to(target)
    os.mkfifo(tmp_path / "pipe.pdf")
    assert outcomes(run("headings", "--json", ".", cwd=tmp_path)) == {
        "dead.pdf": "unreadable",
        "link.pdf": None,
        "pipe.pdf": "unreadable",
        "self.pdf": "unreadable",
        "sub/real.pdf": None,
    }


@needs_posix
def test_a_subfolder_that_cannot_be_listed_fails_in_its_place(tmp_path):
    fill(tmp_path, "a.pdf", "locked/in.pdf", "z.pdf")
    (tmp_path / "locked").chmod(0)
    # Root reads any folder, unless it gives up that right.
    plain_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    done = subprocess.run(
        [*plain_user, *MIDASHI, "headings", "--json", "."],
        cwd=tmp_path,
        env=environment(),
        capture_output=True,
    )
    (tmp_path / "locked").chmod(0o700)
    assert list(outcomes(done).items()) == [("a.pdf", None), ("locked", "unreadable"), ("z.pdf", None)]
    assert b"cannot be listed: Permission denied" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("format", ["tree", "json", "markdown"])
def test_undecodable_and_hostile_names_are_read_and_spelled_out(tmp_path, format):
    names = [os.fsdecode("報告.pdf".encode("shift_jis")), "a\x1b]0;x\x07\n\u202efdp.pdf"]
    fill(tmp_path, *names)
    (tmp_path / "empty\x9b2J.pdf").touch()
    done = spawn("headings", "--format", format, ".", cwd=tmp_path)
    assert done.stdout.count("Title") == 2
    assert all(line.isprintable() for line in (done.stdout + done.stderr).split("\n"))
    assert len(done.stderr.splitlines()) == 1
    if format == "json":
        assert set(names) < set(outcomes(done))
