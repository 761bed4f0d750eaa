"""From glyphs to the characters that a reader sees. Each rule holds for titles and for text alike."""

import pytest

from fixtures.pdf import enclose
from fixtures.pdf_font import NO_UNICODE
from fixtures.pdf_syntax import Object, Raw, Stream
from midashi.worker.pdf.glyphs.characters import Characters
from tests.pdf.checks import assert_exact, only, reader_of
from tests.pdf.drawing import ADVANCE, lines, placed, remap, shown, spread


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


@pytest.mark.parametrize(
    ("written", "title"),
    [("Spring\x02\x03", "Spring"), ("Spring\x1b tides", "Spring tides"), ("\x1b\u656e\x1bSpring", "Spring")],
)
def test_a_bookmarks_title_loses_its_control_characters_and_nothing_else(read, pdf, page, written, title):
    boxes = page.text(title, at=(72, 500))
    pdf.bookmark(written.encode("utf-16"), page.at(72, 512))
    assert_exact(only(read(pdf, "bookmarks")), title, enclose(boxes))


def test_a_glyph_at_no_finite_place_is_passed_over_whatever_errno_holds(pdf, page, tmp_path, monkeypatch):
    def origin_after_an_overflow(characters, index, origin=Characters.origin):
        found = origin(characters, index)
        float("1e999")  # sets `errno` to ERANGE, as a parser may have
        return found

    monkeypatch.setattr(Characters, "origin", origin_after_an_overflow)
    page.text("ﬁe\u0301 \u200b 1", at=(72, 765))
    huge = Raw(f"{3e38:.1f}")
    (form := page.form((huge, 0, 0, huge, 0, 0))).text("%", at=(72, 700))
    page.draw(form)
    for text in ("\u1112\u1161 1", "(a) 1", "%iv 1", "¨ 1"):
        page.text(text, at=(72, 765))
    page.text("Tides", at=(72, 500))
    pdf.save(path := tmp_path / "far.pdf")
    with reader_of(path) as reader:
        assert any("Tides" in getattr(item, "text", "") for item in reader.sections("auto"))
