"""Contents as typesetters set them, and where they may stand."""

import pytest

from fixtures.contents import CHAPTERS, LEFT
from fixtures.pdf import enclose
from tests.pdf.contents.books import UNNUMBERED, assert_gives

LONG = "that goes on for so long that it must wrap, in the contents, onto a second line"


@pytest.mark.parametrize("outline", [CHAPTERS, UNNUMBERED], ids=["numbered", "unnumbered"])
@pytest.mark.parametrize(
    "style",
    [
        pytest.param({"leader": "."}, id="LibreOffice and Word"),
        pytest.param({"leader": ".", "linked": True}, id="the same with links"),
        pytest.param({"leader": " ."}, id="LaTeX"),
        pytest.param({"leader": " .", "linked": True}, id="Typst and hyperref"),
        pytest.param({"leader": " "}, id="no leaders"),
        pytest.param({"leader": None, "linked": True}, id="links only"),
    ],
)
def test_each_entry_is_a_heading_where_its_title_stands(read, book, contents, outline, style):
    book.write(outline)
    book.list(contents, **style)
    result = read(book.pdf, "contents")
    assert_gives(result, book.headings)
    assert [(each.source, each.id) for each in result.headings[:2]] == [
        ("pdf-contents", f"c{n}") for n in (0, 1)
    ]
    assert not result.notices


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("outline", [CHAPTERS, UNNUMBERED])
def test_entries_and_headings_wrap_in_their_own_places(book, contents, found, outline, linked):
    book.write(
        [(level, f"{title} {LONG}") for level, title in outline], show=lambda title: [title[:40], title[40:]]
    )
    book.list(contents, linked=linked)
    assert_gives(found(), book.headings)


def test_a_chapter_has_its_number_on_a_line_of_its_own(book, contents, found):
    book.write(
        [(1, "1 Ports"), (1, "2 Tides"), (1, "3 Ropes")],
        show=lambda title: [f"Chapter {title[0]}", title[2:]],
    )
    book.list(contents, leader=" ")
    assert_gives(found(), book.headings)


def test_the_contents_may_stand_at_the_end_of_a_book(book, found):
    book.write([(1, f"Voyage of the year {1900 + count}") for count in range(20)])
    book.list(book.page())
    book.page().text("Printed in the port")
    assert_gives(found(), book.headings)


def test_the_body_may_start_on_the_page_of_the_contents(book, contents, found):
    boxes = contents.text("Abstract", at=(LEFT, 300))
    book.write(UNNUMBERED, lambda count: str(count + 1))
    book.headings.insert(
        0, book.headings[0]._replace(title="Abstract", page_index=1, rect=enclose(boxes), number="1")
    )
    book.list(contents, leader=" ")
    assert_gives(found(), book.headings)


def test_sections_run_from_one_heading_to_the_next(sections_of, book, contents):
    book.write(CHAPTERS)
    book.list(contents)
    for source in ("contents", "auto"):
        front, *sections = sections_of(book.pdf, source).sections
        assert front.text.startswith("Cover\nContents")
        assert sections[2].path == ("1 The harbour", "1.1 Quays", "1.1.1 Bollards")
        assert [each.blocks[0].text for each in sections] == [f"Text of heading {n}." for n in range(8)]
