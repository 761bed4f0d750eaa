"""A long document that is read in shares gives what a reading in one piece gives."""

import random
from itertools import takewhile

import pytest

import midashi
from fixtures.pdf import Pdf
from midashi.protocol.messages import Share
from midashi.protocol.requests import ReadHeadings
from tests.pdf.checks import assert_limited, reader_of, titles
from tests.pdf.planting import Garden
from tests.pdf.test_document_quotas import warnings

PAGES = 200
CHAPTERS = [f"Chapter {number}" for number in range(PAGES)]


@pytest.fixture
def pdf():
    pdf = Pdf()
    for title in CHAPTERS:
        page, section = pdf.page(), pdf.element("Sect")
        page.add("H1", title, section)
        page.add("P", "Body", section)
    return pdf


def read(broker, data, **options):
    with broker.open(data, **options) as document:
        outline, parts = document.headings(), list(document.stream())
    assert tuple(heading for part in parts for heading in part.headings) == outline.headings
    assert tuple(notice for part in parts for notice in part.notices) == outline.notices
    return outline


def in_one_piece(path):
    with reader_of(path) as reader:
        return list(filter(None, reader.headings("auto", None)))


def in_shares(path, count=None):
    with reader_of(path) as reader:
        count = count or reader.count_shares(ReadHeadings())
        return [
            list(filter(None, reader.share(ReadHeadings(), Share(index, count)))) for index in range(count)
        ]


def test_each_share_of_a_sound_document_has_the_headings_of_its_pages(pdf, tmp_path):
    pdf.save(path := tmp_path / "book.pdf")
    assert [[heading.title for heading in share] for share in in_shares(path)] == [
        CHAPTERS[start : start + 50] for start in range(0, PAGES, 50)
    ]


@pytest.mark.parametrize("workers", [1, 2, 4])
@pytest.mark.parametrize("password", [None, "tide"])
def test_any_number_of_workers_gives_the_same(pdf, workers, password):
    with midashi.Broker(workers) as broker:
        outline = read(broker, pdf.save(password=password), password=password)
    assert (titles(outline), outline.notices) == (CHAPTERS, ())


@pytest.mark.parametrize("broken", [3, 100, 190])
def test_a_fault_in_any_share_costs_what_it_costs_in_one_piece(broker, pdf, tmp_path, broken):
    del pdf.pages[broken].slots[0]["P"]
    pdf.save(path := tmp_path / "book.pdf")
    outline = read(broker, path)
    assert titles(outline) == CHAPTERS[:broken] + CHAPTERS[broken + 1 :]
    assert {*outline.headings, *outline.notices} == set(in_one_piece(path))


def test_a_long_document_with_no_tagged_heading_says_so(broker):
    pdf = Pdf()
    for _ in range(PAGES):
        pdf.page().add("P", "Body")
    assert [notice.code for notice in read(broker, pdf.save()).notices] == ["no_tagged_headings"]


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize(
    ("key", "value", "code"),
    [
        ("structure_steps_per_walk", 3 * PAGES, "structure_limit"),
        ("input_bytes_per_document", None, "input_limit"),
    ],
)
def test_the_shares_together_are_held_to_the_documents_quotas(pdf, workers, key, value, code):
    value = value or sum(len(page.stream.data) for page in pdf.pages) - 1
    with midashi.Broker(workers, midashi.Limits.load(pdf={key: value})) as broker:
        assert_limited(read(broker, pdf.save()), code, truncated=True)


@pytest.mark.parametrize("seed", [*range(120), 343])
def test_up_to_the_first_notice_the_shares_of_a_random_document_are_the_whole(tmp_path, seed):
    garden = Garden(random.Random(seed))
    if seed % 2:
        garden.corrupt()
    garden.pdf.save(path := tmp_path / "garden.pdf")
    whole = in_one_piece(path)
    for count in range(2, min(len(garden.pdf.pages), 4) + 1):
        items = [item for share in in_shares(path, count) for item in share]
        sound = list(takewhile(lambda item: isinstance(item, midashi.Heading), items))
        if sound and sound == items:
            assert sound == whole
        assert sound == [item for item in whole if isinstance(item, midashi.Heading)][: len(sound)]


@pytest.mark.parametrize("workers", [1, 3])
def test_the_shares_together_are_held_to_the_documents_warnings(pdf, workers):
    pdf.pages[5].slots[0]["Junk"], pdf.pages[195].slots[0]["Junk"] = warnings(5), warnings(4)
    with midashi.Broker(workers, midashi.Limits.load(pdf={"warning_lines": 8})) as broker:
        assert_limited(read(broker, pdf.save()), "warning_limit", truncated=True)


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("shown", [True, False])
def test_the_bookmarks_of_a_long_document_are_the_same_in_shares(tmp_path, workers, shown):
    pdf = Pdf(tagged=False)
    pages = [pdf.page() for _ in range(PAGES)]
    for number in range(31):  # so that cuts fall between the bookmarks of one page, which come out of order
        page, y = pages[number // 4 * 37 % PAGES], 700 - 50 * (number % 4)
        page.text(f"Tide {'x' * number}" if shown else "Body", at=(72, y))
        pdf.bookmark(f"Tide {'x' * number}", page.at(72, y + 12))
    pdf.save(path := tmp_path / "book.pdf")
    assert len(in_shares(path)) == 4
    with midashi.Broker(workers) as broker:
        outline = read(broker, path)
    assert [*outline.notices, *outline.headings] == in_one_piece(path)
    assert [heading.precision for heading in outline.headings] == ["exact" if shown else "point"] * 31
