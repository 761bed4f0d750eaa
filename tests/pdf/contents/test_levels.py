"""The levels of the entries."""

from fixtures.contents import CHAPTERS, LEFT, PITCH, RIGHT, SIZE, TOP
from tests.pdf.contents.books import UNNUMBERED, assert_gives


def test_two_columns_each_have_their_own_indents(book, contents, found):
    book.write(UNNUMBERED)
    book.list(contents, book.headings[:2], right=294)
    book.list(contents, book.headings[2:], left=318)
    assert_gives(found(), book.headings)


def test_the_contents_go_on_over_facing_pages_with_other_margins(book, contents, found):
    second = book.page()
    book.write(UNNUMBERED)
    book.list(contents, book.headings[:5])
    book.list(second, book.headings[5:], left=LEFT - 24, right=RIGHT - 24)
    assert_gives(found(), book.headings)


def test_japanese_has_full_width_numbers_and_levels_in_its_words(book, contents, found):
    book.write(
        [(1, "第１章 港"), (2, "第１節 岸壁"), (1, "第２章 潮"), (2, "第１節 大潮")],
        lambda n: chr(0xFF10 + n),
    )
    book.list(contents, leader="…", indent=0)
    assert_gives(found(), book.headings)


def test_right_to_left_entries_are_indented_from_the_right(book, found):
    page = book.page()
    book.write([(1, "נמל"), (2, "רציף ארוך"), (1, "גאות"), (2, "סערה")], show=lambda title: [title[::-1]])
    for each in book.pdf.pages[2:]:
        each.text("ספינות רבות עוגנות בנמל הזה בכל ימות השנה"[::-1], at=(LEFT, 200))
    for row, (level, title, *_, number) in enumerate(book.headings):
        width = 60 - 3 * level
        page.text(number + title[::-1].rjust(width, "."), at=(LEFT, TOP - PITCH * row), size=SIZE)
    assert_gives(found(), book.headings)


def test_parts_stand_over_chapters(book, contents, found):
    outline = [
        (1, "I Land"),
        (2, "1 Quays"),
        (3, "1.1 Cranes"),
        (1, "II Water"),
        (2, "2 Tides"),
        (2, "Notes"),
    ]
    book.write(outline)
    book.list(contents, [each._replace(level=max(each.level - 1, 1)) for each in book.headings])
    assert_gives(found(), book.headings)


def test_with_no_indents_the_numbers_give_the_levels(book, contents, found):
    book.write(CHAPTERS)
    book.list(contents, indent=0)
    assert_gives(found(), book.headings)


def test_with_neither_the_type_of_the_entries_gives_the_levels(book, contents, found):
    book.write(UNNUMBERED)
    for row, heading in enumerate(book.headings):
        book.entry(contents, heading, TOP - PITCH * row, indent=0, size=13 - heading.level)
    assert_gives(found(), book.headings)


def test_centred_entries_are_on_one_level(book, contents, found):
    book.write([(1, title) for _, title in UNNUMBERED])
    for row, (heading, left) in enumerate(zip(book.headings, [200, 140, 230, 110, 170, 260], strict=True)):
        book.entry(contents, heading, TOP - PITCH * row, left=left)
    assert_gives(found(), book.headings)
