"""From glyphs to the characters that a reader sees. Each rule holds for titles and for text alike."""

import pytest

from fixtures.pdf import Pdf, enclose, literal
from fixtures.pdf_font import NO_UNICODE
from fixtures.pdf_syntax import Object, Stream
from tests.pdf.checks import assert_exact, assert_page_only, only

ADVANCE = 7.2


@pytest.fixture
def spelled(read, sections_of):
    """What `draw(page)` reads as. A title, tagged text and text with no tags must agree."""

    def spelled(draw):
        def built(role, tagged=True):
            page = Pdf(tagged=tagged).page()
            with page.marked(page.pdf.element(role)):
                draw(page)
            return page.pdf

        title = only(read(built("H1"))).title
        for tagged in (True, False):
            [section] = sections_of(built("P", tagged)).sections
            assert section.text == title
        return title

    return spelled


def lines(*texts):
    return lambda page: [page.text(text, at=(72, 500 - 14 * row)) for row, text in enumerate(texts)]


def placed(*pieces):
    """Each text at its own `x`, as a text object of its own."""
    return lambda page: [page.text(text, at=(x, 500)) for text, x in pieces]


def spread(texts, pitch):
    return placed(*((text, 72 + pitch * place) for place, text in enumerate(texts)))


def shown(*parts):
    """One `TJ` of texts and of the shifts between them."""

    def draw(page):
        written = (
            literal(page.pdf.font.encode(part)) if isinstance(part, str) else str(part) for part in parts
        )
        page.write(f"BT /F1 12 Tf 72 500 Td [{' '.join(written)}] TJ ET")

    return draw


def remap(page, drawn, text):
    """Have the font give other characters for one that has been drawn."""
    cmap = page.pdf.font.simple["ToUnicode"]
    old, new = (f"<{each.encode('utf-16-be').hex()}>".encode() for each in (drawn, text))
    cmap.data = cmap.data.replace(old, new)


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        ("\u2f47本の\u2f45針", "日本の方針"),
        ("\u2ed1崎の\u2edd文化", "長崎の食文化"),
        ("o\ufb03ce", "office"),
        ("ze\u200bro\x07 width", "zero width"),
        ("第１章（ｶﾅ）", "第１章（ｶﾅ）"),
    ],
)
def test_radicals_and_presentation_forms_become_what_people_type(spelled, drawn, text):
    assert spelled(lines(drawn)) == text


def test_a_soft_hyphen_goes(spelled):
    def draw(page):
        page.pdf.fonts["F2"] = Object(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")
        cmap = b"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <ad> <00ad> endbfchar"
        page.pdf.fonts["F2"].update(Encoding="/WinAnsiEncoding", ToUnicode=Stream(cmap))
        page.write("BT /F2 12 Tf 72 500 Td (High water in the tidal har\xad) Tj")
        page.write("0 -14 Td (bour in Sep\xadtember) Tj ET")

    assert spelled(draw) == "High water in the tidal harbour in September"


def test_a_hyphen_that_an_embedded_font_calls_soft_is_kept_within_a_line(spelled):
    assert spelled(lines("built\xadin")) == "built-in"


def test_a_glyph_that_stands_for_every_kind_of_hyphen_is_one(spelled):
    assert spelled(lambda page: (page.text("built#in"), remap(page, "#", "-\xad\u2010"))) == "built-in"


@pytest.mark.parametrize(
    ("parts", "text"),
    [
        (("R´", 600, "ecolte"), "Récolte"),
        (("fac", 600, "¸ade"), "façade"),
        (("na¨", 600, "ıve"), "naïve"),
        (("caf´", 600, "e noir"), "café noir"),
        (("d´accord `a` ~b x^2",), "d´accord `a` ~b x^2"),
    ],
)
def test_an_accent_is_composed_only_with_a_letter_under_it(spelled, parts, text):
    assert spelled(shown(*parts)) == text


def test_an_accent_that_is_drawn_far_from_its_letter_is_composed(spelled):
    assert spelled(placed(("Uber die Brucke gehen", 72), ("¨", 72), ("¨", 72 + 11 * ADVANCE))) == (
        "Über die Brücke gehen"
    )


def test_a_bookmark_is_exact_where_the_page_draws_its_accent_apart(read, pdf, page):
    shown("R´", 600, "ecolte")(page)
    pdf.bookmark("Récolte", page.at(72, 512))
    assert only(read(pdf, "bookmarks")).precision == "exact"


WORDS = ["Annual", "report", "of", "the", "port", "for", "the", "year", "2011"]


@pytest.mark.parametrize("offset", [0, 0.3, 1])
def test_a_line_of_many_objects_that_is_drawn_twice_is_read_once(spelled, offset):
    starts = [72 + ADVANCE * len(" ".join([*WORDS[:count], ""])) for count in range(len(WORDS))]
    twice = [(word, x + shift) for shift in (0, offset) for word, x in zip(WORDS, starts, strict=True)]
    assert spelled(placed(*twice)) == " ".join(WORDS)


def test_a_paragraph_that_is_drawn_twice_is_read_once(spelled):
    rows = [f"line {number} of a long paragraph" for number in range(8)]

    def draw(page):
        for shift in (0, 0.4):
            for row, text in enumerate(rows):
                page.text(text, at=(72 + shift, 500 - 14 * row))

    assert spelled(draw) == " ".join(rows)


def test_a_word_that_is_written_twice_is_read_twice(spelled):
    words = ["so", "so", "it", "is", "is", "it", "not", "not"]
    assert spelled(spread(words, 4 * ADVANCE)) == " ".join(words)


def test_a_shadow_that_is_an_artifact_takes_no_text_away(sections_of, pdf, page):
    page.artifact("Shadowed", at=(100.4, 499.6))
    page.add("P", "Shadowed", at=(100, 500))
    assert sections_of(pdf).sections[0].text == "Shadowed"


@pytest.mark.parametrize("gap", [0.22, 0.5, 1])
def test_letter_spaced_japanese_gets_no_spaces(spelled, gap):
    assert spelled(spread("市長の報告", ADVANCE + 12 * gap)) == "市長の報告"


def test_a_gap_that_stands_out_in_japanese_is_a_space(spelled):
    assert spelled(placed(("付録", 72), ("用語集", 72 + 2 * ADVANCE + 6))) == "付録 用語集"


@pytest.mark.parametrize(
    ("start", "gap", "space"),
    [("2", 0.3, " "), ("2.1", 0.3, " "), ("第2章", 0.3, " "), ("2.1", 0.25, ""), ("PDF", 0.3, "")],
)
def test_typsts_gap_after_a_headings_number_is_a_space(spelled, start, gap, space):
    pieces = (start, 72), ("倍率", 72 + len(start) * ADVANCE + 12 * gap)
    assert spelled(placed(*pieces)) == f"{start}{space}倍率"


def test_a_drawn_space_in_japanese_stays_and_a_typesetters_gap_is_none(spelled):
    pieces = ("港の", 72), ("PDF", 89.4), ("と", 114), (" ", 121.2), ("Word", 128.4)
    assert spelled(placed(*pieces)) == "港のPDFと Word"


def test_a_space_that_is_drawn_into_a_typesetters_gap_is_none(spelled):
    pieces = ("港の", 72), (" ", 86.4), ("PDF", 90.6), (" ", 112.2), ("版", 116.4)
    assert spelled(placed(*pieces)) == "港のPDF版"


def test_a_narrow_space_that_is_drawn_alone_counts_in_devanagari(spelled):
    assert spelled(placed(("घर", 72), (" ", 86.4), ("का", 87))) == "घर का"


def test_the_tab_after_a_number_is_a_space_however_narrow(spelled):
    assert spelled(placed(("1)", 72), (" ", 86.4), ("소개", 88))) == "1) 소개"


def test_a_rule_between_two_parts_of_a_title_is_no_space(read, pdf, page):
    heading = page.add("H1", "Head", at=(72, 500))
    with page.marked(heading):
        page.write("72 496 58 1 re f")
    page.extend(heading, "land", at=(100.8, 500))
    assert only(read(pdf)).title == "Headland"


def test_a_line_that_is_painted_font_by_font_is_read_from_left_to_right(spelled):
    def draw(page):
        shown("港の", -1200, "は夜に遠くの", -600, "を照らす")(page)
        first, second = (literal(page.pdf.font.encode(text)) for text in ("灯台", "船"))
        page.write(f"BT /F1 12 Tf 86.4 500 Td [{first} -3600 {second}] TJ ET")

    assert spelled(draw) == "港の灯台は夜に遠くの船を照らす"


def test_the_spaces_of_an_ocr_layer_are_none_in_japanese(spelled):
    def draw(page):
        page.write("3 Tr")
        placed(("果樹 ", 72), ("園 ", 90), ("の ", 101), ("梨 ", 112))(page)

    assert spelled(draw) == "果樹園の梨"


def test_korean_spaces_that_are_bare_gaps_stay(spelled):
    assert spelled(spread(["항구", "등대", "바다"], 2 * ADVANCE + 4)) == "항구 등대 바다"


def test_a_typesetters_gap_is_no_space_in_korean_that_draws_its_spaces(spelled):
    assert spelled(placed(("모두 200", 72), ("명 이상 참석", 72 + 6 * ADVANCE + 3))) == "모두 200명 이상 참석"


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


def test_a_type_3_font_with_a_name_and_no_unicode_is_read_by_its_codes(spelled):
    def draw(page):
        glyph = Stream(b"600 0 50 0 550 700 d1 50 0 500 700 re f")
        font = page.pdf.fonts["F1"] = Object(Type="/Font", Subtype="/Type3", BaseFont="/Plotted")
        font.update(FontBBox=[50, 0, 550, 700], FontMatrix=[0.001, 0, 0, 0.001, 0, 0], Resources={})
        font.update(FirstChar=65, LastChar=66, Widths=[600, 600])
        font.update(CharProcs={"A": glyph, "B": glyph}, Encoding={"Differences": [65, "/A", "/B"]})
        page.text("ABBA")

    assert spelled(draw) == "ABBA"


def test_a_glyph_with_no_unicode_is_not_guessed_in_a_long_text(sections_of, pdf, page):
    lines(*[f"line {number} of a paragraph that is long" for number in range(12)], f"a{NO_UNICODE}b")(page)
    assert sections_of(pdf).sections[0].text.endswith("a\ufffdb")


def test_actual_text_in_the_content_is_read_once_for_all_its_glyphs(spelled):
    def draw(page):
        page.text("High", at=(72, 500))
        page.write("/Span <</ActualText (spring tide)>> BDC")
        placed(("xx", 108), ("yy", 130))(page)
        page.write("EMC")
        page.text("today", at=(152, 500))

    assert spelled(draw) == "High spring tide today"


def picture(page, x, width):
    image = Stream(b"\0", Subtype="/Image", Width=1, Height=1, ColorSpace="/DeviceGray", BitsPerComponent=8)
    page.draw(image, (width, 0, 0, 12, x, 498))


def outlines(page, x, width):
    page.write(f"{x} 498 {width} 12 re f")


@pytest.mark.parametrize("draw", [picture, outlines])
def test_actual_text_in_the_content_stands_in_for_a_picture(spelled, draw):
    def mixed(page):
        page.text("High", at=(72, 500))
        page.write("/Span <</ActualText (spring)>> BDC")
        draw(page, 108, 40)
        page.write("EMC")
        page.text("tide", at=(155, 500))

    assert spelled(mixed) == "High spring tide"


@pytest.mark.parametrize("draw", [picture, outlines])
def test_the_actual_text_of_spans_stands_in_for_their_pictures(read, sections_of, pdf, page, draw):
    for role, left in (("H1", 72), ("P", 300)):
        parent = pdf.element(role)
        for word, x in (("Spring", left), ("tides", left + 50)):
            with page.marked(pdf.element("Span", parent, ActualText=word)):
                draw(page, x, 44)
    assert_page_only(only(read(pdf)), "Spring tides", "no_glyphs")
    result = sections_of(pdf)
    [block] = result.sections[0].blocks
    assert (block.text, block.rect, result.notices) == ("Spring tides", (300, 498, 394, 510), ())


def test_a_drawn_space_parts_two_pictures_of_words_that_overlap(sections_of, pdf, page):
    paragraph = page.add("P", "High", at=(72, 500))
    for word, x in (("spring", 104), ("tide", 146)):
        page.extend(paragraph, " ", at=(x - 3, 500))
        with page.marked(pdf.element("Span", paragraph, ActualText=word)):
            picture(page, x - 4, 48)
    assert sections_of(pdf).sections[0].text == "High spring tide"


@pytest.mark.parametrize(
    ("written", "title"),
    [("Spring\x02\x03", "Spring"), ("Spring\x1b tides", "Spring tides"), ("\x1b\u656e\x1bSpring", "Spring")],
)
def test_a_bookmarks_title_loses_its_control_characters_and_nothing_else(read, pdf, page, written, title):
    boxes = page.text(title, at=(72, 500))
    pdf.bookmark(written.encode("utf-16"), page.at(72, 512))
    assert_exact(only(read(pdf, "bookmarks")), title, enclose(boxes))


def test_a_right_to_left_bookmark_is_exact(read, pdf, page):
    boxes = page.text("(ץיק) היקשה", at=(72, 500))
    pdf.bookmark("השקיה (קיץ)", page.at(72, 512))
    assert_exact(only(read(pdf, "bookmarks")), "השקיה (קיץ)", enclose(boxes))
