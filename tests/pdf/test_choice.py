"""Which source `auto` takes."""

import pytest

import midashi
from fixtures.contents import CHAPTERS, with_contents
from fixtures.pdf import Pdf
from midashi.protocol.messages import Share
from midashi.protocol.requests import ReadHeadings
from tests.pdf.checks import codes, reader_of, titles


def sources(outline):
    return {heading.source for heading in outline.headings}


def marked(pages, tagged, *, exact=True):
    """A title and a bookmark on each page. The tags call it a heading on the pages in `tagged`."""
    pdf = Pdf()
    for index in range(pages):
        page = pdf.page()
        page.add("H1" if index in tagged else "P", f"Title {index}")
        page.add("P", f"Text {index}.")
        pdf.bookmark(f"Title {index}" if exact else "Other words", [page, "/Fit"])
    return pdf


def printed(bookmark=None):
    pdf = with_contents()
    if bookmark:
        pdf.bookmark(bookmark, [pdf.pages[1], "/Fit"])
    return pdf


@pytest.mark.parametrize(
    ("pdf", "source", "remarks"),
    [
        (marked(6, range(3)), "pdf-tag", []),
        (marked(7, range(3)), "pdf-bookmark", []),
        (marked(7, range(1), exact=False), "pdf-tag", []),
        (marked(2, ()), "pdf-bookmark", ["no_tagged_headings"]),
        (printed(CHAPTERS[0][1]), "pdf-bookmark", ["untagged"]),
        (printed("scan0001.pdf"), "pdf-contents", ["untagged"]),
        (printed("Page 2"), "pdf-contents", ["untagged"]),
        (printed(), "pdf-contents", ["untagged"]),
        (marked(2, (), exact=False), "pdf-bookmark", ["no_tagged_headings", "bookmarks_unconfirmed"]),
    ],
)
def test_the_first_source_that_holds_is_taken(broker, pdf, source, remarks):
    with broker.open(pdf.save()) as document:
        outline, sections = document.headings(), document.sections()
    assert (sources(outline), codes(outline)) == ({source}, remarks)
    assert tuple(section.heading for section in sections.sections if section.heading) == outline.headings
    assert codes(sections) == remarks


def test_a_request_for_one_page_reads_no_contents(broker):
    pdf = printed()
    pdf.pages[0].stream["Filter"] = "/FlateDecode"
    with broker.open(pdf.save()) as document:
        assert (titles(one := document.headings(1)), codes(one)) == ([], ["untagged"])
        assert "content_undecodable" in codes(document.headings())


def merged(pages, untagged):
    pdf = Pdf()
    for index in range(pages):
        page = pdf.page()
        for role, text in [("H1", f"Title {index}"), ("P", f"Text {index}.")]:
            page.text(text) if index in untagged else page.add(role, text)
        pdf.bookmark(f"Title {index}", [page, "/Fit"])
    return pdf


@pytest.mark.parametrize(("pages", "untagged"), [(4, {0}), (4, {1, 2}), (4, {3}), (200, {49, 50, 199})])
def test_bookmarks_stand_in_on_pages_with_no_tags(broker, pages, untagged):
    with broker.open(merged(pages, untagged).save()) as document:
        outline, sections = document.headings(), document.sections().sections
        assert [each for part in document.stream() for each in part.headings] == list(outline.headings)
        assert all(document.headings(index).headings == (outline.headings[index],) for index in untagged)
        assert len(document.headings(source="tags").headings) == pages - len(untagged)
    assert (titles(outline), codes(outline)) == ([f"Title {n}" for n in range(pages)], ["partly_tagged"])
    assert {each.page_index for each in outline.headings if each.source == "pdf-bookmark"} == untagged
    assert [(each.path, each.text) for each in sections] == [
        ((f"Title {n}",), f"Text {n}.") for n in range(pages)
    ]


@pytest.mark.parametrize(
    ("tagged", "source", "is_divided"),
    [
        (range(200), "pdf-tag", True),
        (range(100), "pdf-tag", False),
        (range(99), "pdf-bookmark", False),
        (range(0, 200, 3), "pdf-bookmark", False),
    ],
)
def test_a_long_document_is_divided_only_where_its_tags_plainly_suffice(
    broker, tmp_path, tagged, source, is_divided
):
    marked(200, tagged).save(path := tmp_path / "book.pdf")
    with reader_of(path) as reader:
        firsts = (
            next(filter(None, reader.share(ReadHeadings(source=each), Share(0, 4))))
            for each in ("auto", "tags")
        )
        assert [isinstance(first, midashi.Heading) for first in firsts] == [is_divided, True]
    with broker.open(path) as document:
        assert sources(document.headings()) == {source}


def test_the_first_heading_of_a_long_document_does_not_wait_for_the_choice(tmp_path):
    marked(400, range(400)).save(path := tmp_path / "book.pdf")
    with reader_of(path) as reader:
        pauses = next(at for at, item in enumerate(reader.headings("auto", None)) if item)
    assert pauses < 20
