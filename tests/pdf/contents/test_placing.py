"""From a page number or a link to the heading."""

import pytest

from fixtures.contents import CHAPTERS, LEFT, LETTER, PITCH, SIZE, TOP
from midashi.worker.pdf.original import Original
from tests.pdf.checks import codes, items_of
from tests.pdf.contents.books import UNNUMBERED, assert_gives


@pytest.mark.parametrize("numbers", ["{}", "- {} -", "0{}", "A-{}"])
def test_page_numbers_have_many_forms(book, contents, found, numbers):
    book.write(CHAPTERS, numbers.format)
    book.list(contents)
    assert_gives(found(), book.headings)


@pytest.mark.parametrize("evidence", ["label", "footer", None])
def test_one_roman_entry_needs_a_label_or_a_printed_number(book, contents, found, evidence):
    book.write([(1, "Preface")], lambda _: "iii")
    if evidence == "label":
        book.pdf.label(0, S="/r")
    elif evidence == "footer":
        book.pdf.pages[-1].text("iii", at=(300, 40))
    book.write(CHAPTERS)
    book.list(contents)
    assert_gives(found(), book.headings[not evidence :])


def test_pages_may_be_numbered_by_chapter(book, contents, found):
    book.write(CHAPTERS[:4], "1-{}".format)
    book.page()
    book.write(CHAPTERS[4:], "2-{}".format)
    book.list(contents)
    assert_gives(found(), book.headings)


def test_the_offset_may_change_where_plates_are_bound_in(book, contents, found):
    book.write(CHAPTERS[:4])
    book.page(), book.page()
    book.write(CHAPTERS[4:], lambda count: str(count + 4))
    book.list(contents)
    assert_gives(found(), book.headings)


def test_a_page_number_may_stand_before_its_title(book, contents, found):
    for heading in UNNUMBERED:
        book.write([heading], lambda _: str(len(book.pdf.pages)))
        book.page()
    for row, (level, title, page_index, _, number) in enumerate(book.headings):
        x, y = LEFT + 12 * level, TOP - PITCH * row
        contents.text(f"{number} {title}", at=(x, y), size=SIZE)
        book.link(contents, (x, y - 2, x + 2 * LETTER, y + SIZE), page_index)
    assert_gives(found(), book.headings)


def test_links_count_before_stale_numbers(book, contents, found):
    book.write(CHAPTERS, lambda count: str(count * 3))
    book.list(contents, linked=True)
    assert_gives(found(), book.headings)


def test_links_that_all_lead_to_one_page_are_not_followed(book, contents, found):
    book.write(UNNUMBERED)
    book.pdf.pages[2].text("Tides", at=(LEFT, 300))
    book.list(contents, [each._replace(page_index=2) for each in book.headings], linked=True)
    assert_gives(found(), book.headings)


def test_a_link_chooses_between_two_lines_with_one_title(book, contents, found):
    book.write(UNNUMBERED)
    book.pdf.pages[3].text("Quays", at=(LEFT, 640))
    book.list(contents, linked=True)
    assert_gives(found(), book.headings)


def test_entries_that_are_not_found_are_left_out_and_counted(book, contents, found):
    book.write(CHAPTERS)
    reworded, stale = book.headings[1]._replace(title="1.1 Piers"), book.headings[5]._replace(number="7")
    book.list(contents, [book.headings[0], reworded, *book.headings[2:5], stale, *book.headings[6:]])
    outline = found()
    assert_gives(outline, [each for at, each in enumerate(book.headings) if at not in (1, 5)])
    assert codes(outline) == ["contents_entry_not_found"]
    assert outline.notices[0].message.endswith(": 2.")


def test_a_running_header_is_no_heading(book, contents, found):
    book.write(UNNUMBERED)
    for page in book.pdf.pages[2:]:
        page.text("Tides", at=(LEFT, 760), size=SIZE)
        page.text("Preface", at=(LEFT, 30), size=SIZE)
    book.list(contents, [book.headings[0]._replace(title="Preface"), *book.headings])
    assert_gives(found(), book.headings)


def test_numbers_that_agree_on_no_offset_give_only_a_remark(book, contents, found):
    book.write(UNNUMBERED, lambda count: str(count * count))
    book.list(contents)
    outline = found()
    assert (outline.headings, codes(outline)) == ((), ["contents_entry_not_found"])


def test_the_body_may_start_after_very_long_contents(book, found):
    pages = [book.page() for _ in range(52)]
    book.write([(1, f"Voyage to island {count} and back") for count in range(3 * len(pages))])
    for at, page in enumerate(pages):
        book.list(page, book.headings[3 * at : 3 * at + 3])
    assert_gives(found(), book.headings)


def test_no_page_is_loaded_twice_and_none_after_the_last_heading(book, contents, tmp_path, monkeypatch):
    book.write(CHAPTERS)
    book.pdf.pages[2].text("1", at=(300, 40))
    book.list(contents)
    for _ in range(20):
        book.page().text("An appendix with no heading.", at=(LEFT, 600))
    book.pdf.save(path := tmp_path / "book.pdf")
    loaded, load = [], Original.load
    monkeypatch.setattr(Original, "load", lambda self, index: loaded.append(index) or load(self, index))
    assert [heading.title for heading in items_of(path, "contents")] == [title for _, title in CHAPTERS]
    assert sorted(loaded) == list(range(2 + len(CHAPTERS)))
