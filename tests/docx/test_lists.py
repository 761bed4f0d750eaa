"""The numbers and bullets before list items, and the kinds of block."""

import pytest

from fixtures.docx import HEADING_STYLES, definition, docx, h, level, num, p, r, style, table, values, w

LISTS = [
    definition(0, level(0, "%1."), level(1, "(%2)", "lowerLetter")),
    definition(1, level(0, "\uf0b7", "bullet"), level(1, "o", "bullet")),
    num(1, 0),
    num(2, 1),
]


def test_an_item_starts_with_its_number_or_a_bullet(read):
    body = p("Ports", num=1), p("Oban", num=1, ilvl=1), "aside", p(" Mull", num=1, ilvl=1), p("Tides", num=1)
    styles = [*HEADING_STYLES, style("Bulleted", num=2)]
    data = docx(*body, p("high", style="Bulleted"), p("low", num=2, ilvl=1), numbering=LISTS, styles=styles)
    assert read.blocks(data) == [
        ("item", "1. Ports"),
        ("item", "(a) Oban"),
        ("paragraph", "aside"),
        ("item", "(b) Mull"),
        ("item", "2. Tides"),
        ("item", "• high"),
        ("item", "• low"),
    ]


@pytest.mark.parametrize(
    ("definition_of_level", "block"),
    [
        (level(0, "第%1条", "chineseCounting", start=101), ("item", "第一百零一条 潮")),
        (level(0, "（%1）", "decimalFullWidth", props=values(suff="nothing")), ("item", "（１）潮")),
        (level(0, "%1.", props=values(suff="space")), ("item", "1. 潮")),
        (level(0, "\u200f%1."), ("item", "1. 潮")),
        (level(0, "Note:", "none"), ("item", "Note: 潮")),
        (level(0, "%1.", "unheardOf"), ("item", "潮")),
        (level(0, "%1", "none"), ("paragraph", "潮")),
        (level(0, " ", "bullet"), ("paragraph", "潮")),
        (level(0, "%1.", props=w("rPr", w("vanish"))), ("paragraph", "潮")),
    ],
)
def test_the_label_is_what_word_shows(read, definition_of_level, block):
    assert read.blocks(docx(p("潮", num=1), numbering=[definition(0, definition_of_level), num(1, 0)])) == [
        block
    ]


def test_a_number_with_no_text_stays_unless_it_is_hidden_and_a_bare_bullet_goes(read):
    hidden = p(r("secret", props=w("vanish")), num=1, props=w("rPr", w("vanish")))
    rows = [p(num=1), "Oban"], [p(num=1), p("a", num=2) + p(num=2) + p("b", num=2)]
    data = docx(table(*rows), p(num=2), hidden, p("plain", num=0), numbering=LISTS)
    assert read.blocks(data) == [("row", "1.\tOban"), ("row", "2.\t• a • b"), ("paragraph", "plain")]


def test_a_heading_that_is_read_as_text_keeps_its_number(broker):
    with broker.open(docx(h(1, "Ports", num=1), numbering=LISTS)) as document:
        assert document.sections(source="bookmarks").sections[0].text == "1. Ports"


def test_a_block_in_word_has_no_place(read):
    [block] = read.sections(docx("text"))[0].blocks
    assert (block.page_index, block.rect, block.continued) == (None, None, False)
