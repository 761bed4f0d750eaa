"""`ActualText` stands in for glyphs and pictures."""

import pytest

from fixtures.pdf_syntax import Stream
from tests.pdf.checks import assert_page_only, only
from tests.pdf.drawing import placed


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
