"""The order of glyphs and lines: right to left, vertical, turned, or painted out of turn."""

import pytest

from fixtures.pdf import enclose, literal
from tests.pdf.checks import assert_exact, only
from tests.pdf.drawing import ADVANCE, lines, placed, remap, shown


def test_a_line_that_is_painted_font_by_font_is_read_from_left_to_right(spelled):
    def draw(page):
        shown("港の", -1200, "は夜に遠くの", -600, "を照らす")(page)
        first, second = (literal(page.pdf.font.encode(text)) for text in ("灯台", "船"))
        page.write(f"BT /F1 12 Tf 86.4 500 Td [{first} -3600 {second}] TJ ET")

    assert spelled(draw) == "港の灯台は夜に遠くの船を照らす"


@pytest.mark.parametrize(
    ("from_left", "text"),
    [
        ("(ץיק) היקשה", "השקיה (קיץ)"),
        (")ץיק( היקשה", "השקיה (קיץ)"),
        (".הדשה דיל [ןופצב] ראב", "באר [בצפון] ליד השדה."),
        ("םויה Secure Coding Guide ץבוק", "קובץ Secure Coding Guide היום"),
        ("םויה (Mean Squares (LMS)) תטיש", "שיטת (Mean Squares (LMS)) היום"),
        ("םילקש 1,250.5 וא 20% םולשת", "תשלום 20% או 1,250.5 שקלים"),
        ("The word םלוע םולש means hello", "The word שלום עולם means hello"),
        ("ןמזב 𝑡 ךרעה", "הערך 𝑡 בזמן"),
        ("ريغ \ufefb رانيد", "دينار لا غير"),
    ],
)
def test_right_to_left_text_is_in_reading_order(spelled, from_left, text):
    assert spelled(lines(from_left)) == text


def test_the_letters_of_an_arabic_ligature_keep_their_order(spelled):
    assert spelled(lambda page: (page.text("راعس#ا"), remap(page, "#", "لأ"))) == "الأسعار"


def test_a_vowel_mark_follows_the_letter_that_it_stands_on(spelled):
    assert spelled(placed(("רחא תיב", 72), ("\u05b5", 72 + ADVANCE))) == "בית אחֵר"


def test_right_to_left_words_that_are_drawn_in_reading_order_keep_it(spelled):
    assert spelled(placed(("םולש", 144), ("םלוע", 108), ("לודג", 72))) == "שלום עולם גדול"


def test_a_space_that_is_drawn_over_the_end_of_a_right_to_left_line_parts_no_word(spelled):
    def draw(page):
        page.text("גוע םולש", at=(78, 500))
        page.text("ן", at=(72, 500), size=10)
        page.text(" ", at=(72, 500))

    assert spelled(draw) == "שלום עוגן"


def test_lines_of_vertical_glyphs_that_are_each_drawn_alone_are_one_paragraph(spelled):
    def draw(page):
        for column, text in enumerate(["港の灯台は夜になると遠くの船を", "照らす。"]):
            for row, glyph in enumerate(text):
                page.text(glyph, at=(500 - 20 * column, 700 - 12 * row))

    assert spelled(draw) == "港の灯台は夜になると遠くの船を照らす。"


@pytest.mark.parametrize("matrix", ["0 1 -1 0 600 0", "0 -1 1 0 0 700", "-1 0 0 -1 600 700"])
def test_turned_lines_keep_their_order(spelled, matrix):
    def draw(page):
        page.write(f"{matrix} cm")
        lines("The first line of the text", "and the second line of it", "and the last")(page)

    assert spelled(draw) == "The first line of the text and the second line of it and the last"


@pytest.mark.parametrize("text", ["Spring tides, again", "港の灯台、「夜」。船"])
def test_lines_keep_their_order_in_a_book_that_is_bound_on_the_right(spelled, text):
    def draw(page):
        page.pdf.catalog["ViewerPreferences"] = {"Direction": "/R2L"}
        (form := page.form()).text(text)
        page.draw(form)

    assert spelled(draw) == text


def test_a_drop_capital_is_part_of_its_word(spelled):
    def draw(page):
        page.text("T", at=(72, 486), size=32)
        page.text("he tide comes in twice", at=(91.2, 500))
        page.text("a day on this coast.", at=(91.2, 486))

    assert spelled(draw) == "The tide comes in twice a day on this coast."


def test_a_right_to_left_bookmark_is_exact(read, pdf, page):
    boxes = page.text("(ץיק) היקשה", at=(72, 500))
    pdf.bookmark("השקיה (קיץ)", page.at(72, 512))
    assert_exact(only(read(pdf, "bookmarks")), "השקיה (קיץ)", enclose(boxes))
