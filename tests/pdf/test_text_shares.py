"""The sections and the hits of a long document are the same in shares as in one piece."""

import random

import pytest

import midashi
from fixtures.pdf import Pdf
from midashi.protocol.messages import Share
from midashi.protocol.replies import Seam
from midashi.protocol.requests import ReadSections
from midashi.worker.reader import Text
from tests.pdf.checks import assert_limited, codes, reader_of
from tests.pdf.planting import Garden
from tests.pdf.test_document_quotas import warnings

PAGES = 100
CUT = PAGES // 2
WORKERS = pytest.mark.parametrize("workers", [1, 3])
KINDS = pytest.mark.parametrize("kind", ["tags", "bookmarks", "bare"])


def name(number):
    return "".join(chr(ord("a") + int(digit)) for digit in f"{number:03}")


def book(kind, blank=()):
    """Each page ends in the middle of a sentence, under a running header."""
    pdf, paragraph = Pdf(tagged=kind == "tags"), None
    for number in range(PAGES):
        page, word = pdf.page(), name(number)
        if number in blank:
            continue
        page.text(f"Tide tables {number + 1}", at=(72, 770), size=9)
        lines = [(f"and so the {word} water comes back to the quay.", 600)] if paragraph else []
        lines += [(f"Chapter {word}", 500), (f"The {word} tide leaves the harbour at dawn each day", 400)]
        for text, y in lines:
            if kind != "tags":
                paragraph = page.text(text, at=(72, y)) or True
            elif y == 600:
                page.extend(paragraph, text, at=(72, y))
            else:
                paragraph = page.add("H1" if y == 500 else "P", text, at=(72, y))
        if kind == "bookmarks":
            pdf.bookmark(f"Chapter {word}", page.at(72, 512))
    return pdf


def in_one_piece(path):
    with reader_of(path) as reader:
        return list(filter(None, reader.sections("auto")))


def in_shares(path, count=None):
    with reader_of(path) as reader:
        count = count or reader.count_shares(ReadSections())
        assert count > 1
        return [
            item for at in range(count) for item in reader.share(ReadSections(), Share(at, count)) if item
        ]


def only(items, *kinds):
    return [item for item in items if isinstance(item, kinds)]


def assert_as_in_one_piece(broker, path):
    expected = [text.text for text in only(in_one_piece(path), Text) if text.text]
    with broker.open(path) as document:
        whole, parts = document.sections(), list(document.stream_sections())
    assert [block.text for section in whole.sections for block in section.blocks] == expected
    assert tuple(section for part in parts for section in part.sections) == whole.sections
    return whole


@KINDS
def test_a_paragraph_goes_on_over_the_cut_between_two_shares(tmp_path, kind):
    book(kind).save(path := tmp_path / "book.pdf")
    items = in_shares(path)
    left, taken_up = only(items, Seam)
    assert left == taken_up
    assert only(items, Text, midashi.Heading) == only(in_one_piece(path), Text, midashi.Heading)
    assert next(text.joint for text in only(items, Text) if text.page_index == CUT and text.text) == " "


@KINDS
@WORKERS
def test_any_number_of_workers_gives_the_same_sections(tmp_path, kind, workers):
    book(kind).save(path := tmp_path / "book.pdf")
    with midashi.Broker(workers) as broker:
        result = assert_as_in_one_piece(broker, path)
    assert (result.complete, codes(result)) == (True, [] if kind == "tags" else ["untagged"])
    assert not any("Tide tables" in section.text for section in result.sections)


@KINDS
def test_text_that_was_left_long_before_the_cut_is_not_lost(broker, tmp_path, kind):
    book(kind, blank=range(CUT - 6, CUT)).save(path := tmp_path / "book.pdf")
    left, taken_up = only(in_shares(path), Seam)
    assert left != taken_up
    assert assert_as_in_one_piece(broker, path).complete


@pytest.mark.parametrize(("listed_on", "drawn_on"), [(10, 90), (90, 10)])
def test_text_that_the_tags_list_far_from_its_page_comes_once(broker, tmp_path, listed_on, drawn_on):
    pdf = book("tags")
    pdf.pages[drawn_on].extend(pdf.pages[listed_on].slots[-1], "A stray remark.", at=(72, 200))
    pdf.save(path := tmp_path / "book.pdf")
    result = assert_as_in_one_piece(broker, path)
    [section] = [section for section in result.sections if "A stray remark." in section.text]
    assert (section.heading.page_index, result.complete) == (listed_on, True)


@KINDS
def test_the_shares_together_are_held_to_the_quota_on_input(limited, kind):
    pdf = book(kind)
    size = sum(len(page.stream.data) for page in pdf.pages) - 1
    with limited(pdf={"input_bytes_per_document": size}).open(pdf.save()) as document:
        assert_limited(document.sections(), "input_limit", truncated=True)
        for _ in range(2):
            assert_limited(document.search("tide"), "input_limit", truncated=True)


@WORKERS
def test_a_quota_that_is_passed_late_cuts_the_sections_short_and_fails_nothing(workers):
    pdf = book("tags")
    pdf.pages[80].slots[0]["Junk"], pdf.pages[90].slots[0]["Junk"] = warnings(5), warnings(4)
    with midashi.Broker(workers, midashi.Limits.load(pdf={"warning_lines": 8})) as broker:
        document = broker.open(pdf.save())
        result, parts = document.sections(), list(document.stream_sections())
    assert_limited(result, "warning_limit", truncated=True)
    assert [section.heading.page_index for section in result.sections] == [*range(CUT)]
    assert tuple(section for part in parts for section in part.sections) == result.sections


@pytest.mark.parametrize("seed", range(120))
def test_up_to_a_doubt_the_shares_of_a_random_document_are_the_whole(tmp_path, seed):
    garden = Garden(random.Random(seed))
    if seed % 2:
        garden.corrupt()
    garden.pdf.save(path := tmp_path / "garden.pdf")
    whole, given, seams = only(in_one_piece(path), Text, midashi.Heading), [], {}
    for item in in_shares(path, 2) if len(garden.pdf.pages) > 1 else whole:
        is_misfit = isinstance(item, Seam) and seams.setdefault(item.page_index, item) != item
        if is_misfit or isinstance(item, midashi.Notice):
            del whole[len(given) :]
            break
        given += only([item], Text, midashi.Heading)
    assert given == whole


@WORKERS
@pytest.mark.parametrize("start", [0, 1, CUT, PAGES - 1])
def test_a_search_in_shares_goes_round_from_its_first_page(workers, start):
    with midashi.Broker(workers) as broker, broker.open(book("bare").save()) as document:
        assert (document.search("kraken").hits, document.search("kraken").complete) == ((), True)
        pages = [hit.page_index for hit in document.search("harbour at dawn", start).hits]
        assert pages == [*range(start, PAGES), *range(start)]
        assert [hit.page_index for hit in document.search(f"the {name(77)} tide", start).hits] == [77]
