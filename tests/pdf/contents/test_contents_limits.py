"""Unreadable pages and quotas."""

from fixtures.contents import CHAPTERS, LEFT
from tests.pdf.checks import assert_limited, levels, titles
from tests.pdf.contents.books import assert_gives


def test_a_page_that_cannot_be_read_is_flagged_and_costs_only_its_heading(book, contents, found):
    book.write(CHAPTERS)
    book.list(contents)
    book.pdf.pages[-1].stream["Filter"] = "/FlateDecode"
    outline = found()
    assert (titles(outline), levels(outline)) == tuple([each[at] for each in CHAPTERS[:-1]] for at in (1, 0))
    assert_limited(outline, "content_undecodable")


def test_contents_are_looked_for_on_only_so_many_pages(limited, book, contents):
    book.write(CHAPTERS)
    book.list(contents)
    for pages, count in [(2, len(CHAPTERS)), (1, 0)]:
        with limited(pdf={"contents_pages": pages}).open(book.pdf.save()) as document:
            outline = document.headings()
        assert (len(outline.headings), outline.complete) == (count, True)


def test_there_may_be_only_so_many_entries(limited, book, contents):
    book.write(CHAPTERS)
    book.list(contents)
    with limited(pdf={"contents_entries": len(CHAPTERS)}).open(book.pdf.save()) as document:
        assert_gives(document.headings(), book.headings)
    with limited(pdf={"contents_entries": len(CHAPTERS) - 1}).open(book.pdf.save()) as document:
        assert_limited(document.headings(), "contents_limit", truncated=True)


def test_titles_that_stand_on_a_thousand_pages_get_a_notice(book, contents, found):
    book.write(CHAPTERS)
    book.list(contents)
    crowded = book.pdf.pages[2]
    for row, (_, title) in enumerate(CHAPTERS[1:]):
        crowded.text(title, at=(LEFT, 380 - 20 * row))
    for page in [*book.pdf.pages[3:], *(book.page() for _ in range(1000))]:
        page["Contents"] = crowded.stream
    outline = found()
    assert outline.headings == ()
    assert_limited(outline, "contents_limit", truncated=True)


def test_a_million_entries_get_a_notice(book, contents, found):
    rows = " ".join(f"(Entry {row}....9)'" for row in range(1000))
    contents.write(f"BT /F1 0.4 Tf 72 700 Td 0.6 TL {rows} ET")
    for _ in range(999):
        book.page()["Contents"] = contents.stream
    assert_limited(found(), "contents_limit", truncated=True)
