"""A document's text stays text, in every format and on every console."""

import html
import subprocess

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from fixtures.pdf import Pdf
from midashi.broker.cli import markdown

from .support import MIDASHI, environment, pdf_of, records, spawn, titles

HOSTILE = "a\x07\x7f\x9b2J\u202e\u2066z\x1b[2J"
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.fixture
def hostile(tmp_path):
    pdf = Pdf(HOSTILE)
    page = pdf.page()
    page.text("Body")
    pdf.bookmark(HOSTILE, page.at(0, 792))
    pdf.label(0, P=HOSTILE)
    pdf.save(tmp_path / "hostile.pdf")
    return tmp_path / "hostile.pdf"


@pytest.mark.parametrize("command", ["headings", "sections"])
@pytest.mark.parametrize("format", ["tree", "json", "markdown"])
def test_no_control_or_override_reaches_the_terminal(run, hostile, command, format):
    done = run(command, "--format", format, "--source", "bookmarks", hostile)
    assert "2J" in done.stdout
    assert all(line.isprintable() for line in (done.stdout + done.stderr).split("\n"))


@pytest.mark.parametrize("encoding", ["cp437", "cp932"])
def test_a_legacy_console_loses_nothing(tmp_path, encoding):
    file = pdf_of("見出し é", path=tmp_path / "報告.pdf")
    record = records(spawn("headings", "--json", file, PYTHONIOENCODING=encoding))[0]
    assert (record["file"], titles(record)) == (str(file), ["見出し é"])
    tree = spawn("headings", file, PYTHONIOENCODING=encoding).stdout
    assert "`- H1 見出し é".encode(encoding, "backslashreplace").decode(encoding) in tree


def test_redirected_markdown_is_utf8_whatever_the_console(tmp_path):
    command = [*MIDASHI, "sections", "--format", "markdown", pdf_of("見出し", path=tmp_path / "a.pdf")]
    written = subprocess.check_output(command, env=environment(PYTHONIOENCODING="cp1252"))
    assert written.decode().splitlines()[0] == "# 見出し"


def test_markdown_keeps_our_structure_and_none_of_the_document_s(run, tmp_path):
    pdf = Pdf()
    page = pdf.page()
    page.add("H1", "<b>One</b> #")
    page.add("P", "![x](y) *z*")
    page.add("H8", "1. Deep")
    pdf.save(tmp_path / "a.pdf")
    sections, outline = (
        MARKDOWN.render(run(command, "--format", "markdown", tmp_path / "a.pdf").stdout).replace("\n", "")
        for command in ("sections", "headings")
    )
    assert sections == "<h1>&lt;b&gt;One&lt;/b&gt; #</h1><p>![x](y) *z*</p><h6>1. Deep</h6>"
    assert outline == "<ul><li>&lt;b&gt;One&lt;/b&gt; # (p. 1)<ul><li>1. Deep (p. 1)</li></ul></li></ul>"


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.text(" \t!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~12aw", min_size=1).map(str.rstrip).filter(bool))
@example("    code")
@example("1) item")
@example("---")
@example("&amp;")
def test_any_line_renders_as_itself(line):
    rendered = MARKDOWN.render(markdown.escape(line))
    assert rendered == f"<p>{html.escape(line).replace('&#x27;', chr(39))}</p>\n"


def test_bare_addresses_do_not_become_links():
    assert markdown.escape("https://a.example www.a.example a@a.example") == (
        r"https\://a.example www\.a.example a\@a.example"
    )


def test_indentation_stops_growing_in_a_very_deep_outline(run, tmp_path):
    pdf = Pdf()
    page = pdf.page()
    for level in range(1, 101):
        page.add(f"H{level}", "x", size=3)
    pdf.save(tmp_path / "deep.pdf")
    lines = run("headings", tmp_path / "deep.pdf").stdout.splitlines()
    assert lines[100].index("H100") == lines[40].index("H40")
