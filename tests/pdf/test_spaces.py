"""Which gaps and drawn spaces are spaces in the text."""

import pytest

from tests.pdf.checks import only
from tests.pdf.drawing import ADVANCE, placed, spread


@pytest.mark.parametrize("gap", [0.22, 0.5, 1])
def test_letter_spaced_japanese_gets_no_spaces(spelled, gap):
    assert spelled(spread("市長の報告", ADVANCE + 12 * gap)) == "市長の報告"


def letters_apart(text, spacing, word_gap):
    pieces, x = [], 72
    for letter in text:
        pieces += [(letter, x)] * (letter != " ")
        x += 12 * (word_gap - spacing) if letter == " " else ADVANCE + 12 * spacing
    return placed(*pieces)


@pytest.mark.parametrize("text", ["return value", "TABLE OF CONTENTS", "глава первая"])
@pytest.mark.parametrize("spacing", [0.19, 0.3])
def test_letter_spaced_words_are_whole(spelled, text, spacing):
    assert spelled(letters_apart(text, spacing, word_gap=0.9)) == text


@pytest.mark.parametrize(("text", "gap"), [("a b c d e", 0.25), ("A B C D E F", 0.33), ("x y z u v w", 1)])
def test_lone_letters_with_a_words_gap_stay_apart(spelled, text, gap):
    assert spelled(letters_apart(text, 0, word_gap=gap)) == text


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


def test_the_spaces_of_an_ocr_layer_are_none_in_japanese(spelled):
    def draw(page):
        page.write("3 Tr")
        placed(("果樹 ", 72), ("園 ", 90), ("の ", 101), ("梨 ", 112))(page)

    assert spelled(draw) == "果樹園の梨"


def test_korean_spaces_that_are_bare_gaps_stay(spelled):
    assert spelled(spread(["항구", "등대", "바다"], 2 * ADVANCE + 4)) == "항구 등대 바다"


def test_a_typesetters_gap_is_no_space_in_korean_that_draws_its_spaces(spelled):
    assert spelled(placed(("모두 200", 72), ("명 이상 참석", 72 + 6 * ADVANCE + 3))) == "모두 200명 이상 참석"


def test_a_page_reads_the_same_after_one_that_needed_its_lone_spaces(broker, pdf):
    japanese = placed(("港の", 72), (" ", 86.4), ("潮", 93.6))
    latin = placed(("Tide", 72), (" ", 100.8), ("way", 101))
    for draw in (latin, japanese, japanese, latin):
        draw(pdf.page())
    [section] = broker.open(pdf.save()).sections().sections
    first, *middle, last = (block.text for block in section.blocks)
    assert (middle, last) == (["港の 潮"] * 2, first)
