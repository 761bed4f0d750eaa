"""Paragraphs, their order and running headers, on pages without tags."""

import random
import re

import pytest

from fixtures.pdf import Pdf

FULL = "the tide comes in and goes out"
PITCH = 14


@pytest.fixture
def pdf():
    return Pdf(tagged=False)


@pytest.fixture
def paragraphs(sections_of, pdf):
    return lambda: [line for section in sections_of(pdf).sections for line in section.text.split("\n")]


def column(page, *texts, at=(72, 600), size=12):
    for row, text in enumerate(texts):
        indent = len(text) - len(text.lstrip())
        if text:
            page.text(text.lstrip(), at=(at[0] + 7.2 * indent, at[1] - PITCH * row), size=size)


def by_title(result):
    return {section.heading.title: section.text for section in result.sections if section.heading}


THEN = "Then it turns and goes out of"


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ([FULL, "at noon.", "", FULL, "at six."], [f"{FULL} at noon.", f"{FULL} at six."]),
        ([FULL, "at noon.", THEN, "sight."], [f"{FULL} at noon.", f"{THEN} sight."]),
        ([FULL, f"{FULL}.", f"  {THEN}", "sight."], [f"{FULL} {FULL}.", f"{THEN} sight."]),
        ([f"{FULL}.", "Then it turns."], [f"{FULL}. Then it turns."]),
        (["Tides", FULL, "at noon."], ["Tides", f"{FULL} at noon."]),
        ([f"• {FULL}", "  at noon", f"• {FULL}", "• at six"], [f"• {FULL} at noon", f"• {FULL}", "• at six"]),
        ([f"1. {FULL}", "2. at six"], [f"1. {FULL}", "2. at six"]),
        ([FULL, "", FULL, "", "at noon."], [f"{FULL} {FULL} at noon."]),
        (["Frost is the greatest dan-", "ger of all."], ["Frost is the greatest danger of all."]),
        (["灯台は夜に遠くの船を照らし", "続ける。"], ["灯台は夜に遠くの船を照らし続ける。"]),
    ],
)
def test_lines_are_joined_into_paragraphs(paragraphs, page, texts, expected):
    column(page, *texts)
    assert paragraphs() == expected


def test_the_rows_of_a_table_are_not_joined(paragraphs, page):
    for row, cells in enumerate([("port", "depth"), ("north", "12"), ("south", "9")]):
        for place, cell in enumerate(cells):
            page.text(cell, at=(72 + 100 * place, 600 - PITCH * row))
    assert paragraphs() == ["port depth", "north 12", "south 9"]


def test_a_paragraph_goes_on_in_the_next_column_and_on_the_next_page(sections_of, pdf, page):
    column(page, FULL, FULL)
    column(page, FULL, "the boats wait in the old har-", at=(320, 600))
    column(pdf.page(), "bour.", "", "Next.")
    [section] = sections_of(pdf).sections
    assert section.text == f"{FULL} {FULL} {FULL} the boats wait in the old harbour.\nNext."
    assert [(block.page_index, block.continued, block.rect[0]) for block in section.blocks] == [
        (0, False, 72),
        (0, True, 320),
        (1, True, 72),
        (1, False, 72),
    ]
    assert section.blocks[0].rect == pytest.approx(
        (72, 600 - PITCH - 2.4, 72 + 7.2 * len(FULL), 608.4), abs=1.5
    )


def test_a_paragraph_that_ends_with_its_page_does_not_go_on(paragraphs, pdf, page):
    column(page, FULL, f"{FULL}.")
    column(pdf.page(), "Then it turns and goes out of", "sight.")
    assert len(paragraphs()) == 2


def test_a_footnote_and_a_caption_come_after_the_paragraph_that_they_interrupt(paragraphs, pdf, page):
    column(page, FULL, FULL, at=(72, 300))
    page.text("1 As the almanac says.", at=(72, 250), size=9)
    column(pdf.page(), "Figure 2: The harbour at dawn", "", "", "at noon.")
    assert paragraphs() == [
        f"{FULL} {FULL} at noon.",
        "1 As the almanac says.",
        "Figure 2: The harbour at dawn",
    ]


def test_a_side_note_stays_out_of_the_sentence_beside_it(paragraphs, page):
    column(page, FULL, FULL)
    page.text("A note", at=(400, 580), size=8)
    column(page, "at noon.", at=(72, 600 - 2 * PITCH))
    assert sorted(paragraphs()) == ["A note", f"{FULL} {FULL} at noon."]


@pytest.mark.parametrize("tagged", [True, False])
def test_the_readings_of_ruby_come_after_their_sentence(sections_of, tagged):
    page = Pdf(tagged=tagged).page()
    with page.marked(page.pdf.element("P")):
        page.text("夜になると遠くの船を照らす港の古い", at=(72, 600))
        page.text("灯台", at=(72, 578))
        page.text("とうだい", at=(72, 589), size=6)
        page.text("が見える。", at=(86.4, 578))
    assert (
        sections_of(page.pdf).sections[0].text == "夜になると遠くの船を照らす港の古い灯台が見える。\nとうだい"
    )


def test_columns_that_are_painted_row_by_row_are_read_one_after_the_other(paragraphs, page):
    left, right = ([f"{side} line number {row} of the text" for row in range(4)] for side in ("west", "east"))
    for row in range(4):
        page.text(left[row], at=(72, 600 - PITCH * row))
        page.text(right[row], at=(320, 600 - PITCH * row))
    assert paragraphs() == [" ".join(left + right)]


def test_bullets_that_are_painted_last_stand_before_their_items(paragraphs, page):
    column(page, "nets", "ropes", at=(90, 600))
    column(page, "\uf0b7", "\uf0b7")
    assert paragraphs() == ["• nets", "• ropes"]


def test_a_footer_that_is_painted_first_does_not_turn_the_columns_around(paragraphs, page):
    page.text("Printed at the port", at=(400, 40))
    column(page, "West.")
    column(page, "East.", at=(400, 620))
    assert paragraphs() == ["West.", "East.", "Printed at the port"]


def test_a_repeated_footer_of_only_a_soft_hyphen_is_no_text(paragraphs, pdf):
    for name in "ABCD":
        (page := pdf.page()).text(f"Text of part {name}.", at=(72, 500))
        page.text("\xad", at=(72, 141))
    assert paragraphs() == [f"Text of part {name}." for name in "ABCD"]


def test_right_to_left_columns_are_read_from_the_right(paragraphs, page):
    first, second = "הסירה חזרה אל הנמל בערב", "והדייגים פרקו את הרשתות"
    column(page, second[::-1], at=(72, 600))
    column(page, first[::-1], at=(350, 600))
    assert paragraphs() == [f"{first} {second}"]


TWO_COLUMNS = [
    ("Tides", (72, 700)),
    ("They follow the moon.", (72, 675)),
    ("Lights", (72, 400)),
    ("They guide the boats.", (72, 375)),
    ("Nets", (320, 700)),
    ("They dry on the quay.", (320, 675)),
]
UNDER = {"Tides": "They follow the moon.", "Lights": "They guide the boats.", "Nets": "They dry on the quay."}


@pytest.mark.parametrize("order", ["012345", "135024", "024135", "450123", "543210", "041523", "315240"])
@pytest.mark.parametrize("tagged", [False, True])
def test_each_section_gets_the_text_under_its_heading_whatever_the_order_of_painting(
    sections_of, order, tagged
):
    pdf = Pdf(tagged=tagged)
    page, headings = pdf.page(), {title: pdf.element("H1") for title in UNDER}
    for text, at in (TWO_COLUMNS[int(place)] for place in order):
        page.extend(headings[text], text, at=at) if text in UNDER else page.text(text, at=at)
    for title, (x, y) in TWO_COLUMNS[::2]:
        pdf.bookmark(title, page.at(x, y + 12))
    assert by_title(sections_of(pdf)) == UNDER


def book(pdf, margins, pages=5):
    """One sentence that runs through the pages. `margins(number)` gives each page's other text."""
    rows = [
        [f"the {word} of row {chr(97 + number)}{row} goes on to" for row, word in enumerate("abcd")]
        for number in range(pages)
    ]
    for number, texts in enumerate(rows, 1):
        page = pdf.page()
        for text, at in margins(number):
            page.text(text, at=at)
        column(page, *texts)
    return [" ".join(text for texts in rows for text in texts)]


@pytest.mark.parametrize(
    "margins",
    [
        lambda number: [("Harbour Quarterly", (72, 760)), (str(number), (300, 30))],
        lambda number: [(f"Page {number} of 5", (72, 30))],
        lambda number: [(f"- {['i', 'ii', 'iii', 'iv', 'v'][number - 1]} -", (300, 130))],
        lambda number: [(["Tides", "The Port"][number % 2], (72, 760))],
        lambda number: [(f"Topic {'ABCDE'[number - 1]}", (72, 690)), (str(number + 10), (500, 690))],
        lambda number: [(str(number), (300, 760 if number > 1 else 30))],
        lambda number: [("Harbour Office", (72, 770)), ("Not for navigation", (72, 756))],
    ],
)
@pytest.mark.parametrize("pages", [4, 5])
def test_running_headers_footers_and_page_numbers_are_left_out(paragraphs, pdf, margins, pages):
    expected = book(pdf, margins, pages)
    assert paragraphs() == expected


@pytest.mark.parametrize(
    "margins",
    [
        lambda number: [(f"Topic {'ABCDE'[number - 1]}", (72, 760))],
        lambda number: [(f"Total {number * 37}", (72, 30))],
        lambda number: [("Sign here", (72, 400))],
        lambda number: [("Sign here", (72, 20 + 10 * number))],
    ],
)
def test_other_text_near_the_edge_or_that_repeats_stays(paragraphs, pdf, margins):
    book(pdf, margins)
    whole = "\n".join(paragraphs())
    assert [whole.count(text) > 0 for number in range(1, 6) for text, _ in margins(number)] == [True] * 5
    assert len(re.findall("Topic|Total|Sign", whole)) == 5


def test_two_copies_of_one_page_keep_their_first_lines(paragraphs, pdf):
    for _ in range(2):
        (page := pdf.page()).text("Berth request", at=(72, 760))
        column(page, "Name.", "", "Boat.", "", "Length.")
    assert paragraphs().count("Berth request") == 2


def test_a_title_that_some_slides_share_stays(paragraphs, pdf):
    for title in ("Tides", "Lights", "Lights", "Nets"):
        (page := pdf.page()).text(title, at=(72, 750), size=30)
        page.text(f"On slide {len(pdf.pages) * 7}.", at=(72, 400))
    assert paragraphs().count("Lights") == 2


def test_an_artifact_is_left_out_of_a_file_with_no_tags(paragraphs, page):
    page.artifact("Draft")
    page.text("Body")
    assert paragraphs() == ["Body"]


@pytest.mark.parametrize("seed", range(60))
def test_no_word_is_lost_or_repeated_wherever_it_stands(sections_of, seed):
    chance = random.Random(seed)
    pdf = Pdf(tagged=chance.random() < 0.6)
    words = iter(f"{chance.choice('wW')}{number}x" for number in range(10_000))
    drawn, parents = [], [None]
    for page in [pdf.page() for _ in range(3)]:
        places = [(x, y) for x in (40, 230, 420) for y in range(170, 620, PITCH)]
        places = chance.sample(places, 40)
        for x, y in sorted(places, key=lambda at: (at[0], -at[1])) if chance.random() < 0.5 else places:
            line = [next(words) for _ in range(chance.randint(1, 4))]
            text = chance.choice(["", "", "• "]) + " ".join(line) + chance.choice(["", "", ".", ","])
            size, role = chance.choice([7, 10, 10]), chance.choice([None, None, *ROLES])
            drawn += line
            if role is None:
                page.text(text, at=(x, y), size=size)
            else:
                element = page.add(
                    role, text, chance.choice(parents[-3:] + parents[:1]), at=(x, y), size=size
                )
                parents += [element] * (role != "H1")
            if chance.random() < 0.1:
                pdf.bookmark(text if role == "H1" else "Elsewhere", page.at(x, y + 10))
    sections = sections_of(pdf).sections
    text = " ".join(
        f"{section.heading.title if section.heading else ''} {section.text}" for section in sections
    )
    assert sorted(re.findall(r"[wW]\d+x", text)) == sorted(drawn)


ROLES = ["P", "P", "H1", "Span", "L", "LI", "Lbl", "LBody", "Table", "TR", "TD", "Note", "Figure"]
