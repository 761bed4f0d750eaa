"""The kinds of block that tags give, and text that the tags leave out."""

import pytest

from fixtures.pdf import Pdf
from fixtures.pdf_syntax import Object, Stream
from tests.pdf.checks import assert_limited, codes

FULL = "the tide comes in and goes out"


@pytest.fixture
def blocks(sections_of, pdf):
    return lambda: [
        (block.kind, block.text) for section in sections_of(pdf).sections for block in section.blocks
    ]


def texts(result):
    return [(section.heading and section.heading.title, section.text) for section in result.sections]


def add_row(page, table, cells, y):
    row = page.pdf.element("TR", table)
    for place, text in enumerate(cells):
        cell = page.pdf.element("TD", row)
        if text:
            page.add("P", text, cell, at=(72 + 100 * place, y))
    return row


def test_a_table_gives_a_block_for_each_row_with_its_empty_cells(blocks, pdf, page):
    table = pdf.element("Table")
    for row, cells in enumerate(
        [("Port", "Depth", "Light"), ("", "12", ""), ("", "", ""), ("South", "", "red")]
    ):
        add_row(page, pdf.element("TBody", table), cells, 600 - 20 * row)
    assert blocks() == [("row", "Port\tDepth\tLight"), ("row", "\t12\t"), ("row", "South\t\tred")]


def test_a_cells_lines_and_paragraphs_are_joined(blocks, pdf, page):
    cell = add_row(page, pdf.element("Table"), ["港の", "Light"], 600)["K"][0]
    page.extend(cell["K"][0], "灯台", at=(72, 586))
    page.add("P", "Second", cell, at=(72, 566))
    assert blocks() == [("row", "港の灯台 Second\tLight")]


def test_a_row_that_crosses_a_page_is_one_line(sections_of, pdf, page):
    row = add_row(page, pdf.element("Table"), ["North", "very"], 300)
    (later := pdf.page()).extend(row["K"][1]["K"][0], "deep", at=(172, 600))
    later.add("TD", "red", row, at=(272, 600))
    [section] = sections_of(pdf).sections
    assert section.text == "North\tvery deep\tred"
    assert [(block.page_index, block.continued) for block in section.blocks] == [(0, False), (1, True)]


def test_a_heading_in_a_cell_starts_its_section(sections_of, pdf, page):
    row = add_row(page, pdf.element("Table"), ["Before"], 600)
    page.add("H1", "Title", pdf.element("TD", row), at=(172, 600))
    page.add("TD", "After", row, at=(272, 600))
    assert [(title, text.strip()) for title, text in texts(sections_of(pdf))] == [
        (None, "Before"),
        ("Title", "After"),
    ]


@pytest.mark.parametrize(
    ("label", "shown"), [("2.", "2."), ("\uf0b7", "•"), ("o", "•"), ("-", "•"), (None, "•")]
)
def test_an_item_starts_with_its_label(blocks, pdf, page, label, shown):
    item = pdf.element("LI", pdf.element("L"))
    with page.marked(pdf.element("Lbl", item)):
        page.text(label, at=(72, 600)) if label else page.write("72 600 3 3 re f")
    page.add("P", "Nets", pdf.element("LBody", item), at=(72 + 14.4, 600))
    page.add("P", "After the list", at=(72, 500))
    assert blocks() == [("item", f"{shown} Nets"), ("paragraph", "After the list")]


def test_items_of_a_list_within_an_item_are_blocks_of_their_own(blocks, pdf, page):
    body = page.add("LBody", "\uf0a7 Gear", pdf.element("LI", pdf.element("L")))
    page.add("LBody", "○ Nets", pdf.element("LI", pdf.element("L", body)))
    assert blocks() == [("item", "• Gear"), ("item", "• Nets")]


def test_a_note_comes_after_the_paragraph_that_holds_it(blocks, pdf, page):
    paragraph = page.add("P", "The tide", at=(72, 600))
    page.add("P", "See the almanac.", pdf.element("Note", paragraph), at=(72, 300))
    page.extend(paragraph, "turns.", at=(72, 586))
    assert blocks() == [("paragraph", "The tide turns."), ("note", "See the almanac.")]


def test_a_paragraph_has_a_fragment_for_each_column_and_page(sections_of, pdf, page):
    paragraph = page.add("P", "in the old", at=(72, 200))
    page.extend(paragraph, "north har-", at=(320, 600))
    pdf.page().extend(paragraph, "bour", at=(72, 600))
    [section] = sections_of(pdf).sections
    assert section.text == "in the old north harbour"
    assert [(block.text, block.page_index, block.continued) for block in section.blocks] == [
        ("in the old", 0, False),
        ("north har", 0, True),
        ("bour", 1, True),
    ]
    assert section.blocks[1].rect == pytest.approx((320, 597.6, 392, 608.4), abs=1.5)


@pytest.mark.parametrize(("end", "start", "joint"), [("", "at noon.", " "), (".", "At noon.", "\n")])
def test_a_paragraph_that_is_tagged_page_by_page_is_one(sections_of, pdf, page, end, start, joint):
    page.add("P", FULL + end, at=(72, 300))
    pdf.page().add("P", start, at=(72, 600))
    assert texts(sections_of(pdf)) == [(None, FULL + end + joint + start)]


def test_a_footer_that_is_tagged_as_a_paragraph_is_left_out(sections_of, pdf):
    for number, word in enumerate(["One.", "Two.", "Three."], 1):
        (page := pdf.page()).add("P", word, at=(72, 400))
        page.add("P", f"Page {number}", at=(72, 30))
    assert texts(sections_of(pdf)) == [(None, "One.\nTwo.\nThree.")]


def test_text_outside_the_tags_goes_to_the_section_in_which_it_stands(sections_of, pdf, page):
    page.add("H1", "Tides", at=(72, 600))
    page.add("H1", "Lights", at=(72, 400))
    page.add("P", "Tagged.", at=(72, 300))
    for text, y in [("Second.", 350), ("Before.", 650), ("First.", 550), (FULL, 250)]:
        page.text(text, at=(72, y))
    pdf.page().text("at noon.", at=(72, 600))
    pdf.page().add("H1", "Nets")
    result = sections_of(pdf)
    assert texts(result) == [
        (None, "Before."),
        ("Tides", "First."),
        ("Lights", f"Second.\nTagged.\n{FULL} at noon."),
        ("Nets", ""),
    ]
    assert result.complete


def test_tags_that_run_against_the_pages_keep_their_order(sections_of, pdf):
    for number in range(12):
        pdf.page().add("P", f"Paragraph {'abcdefghijkl'[number]}.", at=(72, 400))
    pdf.document["K"].reverse()
    assert [block.page_index for block in sections_of(pdf).sections[0].blocks] == list(reversed(range(12)))


def with_headings(tagged):
    pdf = Pdf(tagged=tagged)
    page = pdf.page()
    for role, text, y in [
        ("H1", "Boat", 600),
        ("P", "Name:", 560),
        ("H1", "Berth", 400),
        ("P", "Number:", 360),
    ]:
        page.add(role, text, at=(72, y))
        if role == "H1":
            pdf.bookmark(text, page.at(72, y + 12))
    return pdf, page


def looping_field():
    field = Object(FT="/Tx", V="Sea Swallow")
    field["Parent"] = field
    return field


@pytest.mark.parametrize("tagged", [True, False])
@pytest.mark.parametrize(
    ("entries", "shown"),
    [
        ({"FT": "/Tx", "V": "Sea\rSwallow"}, "Sea Swallow"),
        ({"FT": "/Tx", "V": Stream(b"Sea Swallow")}, "Sea Swallow"),
        ({"Parent": looping_field()}, "Sea Swallow"),
        ({"FT": "/Ch", "V": "s", "Opt": ["Yawl", ["s", "Sloop"]]}, "Sloop"),
        ({"FT": "/Ch", "V": ["Yawl", "Ketch"]}, "Yawl, Ketch"),
        ({"Subtype": "/FreeText", "Contents": "海燕"}, "海燕"),
        ({"FT": "/Tx", "V": "Hidden", "F": 2}, None),
        ({"FT": "/Tx", "V": "Secret", "Ff": 1 << 13}, None),
        ({"FT": "/Btn", "V": "/Yes"}, None),
        ({"Subtype": "/Text", "Contents": "A comment"}, None),
        ({"FT": "/Tx", "V": 7, "Rect": "no rectangle"}, None),
    ],
)
def test_a_filled_field_or_typed_on_note_is_read_where_it_stands(sections_of, tagged, entries, shown):
    pdf, page = with_headings(tagged)
    page["Annots"] = [None, Object({"Subtype": "/Widget", "Rect": [300, 572, 150, 556]} | entries)]
    result = sections_of(pdf)
    assert texts(result) == [("Boat", f"Name:\n{shown}" if shown else "Name:"), ("Berth", "Number:")]
    assert not shown or result.sections[0].blocks[-1].rect == (150, 556, 300, 572)


def test_a_value_that_the_page_also_paints_is_read_once(sections_of):
    pdf, page = with_headings(tagged=False)
    page.text("Sea Swallow", at=(152, 560))
    page["Annots"] = [Object(Subtype="/Widget", Rect=[150, 556, 300, 572], FT="/Tx", V="Sea Swallow")]
    assert sections_of(pdf).sections[0].text.count("Sea Swallow") == 1


@pytest.mark.parametrize(
    ("limit", "code"), [("objects_per_page", "object_limit"), ("characters_per_page", "character_limit")]
)
def test_annotations_past_a_quota_cost_only_themselves(limited, limit, code):
    pdf, page = with_headings(tagged=True)
    page["Annots"] = [Object(Subtype="/FreeText", Rect=[150, 556, 300, 572], Contents="Typed")] * 60
    with limited(pdf={limit: 50}).open(pdf.save()) as document:
        result = document.sections()
    assert texts(result) == [("Boat", "Name:"), ("Berth", "Number:")]
    assert_limited(result, code, truncated=True)


def scan(page):
    image = Stream(b"\0", Subtype="/Image", Width=1, Height=1, ColorSpace="/DeviceGray", BitsPerComponent=8)
    page.draw(image, (612, 0, 0, 792, 0, 0))


def outlined_text(page):
    page.write("72 400 m " + "".join(f"{72 + step} {400 + step % 9} l " for step in range(400)) + "f")


@pytest.mark.parametrize("draw", [scan, outlined_text])
@pytest.mark.parametrize("tagged", [True, False])
def test_a_page_with_a_picture_and_no_text_is_named(sections_of, tagged, draw):
    pdf, page = with_headings(tagged)
    draw(page)
    draw(pdf.page())
    pdf.page().write("0 0 612 792 re f")
    result = sections_of(pdf)
    assert [notice.page_index for notice in result.notices if notice.code == "page_without_text"] == [1]
    assert result.complete


@pytest.mark.parametrize("stamped", [False, True])
def test_a_scan_is_not_complete(sections_of, stamped):
    pdf = Pdf(tagged=False)
    for number in "123":
        scan(page := pdf.page())
        page.text(number * stamped, at=(300, 30))
    result = sections_of(pdf)
    assert codes(result).count("page_without_text") == 3
    assert_limited(result, "no_text")


def test_blank_pages_are_complete(sections_of, pdf, page):
    result = sections_of(pdf)
    assert (texts(result), result.complete) == ([(None, "")], True)
