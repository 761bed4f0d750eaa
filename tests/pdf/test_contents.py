"""Printed tables of contents as a source."""

import random

import pytest

from fixtures.contents import CHAPTERS, LEFT, LETTER, PITCH, RIGHT, SIZE, TOP, Book
from fixtures.pdf import enclose
from tests.pdf.checks import assert_exact, assert_limited, codes, levels, titles

UNNUMBERED = [(1, "Harbour"), (2, "Quays"), (3, "Bollards"), (2, "Cranes"), (1, "Tides"), (2, "Floods")]
LONG = "that goes on for so long that it must wrap, in the contents, onto a second line"


@pytest.fixture
def book():
    book = Book()
    book.page().text("Cover")
    return book


@pytest.fixture
def contents(book):
    page = book.page()
    page.text("Contents", at=(LEFT, 710), size=16)
    return page


@pytest.fixture
def found(broker, book):
    def found():
        with broker.open(book.pdf.save()) as document:
            return document.headings(source="contents")

    return found


def assert_gives(outline, expected):
    assert outline.complete
    assert [(each.level, each.title, each.page_index) for each in outline.headings] == [
        each[:3] for each in expected
    ]
    for heading, each in zip(outline.headings, expected, strict=True):
        assert_exact(heading, each.title, each.rect)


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


def test_two_columns_each_have_their_own_indents(book, contents, found):
    book.write(UNNUMBERED)
    book.list(contents, book.headings[:2], right=294)
    book.list(contents, book.headings[2:], left=318)
    assert_gives(found(), book.headings)


def test_prose_beside_the_contents_is_no_part_of_them(book, contents, found):
    book.write(CHAPTERS)
    for row in range(10):
        contents.text("the pilots of this port have kept", at=(LEFT, TOP - PITCH * row), size=SIZE)
    book.list(contents, left=318)
    assert_gives(found(), book.headings)


def test_the_contents_go_on_over_facing_pages_with_other_margins(book, contents, found):
    second = book.page()
    book.write(UNNUMBERED)
    book.list(contents, book.headings[:5])
    book.list(second, book.headings[5:], left=LEFT - 24, right=RIGHT - 24)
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


def test_the_end_of_an_entry_that_wraps_is_no_title(book, contents, found):
    book.write([*UNNUMBERED, (1, "line")])
    book.list(contents, [*book.headings[:-1], book.headings[-1]._replace(title=f"{'Log ' * 18}line")])
    assert_gives(found(), book.headings[:-1])


def test_the_header_over_the_contents_is_no_entry(book, contents, found):
    book.write(UNNUMBERED, lambda count: str(count + 2))
    for number, page in enumerate(book.pdf.pages, 1):
        page.text("CONTENTS" if page is contents else "THE PORT", at=(LEFT, 750), size=SIZE)
        page.text(str(number), at=(RIGHT - LETTER, 750), size=SIZE)
    book.list(contents)
    outline = found()
    assert_gives(outline, book.headings)
    assert not outline.notices


def test_centred_entries_are_on_one_level(book, contents, found):
    book.write([(1, title) for _, title in UNNUMBERED])
    for row, (heading, left) in enumerate(zip(book.headings, [200, 140, 230, 110, 170, 260], strict=True)):
        book.entry(contents, heading, TOP - PITCH * row, left=left)
    assert_gives(found(), book.headings)


def test_a_running_header_is_no_heading(book, contents, found):
    book.write(UNNUMBERED)
    for page in book.pdf.pages[2:]:
        page.text("Tides", at=(LEFT, 760), size=SIZE)
        page.text("Preface", at=(LEFT, 30), size=SIZE)
    book.list(contents, [book.headings[0]._replace(title="Preface"), *book.headings])
    assert_gives(found(), book.headings)


@pytest.mark.parametrize("own_page", [False, True])
@pytest.mark.parametrize("caption", ["Figure {0}: Map {0}", "Kuva {0} Kartta", "{0} Map"])
def test_a_list_of_figures_gives_nothing(book, contents, found, caption, own_page):
    page = book.page() if own_page else contents
    book.write(CHAPTERS)
    figures = [each._replace(level=1, title=caption.format(each.number)) for each in book.headings]
    for figure in figures:
        shown = f"Figure {figure.title}" if figure.title[0].isdigit() else figure.title
        book.pdf.pages[figure.page_index].text(shown, at=(LEFT, 300))
    book.list(page, figures, top=book.list(contents) - 40)
    outline = found()
    assert_gives(outline, book.headings)
    assert not outline.notices


def as_index(book):
    return sorted(book.headings, key=lambda each: each.title)


def as_mock(book):
    return [each._replace(title=f"Sample {each.title}") for each in book.headings]


@pytest.mark.parametrize("entries", [as_index, as_mock, lambda book: book.headings[:2]])
def test_what_only_looks_like_contents_gives_nothing(book, contents, found, entries):
    book.write(UNNUMBERED)
    book.list(contents, entries(book))
    outline = found()
    assert (outline.headings, outline.notices) == ((), ())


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


def test_a_bar_of_links_on_every_slide_gives_nothing(book, found):
    slides = [book.page() for _ in range(6)]
    for slide in slides:
        for row, title in enumerate(["Harbour", "Tides", "Ropes"]):
            slide.text(title, at=(20, 500 - 20 * row))
            book.link(slide, (20, 498 - 20 * row, 90, 512 - 20 * row), 2 + 2 * row)
    assert found().headings == ()


def test_sections_run_from_one_heading_to_the_next(sections_of, book, contents):
    book.write(CHAPTERS)
    book.list(contents)
    for source in ("contents", "auto"):
        front, *sections = sections_of(book.pdf, source).sections
        assert front.text.startswith("Cover\nContents")
        assert sections[2].path == ("1 The harbour", "1.1 Quays", "1.1.1 Bollards")
        assert [each.blocks[0].text for each in sections] == [f"Text of heading {n}." for n in range(8)]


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


_PIECES = [
    "1",
    "12",
    "2.1",
    "A",
    "I",
    "II",
    "iv",
    "ıx",
    "- 3 -",
    "3-4",
    "²",
    "٣",
    "....",
    ". ",
    " ",
    "  ",
    "•",
    "-",
]
_PIECES += ["Part", "Chapter 2", "第1章", "Figure 1", "Buoys", "moons.", "גאות", "港"]


@pytest.mark.parametrize("seed", range(40))
def test_whatever_stands_among_the_entries_no_heading_moves(book, contents, found, seed):
    chance = random.Random(seed)
    book.write(CHAPTERS)
    book.list(contents, linked=seed % 2)
    for page in book.pdf.pages * 8:
        x, y = chance.choice([LEFT, 90, 300, 520]), chance.randrange(30, 770, PITCH // 2)
        page.text("".join(chance.choices(_PIECES, k=chance.randint(1, 4))), at=(x, y), size=SIZE)
        if chance.random() < 0.2:
            book.link(page, (x, y - 2, x + 90, y + SIZE), chance.randrange(len(book.pdf.pages)))
    outline = found()
    assert outline.complete
    pages = {each.title: each.page_index for each in book.headings}
    assert all(pages.get(each.title, each.page_index) == each.page_index for each in outline.headings)
    assert len({(each.rect, each.page_index) for each in outline.headings}) == len(outline.headings)
