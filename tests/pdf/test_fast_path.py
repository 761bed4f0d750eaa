"""Giving PDFium only the headings' content must equal giving it the whole page.

Every fixture that goes through `read` is checked in the same way.
"""

import random

import pytest

from fixtures.pdf_syntax import Stream
from midashi.worker.pdf.excerpt.skimmer import Skimmer
from midashi.worker.pdf.excerpt.stage import Stage
from midashi.worker.pdf.original import Original
from tests.pdf.checks import assert_both_paths_agree, items_of, only
from tests.pdf.random_content import RandomContent


@pytest.mark.parametrize("mistakes", [0, 0.1])
@pytest.mark.parametrize("seed", [*range(40), 1707])
def test_both_paths_agree_on_random_content(tmp_path, seed, mistakes):
    path = tmp_path / "random.pdf"
    RandomContent(random.Random(seed), mistakes).pdf.save(path)
    assert_both_paths_agree(path)


def test_enough_random_pages_take_the_fast_path_for_that_to_mean_something(tmp_path, monkeypatch):
    staged, load = [], Stage.load
    monkeypatch.setattr(Stage, "load", lambda *arguments: staged.append(arguments) or load(*arguments))
    for seed in range(30):
        test_both_paths_agree_on_random_content(tmp_path, seed, mistakes=0)
    assert len({stage for stage, *_ in staged}) >= 6


@pytest.mark.parametrize("cut", [b"Spring", b"remark"])
def test_a_token_across_content_streams_is_read_alike_on_both_paths(read, pdf, page, cut):
    page.write("% remark 2 0 0 2 0 0 cm")
    page.add("H1", "Spring tides")
    before, after = page.stream.data.split(cut + b" ")
    page["Contents"] = [Stream(before + cut), Stream(after)]
    assert read(pdf).headings


@pytest.mark.parametrize(
    ("earlier", "own"), [("/F1 30 Tf", "72 600 Td"), ("/F1 9 Tf 40 TL", "/F1 30 Tf 72 640 Td T*")]
)
def test_a_heading_may_rely_on_the_font_or_the_leading_of_earlier_text(read, pdf, page, earlier, own):
    page.write(f"BT {earlier} 72 700 Td (Body) Tj ET")
    with page.marked(pdf.element("H1")):
        page.write(f"BT {own} (Tides) Tj ET")
    heading = only(read(pdf))
    assert heading.title == "Tides"
    assert heading.rect[1] == pytest.approx(600, abs=1) and heading.y > 615


@pytest.mark.parametrize(
    "later",
    [
        "BT 72 680 Td (More) Tj ET",
        "q BT /F1 9 Tf 72 680 Td (Undone) Tj ET Q",
        "q BT 72 680 Td ( Q ) Tj /F1 9 Tf ET Q",
        "BT 72 680 Td (/F1 9 Tf q ) Tj ET",
        "q 1 Tc BT /F1 9 Tf ET q Q BT 72 680 Td (Nested) Tj ET Q",
    ],
)
def test_a_font_that_skimmed_text_has_set_needs_no_whole_page(pdf, page, tmp_path, monkeypatch, later):
    page.write(f"BT /F1 9 Tf (q ) Tj /F1 30 Tf 72 700 Td ( Q ) Tj ET {later}")
    with page.marked(pdf.element("H1")):
        page.write("BT 72 600 Td (Tides) Tj ET")
    pdf.save(path := tmp_path / "inherited.pdf")
    assert_both_paths_agree(path)
    monkeypatch.delattr(Original, "load")
    assert [(heading.title, heading.y > 615) for heading in items_of(path)] == [("Tides", True)]


@pytest.mark.parametrize("content", [b'/P" ', b"/" + b"a" * 127 + b"q "])
def test_the_end_of_a_name_is_never_skimmed_as_an_operator(content):
    skimmer = Skimmer(content, ())
    assert (skimmer.over_inert(0), skimmer.operation(0)) == (0, None)


def test_a_long_line_of_short_strings_is_not_skimmed_again_for_each_one(broker, pdf, page):
    page.write("BT /F1 1 Tf 1 Tc " + "(a)Tj " * 40_000 + "ET")
    page.add("H1", "Tides")
    with broker.open(pdf.save()) as document:
        assert only(document.headings()).title == "Tides"
