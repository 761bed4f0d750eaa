"""`midashi headings` and `midashi sections`: options, statuses and messages."""

import re

import pytest

import midashi
from fixtures.contents import with_contents
from fixtures.pdf import Pdf

from .support import REPORT_DOCX, REPORT_PDF, chapters, incomplete_pdf, pdf_of, records, spawn, titles


def test_the_version_is_the_package_s():
    assert spawn("--version").stdout == f"midashi {midashi.__version__}\n"


def test_a_tree_shows_levels_pages_and_printed_labels(run, tmp_path):
    pdf = Pdf("Tides")
    first, second = pdf.page(), pdf.page()
    first.add("H1", "Spring")
    first.add("H3", "New moon")
    second.add("H1", "Neap")
    pdf.label(0, S="/r")
    pdf.label(1, S="/D", St=2)
    pdf.save(tmp_path / "a.pdf")
    done = run("headings", "a.pdf", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == [
        'a.pdf  ("Tides", PDF, 2 pages)',
        "├─ H1 Spring (p. 1, printed i)",
        "│  └─ H3 New moon (p. 1, printed i)",
        "└─ H1 Neap (p. 2)",
    ]


def test_sections_are_indented_under_their_headings(run, tmp_path):
    done = run("sections", pdf_of("Spring", path=tmp_path / "a.pdf"))
    assert done.stdout.splitlines()[1:] == ["  H1 Spring (p. 1)", "      About Spring."]


def test_files_keep_their_order_around_options_and_failures(tmp_path):
    pdf_of("Z", path=tmp_path / "z.pdf")
    (tmp_path / "page.pdf").write_text("<!DOCTYPE html><html></html>")
    done = spawn("headings", "z.pdf", "missing.pdf", "--json", "page.pdf", REPORT_DOCX, "z.pdf", cwd=tmp_path)
    assert done.returncode == 1
    assert [(record["file"], record["error"] and record["error"]["code"]) for record in records(done)] == [
        ("z.pdf", None),
        ("missing.pdf", "unreadable"),
        ("page.pdf", "unsupported_format"),
        (str(REPORT_DOCX), None),
        ("z.pdf", None),
    ]
    assert set(records(done)[1]) == {"file", "error"}
    assert [line.split(": ")[1] for line in done.stderr.splitlines()] == ["missing.pdf", "page.pdf"]


def test_an_incomplete_file_exits_with_3_unless_another_failed(run, tmp_path):
    broken = incomplete_pdf(tmp_path / "broken.pdf")
    done = run("headings", broken, REPORT_PDF)
    assert done.returncode == 3
    assert "incomplete)" in done.stdout
    assert f"{broken}: " in done.stderr
    assert "[page_tree_broken]" in done.stderr
    assert run("headings", broken, tmp_path / "missing.pdf").returncode == 1


def test_could_not_verify_is_not_shown_as_no_headings(run, tmp_path):
    done = run("headings", "--pages", "2", incomplete_pdf(tmp_path / "broken.pdf"))
    assert "no heading could be verified" in done.stdout


def test_an_untagged_file_says_so_and_is_complete(run, tmp_path):
    pdf = Pdf(tagged=False)
    pdf.page().text("Only text")
    pdf.save(tmp_path / "plain.pdf")
    done = run("headings", tmp_path / "plain.pdf")
    assert done.returncode == 0
    assert "no headings" in done.stdout
    assert "[untagged]" in done.stderr


def test_a_batch_sums_up_its_remarks_and_names_each_file_that_went_wrong(run, tmp_path):
    pdf = Pdf(tagged=False)
    pdf.page().text("Only text")
    for name in "abc":
        pdf.save(tmp_path / f"{name}.pdf")
        incomplete_pdf(tmp_path / f"{name}-broken.pdf")
    done = run("headings", "--json", ".", cwd=tmp_path)
    *wrong, summed = done.stderr.splitlines()
    assert all(any(f"{name}-broken.pdf: " in line for line in wrong) for name in "abc")
    assert "[untagged]" not in "".join(wrong)
    assert re.fullmatch(r"midashi: 3 files, first in \S*a\.pdf: .* \[untagged\]", summed)
    assert done.stdout.count('"untagged"') == 3


def test_a_remark_that_a_batch_has_only_once_is_printed_as_for_one_file(run, tmp_path):
    pdf = Pdf(tagged=False)
    pdf.page().text("Only text")
    pdf.save(tmp_path / "a.pdf")
    alone = run("headings", tmp_path / "a.pdf").stderr
    assert run("headings", tmp_path / "a.pdf", REPORT_PDF).stderr == alone != ""


def test_printed_contents_are_labelled_as_the_source(run, tmp_path):
    with_contents().save(path := tmp_path / "book.pdf")
    for options in ([], ["--source", "contents"]):
        assert "from printed contents" in run("headings", *options, path).stdout


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "tags, bookmarks and printed contents"),
        (["--pages", "1"], "tags and bookmarks"),
        (["--source", "contents"], "printed contents"),
    ],
)
def test_with_no_headings_it_says_what_it_looked_for(run, tmp_path, options, words):
    pdf = Pdf(tagged=False)
    pdf.page().text("A letter")
    pdf.save(path := tmp_path / "letter.pdf")
    assert f"no headings: looked for {words})" in run("headings", *options, path).stdout


def test_bookmarks_are_labelled_as_the_source(run):
    assert "from bookmarks" in run("headings", "--source", "bookmarks", REPORT_PDF).stdout


def test_pages_count_from_one_and_may_be_open_ended(run, tmp_path):
    book = pdf_of(*chapters(9), path=tmp_path / "book.pdf")
    done = run("headings", "--json", "--pages", "8-, 2-3,3,5", book)
    assert titles(records(done)[0]) == [f"Chapter {number}" for number in (2, 3, 5, 8, 9)]
    assert done.stderr == ""


def test_pages_that_a_file_lacks_are_remarked_on(run):
    done = run("headings", "--pages", "99", REPORT_PDF, REPORT_DOCX)
    assert "The last page is 4" in done.stderr
    assert "read whole" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--pages", "0"], "Count from 1"),
        (["--pages", "3-1"], "rising range"),
        (["--pages", "1,,2"], "1-3,7"),
        (["--workers", "0"], "from 1 up"),
        (["--password-file", "missing.txt"], "missing.txt"),
        (["--password=hunter2"], "MIDASHI_PASSWORD"),
        (["--password", "hunter2"], "MIDASHI_PASSWORD"),
        (["--\x1b[2J"], "--\\x1b[2J"),
    ],
)
def test_a_mistake_exits_with_2_and_says_what_to_do(run, arguments, advice):
    done = run("headings", REPORT_PDF, *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert advice in done.stderr
    assert "hunter2" not in done.stderr


def test_a_limits_file_from_notepad_takes_effect(tmp_path):
    limits = tmp_path / "limits.toml"
    limits.write_bytes("\ufeff# 上限\r\n[response]\r\ntitle_units = 3\r\n".encode())
    done = spawn("headings", "--json", "--limits", limits, pdf_of("Spring", path=tmp_path / "a.pdf"))
    assert (done.returncode, titles(records(done)[0])) == (3, ["Spr"])


@pytest.mark.parametrize(
    ("content", "advice"),
    [(b"[pdf]\nform_dept = 3\n", "pdf.form_dept"), ("[pdf]\r\n".encode("utf-16"), "as UTF-8")],
)
def test_a_bad_limits_file_is_a_usage_error(tmp_path, content, advice):
    (tmp_path / "limits.toml").write_bytes(content)
    done = spawn("headings", "--limits", tmp_path / "limits.toml", REPORT_PDF)
    assert done.returncode == 2
    assert advice in done.stderr


@pytest.fixture
def locked(tmp_path):
    return pdf_of("Secret", path=tmp_path / "locked.pdf", password="合言葉 1")


def test_a_password_comes_from_the_environment(locked):
    done = spawn("headings", "--json", locked, REPORT_PDF, MIDASHI_PASSWORD="合言葉 1")
    assert (done.returncode, titles(records(done)[0])) == (0, ["Secret"])


def test_a_password_file_from_notepad_wins_over_the_environment(run, locked, tmp_path):
    (tmp_path / "password.txt").write_bytes("\ufeff合言葉 1\r\n".encode())
    done = run("headings", "--password-file", tmp_path / "password.txt", locked, MIDASHI_PASSWORD="other")
    assert done.returncode == 0


@pytest.mark.parametrize(("content", "advice"), [("pw".encode("utf-16"), "as UTF-8"), (b"\r\npw", "empty")])
def test_a_password_file_that_cannot_be_used_says_why(run, locked, tmp_path, content, advice):
    (tmp_path / "password.txt").write_bytes(content)
    done = run("headings", "--password-file", tmp_path / "password.txt", locked)
    assert done.returncode == 2
    assert advice in done.stderr


def test_with_no_terminal_a_locked_file_fails_and_says_how_to_give_a_password(run, locked):
    done = run("headings", "--json", locked)
    assert records(done)[0]["error"]["code"] == "password_required"
    assert "--password-file" in done.stderr


def test_a_wrong_password_is_named_and_not_shown(run, locked):
    done = run("headings", "--json", locked, MIDASHI_PASSWORD="hunter2")
    assert records(done)[0]["error"]["code"] == "wrong_password"
    assert "hunter2" not in done.stdout + done.stderr


def test_a_stray_space_after_a_password_is_pointed_out(run, locked):
    assert "ends with white space" in run("headings", locked, MIDASHI_PASSWORD="合言葉 1 ").stderr
