"""From glyphs to a title and a rectangle."""

import pytest

from fixtures.pdf import enclose
from fixtures.pdf_font import NO_UNICODE
from fixtures.pdf_syntax import Object, Stream
from tests.pdf.checks import assert_exact, assert_page_only, only, titles
from tests.workers import needs_linux


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        (["  Spring   tides "], "Spring tides"),
        (["Spring\xa0tides"], "Spring tides"),
        (["Spring", "tides"], "Spring tides"),
        (["Spring ", " tides"], "Spring tides"),
        (["港の灯", "台"], "港の灯台"),
        (["港、", "「灯台」"], "港、「灯台」"),
        (["第1章\u3000港"], "第1章 港"),
        (["港 灯台"], "港 灯台"),
        (["港の", "PDF"], "港の PDF"),
        (["𠮷野家 😀"], "𠮷野家 😀"),
        (["(a) \\ b)"], "(a) \\ b)"),
        (["Café Ωμέγα"], "Café Ωμέγα"),
    ],
)
def test_lines_are_joined_and_white_space_is_left_out_of_the_box(read, pdf, page, lines, title):
    with page.marked(element := pdf.element("H1")):
        for line in lines:
            page.text(line)
    assert_exact(only(read(pdf)), title, element.rect())


def test_a_hyphen_at_a_line_wrap_is_kept(read, pdf, page):
    with page.marked(pdf.element("H1")):
        page.text("Well-")
        page.text("known")
    assert only(read(pdf)).title in ("Well-known", "Well- known")


@pytest.mark.parametrize(("x", "title"), [(100 + 4 * 7.2, "Headland"), (100 + 6 * 7.2, "Head land")])
def test_a_gap_between_spans_is_a_space_and_a_mere_seam_is_not(read, pdf, page, x, title):
    element = page.add("H1", "Head", at=(100, 500))
    page.add("Span", "land", element, at=(x, 500))
    assert only(read(pdf)).title == title


@pytest.mark.parametrize(("gap", "title"), [(3, "第1章"), (12, "第 1 章")])
def test_the_gap_that_typesetters_put_between_cjk_and_latin_is_no_space(read, pdf, page, gap, title):
    with page.marked(pdf.element("H1")):
        for place, character in enumerate("第1章"):
            page.text(character, at=(100 + place * (7.2 + gap), 500))
    assert only(read(pdf)).title == title


def test_a_gap_inside_one_tj_is_a_space_and_kerning_is_not(read, pdf, page):
    with page.marked(pdf.element("H1")):
        page.write("BT /F1 12 Tf 72 500 Td [(Spr) -20 (ing) -700 (ti) 30 (des)] TJ ET")
    assert only(read(pdf)).title == "Spring tides"


def test_a_heading_on_a_line_with_body_text_takes_only_its_own_glyphs(read, pdf, page):
    page.add("P", "ab", at=(100, 500))
    element = page.add("H4", "Run-in", at=(114.4, 500))
    page.add("P", "cd", at=(157.6, 500))
    assert_exact(only(read(pdf)), "Run-in", element.rect())


@pytest.mark.parametrize("before", ["𠮷😀𠮷😀", "\x02\x03\ufffe", NO_UNICODE * 3, "\0\0", "ﬃ ﬁ", "cut-"])
def test_odd_characters_earlier_on_the_page_do_not_move_the_boxes(read, pdf, page, before):
    page.add("H1", f"a{before}")
    page.add("P", f"b{before}")
    element = page.add("H1", "steady")
    page.add("P", "Body")
    assert_exact(read(pdf).headings[-1], "steady", element.rect())


def test_a_position_carried_inside_one_text_object_is_kept(read, pdf, page):
    page.write("BT /F1 10 Tf 20 TL 100 500 Td")
    for role, shown in [("P", "(Body) Tj"), ("H1", "(Same line) Tj"), ("P", "(b) '"), ("H1", "(Below) '")]:
        with page.marked(pdf.element(role)):
            page.write(shown)
    page.write("ET")
    first, second = read(pdf).headings
    assert_exact(first, "Same line", enclose(pdf.font.boxes("Same line", 124, 500, 10)))
    assert_exact(second, "Below", enclose(pdf.font.boxes("Below", 100, 460, 10)))


@pytest.mark.parametrize(
    "matrix", [(2, 0, 0, 2, 0, 0), (0, 1, -1, 0, 500, 100), (0.8, 0.6, -0.6, 0.8, 200, 0)]
)
def test_the_box_follows_the_current_matrix(read, pdf, page, matrix):
    page.write(" ".join(map(str, matrix)) + " cm")
    element = page.add("H1", "Turned page", at=(100, 200))
    assert_exact(only(read(pdf)), "Turned page", element.rect(matrix))


def test_a_composite_font_is_read(read, pdf, page):
    codes = "".join(f"{code:04x}" for code in pdf.font.encode("見出し"))
    pdf.fonts["F2"] = pdf.font.composite()
    with page.marked(pdf.element("H1")):
        page.write(f"BT /F2 12 Tf 72 500 Td <{codes}> Tj ET")
    heading = only(read(pdf))
    assert heading.title == "見出し"
    assert heading.rect == pytest.approx(enclose(pdf.font.boxes("見出し", 72, 500, 12)), abs=0.2)


def test_vertical_columns_are_read_downwards_and_joined_without_a_space(read, pdf, page):
    columns = ["".join(f"{code:04x}" for code in pdf.font.encode(text)) for text in ("港の灯", "台")]
    pdf.fonts["F2"] = pdf.font.composite("/Identity-V")
    with page.marked(pdf.element("H1")):
        page.write(f"BT /F2 12 Tf 500 700 Td <{columns[0]}> Tj -18 0 Td <{columns[1]}> Tj ET")
    assert only(read(pdf)).title == "港の灯台"


def test_a_type_3_font_is_read(read, pdf, page):
    glyph = Stream(b"600 0 50 0 550 700 d1 50 0 500 700 re f")
    pdf.fonts["F1"] = font = Object(Type="/Font", Subtype="/Type3", FontBBox=[50, 0, 550, 700])
    font.update(FontMatrix=[0.001, 0, 0, 0.001, 0, 0], FirstChar=65, LastChar=66, Widths=[600, 600])
    font.update(CharProcs={"A": glyph, "B": glyph}, Encoding={"Differences": [65, "/A", "/B"]})
    element = page.add("H1", "ABBA")
    assert_exact(only(read(pdf)), "ABBA", element.rect())


def test_a_ligature_gives_all_its_letters_and_one_box(read, pdf, page):
    element = page.add("H1", "o#ce #x")
    pdf.font.simple["ToUnicode"].data = pdf.font.simple["ToUnicode"].data.replace(
        b"<0023>", b"<006600660069>"
    )
    assert_exact(only(read(pdf)), "office ffix", element.rect())


def test_invisible_text_over_a_scan_is_read(read, pdf, page):
    page.write("3 Tr")
    element = page.add("H1", "Recognized")
    assert_exact(only(read(pdf)), "Recognized", element.rect())


def test_a_letter_that_repeats_is_not_taken_for_a_bold_look(read, pdf, page):
    with page.marked(element := pdf.element("H1")):
        for place, letter in enumerate("Hall 1100"):
            page.text(letter, at=(100 + 7.2 * place, 500))
    assert_exact(only(read(pdf)), "Hall 1100", element.rect())


def test_a_raised_or_lowered_character_does_not_start_a_new_line(read, pdf, page):
    element = page.add("H1", "CO", at=(100, 500))
    page.extend(element, "2", at=(114.4, 497), size=8)
    page.extend(element, "e", at=(119.2, 500))
    page.extend(element, "1", at=(126.4, 505), size=8)
    assert only(read(pdf)).title == "CO2e1"


def test_a_font_that_is_not_embedded_is_read(read, pdf, page):
    pdf.fonts["F1"] = Object(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")
    page.add("H1", "HELD", at=(100, 500), size=10)
    heading = only(read(pdf))
    assert heading.title == "HELD"
    assert heading.rect == pytest.approx((101, 500, 126, 507), abs=1.5)


@pytest.mark.parametrize("title", ["שלום עולם", "مرحبا بالعالم"])
@pytest.mark.parametrize("body", ["A long paragraph in Latin letters", "םולש םולש םולש םולש םולש"])
def test_a_right_to_left_title_is_in_reading_order(read, pdf, page, title, body):
    page.add("P", body)
    element = page.add("H1", title[::-1])
    assert_exact(only(read(pdf)), title, element.rect())


@pytest.mark.parametrize(
    ("drawn", "title"),
    [("12 קרפ", "פרק 12"), ("אובמ 1.2", "1.2 מבוא"), ("םויה PDF ץבוק", "קובץ PDF היום")],
)
def test_numbers_and_latin_keep_their_direction_in_a_right_to_left_title(read, pdf, page, drawn, title):
    page.add("H1", drawn)
    assert only(read(pdf)).title == title


def test_a_wrapped_right_to_left_title_keeps_its_lines_in_order(read, pdf, page):
    with page.marked(pdf.element("H1")):
        page.text("שלום עולם"[::-1])
        page.text("גדול מאוד"[::-1])
    assert only(read(pdf)).title == "שלום עולם גדול מאוד"


def draw_twice_in_one_mcid(page, element):
    with page.marked(element):
        page.text("Bold look", at=(100, 500))
        page.text("Bold look", at=(100.3, 500))


def draw_twice_in_two_mcids(page, element):
    page.extend(element, "Bold look", at=(100, 500))
    page.extend(element, "Bold look", at=(100.3, 500))


def draw_each_glyph_twice(page, element):
    with page.marked(element):
        for place, letter in enumerate("Bold look"):
            for offset in (0, 0.3):
                page.text(letter, at=(100 + 7.2 * place + offset, 500))


@pytest.mark.parametrize("draw", [draw_twice_in_one_mcid, draw_twice_in_two_mcids, draw_each_glyph_twice])
def test_glyphs_drawn_twice_for_a_bold_look_are_read_once(read, pdf, page, draw):
    draw(page, element := pdf.element("H1"))
    heading = only(read(pdf))
    assert heading.title == "Bold look"
    assert heading.rect == pytest.approx(element.rect(), abs=0.35)


@pytest.mark.parametrize("offset", [0, 0.4])
@pytest.mark.parametrize("role", ["Artifact", "P", "H2", "Form"])
def test_a_shadow_drawn_by_other_content_takes_no_glyphs_away(read, pdf, page, role, offset):
    at = (100 + offset, 500 - offset)
    if role == "Artifact":
        page.artifact("Shadowed", at=at)
    elif role == "Form":
        (form := page.form()).artifact("Shadowed", at=at)
        page.draw(form)
    else:
        page.add(role, "Shadowed", at=at)
    element = page.add("H1", "Shadowed", at=(100, 500))
    outline = read(pdf)
    assert titles(outline) == ["Shadowed"] * (2 if role == "H2" else 1)
    assert_exact(outline.headings[-1], "Shadowed", element.rect())


def test_an_elements_actual_text_stands_in_for_glyphs_with_no_unicode(read, pdf, page):
    element = page.add("H1", NO_UNICODE * 3, ActualText="見出し")
    assert_exact(only(read(pdf)), "見出し", element.rect())


def test_a_spans_actual_text_stands_in_for_its_own_glyphs_only(read, pdf, page):
    element = page.add("H1", "O", at=(100, 500))
    page.add("Span", NO_UNICODE, element, at=(107.2, 500), ActualText="ffi")
    page.extend(element, "ce", at=(114.4, 500))
    assert_exact(only(read(pdf)), "Office", element.rect())


def test_actual_text_in_the_content_stands_in_for_glyphs_with_no_unicode(read, pdf, page):
    with page.marked(element := pdf.element("H1")):
        page.write("/Span <</ActualText (Tide)>> BDC")
        page.text(NO_UNICODE * 2)
        page.write("EMC")
    assert_exact(only(read(pdf)), "Tide", element.rect())


def test_alt_and_t_do_not_replace_glyphs(read, pdf, page):
    page.add("H1", "Drawn", T="Named", Alt="Described")
    assert only(read(pdf)).title == "Drawn"


def test_a_glyph_with_no_unicode_is_not_guessed_from_its_code(read, pdf, page):
    page.add("H1", f"A{NO_UNICODE}B")
    assert only(read(pdf)).title in ("AB", "A\ufffdB")


@pytest.mark.parametrize(
    ("entries", "title"),
    [
        ({"ActualText": "Actual", "T": "Named", "Alt": "Described"}, "Actual"),
        ({"T": "Named", "Alt": "Described"}, "Named"),
        ({"Alt": " Harbour\n map "}, "Harbour map"),
        ({"Alt": "\ufeffMarée".encode()}, "Marée"),
        ({"ActualText": "", "T": 7, "Alt": "Described"}, "Described"),
        ({}, ""),
    ],
)
def test_a_heading_with_no_glyphs_has_only_its_page(read, pdf, page, entries, title):
    with page.marked(pdf.element("H1", **entries)):
        page.write("72 700 200 20 re f")
    assert_page_only(only(read(pdf)), title, "no_glyphs")


@pytest.mark.parametrize("blank", [" ", "   ", "\xa0", "\u3000"])
def test_a_heading_that_draws_only_white_space_is_an_empty_paragraph(read, pdf, page, blank):
    page.add("H1", blank)
    page.add("H1", "Sound")
    assert only(read(pdf)).title == "Sound"


@pytest.mark.parametrize("key", ["ActualText", "T", "Alt"])
def test_a_blank_heading_that_names_itself_is_kept(read, pdf, page, key):
    page.add("H1", " ", **{key: "Named"})
    assert_page_only(only(read(pdf)), "Named", "no_glyphs")


@pytest.mark.parametrize(("first", "title"), [("항구", "항구등대"), ("항구 ", "항구 등대")])
def test_a_korean_wrap_is_a_space_only_where_one_is_drawn(read, pdf, page, first, title):
    with page.marked(pdf.element("H1")):
        page.text(first)
        page.text("등대")
    assert only(read(pdf)).title == title


def test_a_space_that_is_drawn_alone_counts_however_narrow_its_gap(read, pdf, page):
    with page.marked(pdf.element("H1")):
        for text, x in (("第1章", 100), (" ", 122), ("港", 124)):
            page.text(text, at=(x, 700))
    assert only(read(pdf)).title == "第1章 港"


@needs_linux
def test_glyphs_that_no_font_on_the_machine_has_still_get_a_rectangle_with_a_height(scripted, pdf):
    metrics = {"FontBBox": [0, -140, 1000, 860], "Ascent": 860, "Descent": -140, "Flags": 4}
    system = {"Registry": b"Adobe", "Ordering": b"Japan1", "Supplement": 2}
    glyphs = {
        "Subtype": "/CIDFontType2",
        "BaseFont": "/Absent",
        "CIDSystemInfo": system,
        "FontDescriptor": metrics,
    }
    font = {
        "Subtype": "/Type0",
        "BaseFont": "/Absent",
        "Encoding": "/UniJIS-UCS2-H",
        "DescendantFonts": [glyphs],
    }
    page = pdf.page(Resources={"Font": {"F1": font | {"Type": "/Font"}}})
    with page.marked(pdf.element("H1")):
        page.write(f"BT /F1 20 Tf 72 700 Td <{'港の灯台'.encode('utf-16-be').hex()}> Tj ET")
    no_fonts = "from midashi.worker import system; system.font_folders = tuple"
    assert_exact(
        only(scripted(prelude=no_fonts).open(pdf.save()).headings()), "港の灯台", (72, 697.2, 152, 717.2)
    )
