"""What looks like contents or an entry, and is none."""

import random

import pytest

from fixtures.contents import CHAPTERS, LEFT, LETTER, PITCH, RIGHT, SIZE, TOP
from tests.pdf.contents.books import UNNUMBERED, assert_gives


def test_prose_beside_the_contents_is_no_part_of_them(book, contents, found):
    book.write(CHAPTERS)
    for row in range(10):
        contents.text("the pilots of this port have kept", at=(LEFT, TOP - PITCH * row), size=SIZE)
    book.list(contents, left=318)
    assert_gives(found(), book.headings)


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


def test_a_bar_of_links_on_every_slide_gives_nothing(book, found):
    slides = [book.page() for _ in range(6)]
    for slide in slides:
        for row, title in enumerate(["Harbour", "Tides", "Ropes"]):
            slide.text(title, at=(20, 500 - 20 * row))
            book.link(slide, (20, 498 - 20 * row, 90, 512 - 20 * row), 2 + 2 * row)
    assert found().headings == ()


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
