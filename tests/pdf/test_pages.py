"""The page tree is read lazily and never repaired."""

import pytest

from fixtures.pdf import Pdf
from fixtures.pdf_syntax import Object
from tests.pdf.checks import assert_exact, assert_limited, only, titles


@pytest.fixture
def pdf():
    pdf = Pdf()
    for title in ("One", "Two", "Three"):
        pdf.page().add("H1", title)
    return pdf


def group(pdf, start, stop, **entries):
    """Put some of the top node's kids under a node of their own."""
    kids = pdf.page_tree["Kids"]
    node = Object(Type="/Pages", Parent=pdf.page_tree, Kids=kids[start:stop], Count=stop - start, **entries)
    for kid in node["Kids"]:
        kid["Parent"] = node
    kids[start:stop] = [node]
    return node


def test_a_nested_tree_is_walked_in_order(read, pdf):
    group(pdf, 0, 2)
    group(pdf, 1, 1)
    outline = read(pdf)
    assert [(heading.page_index, heading.title) for heading in outline.headings] == list(
        enumerate(["One", "Two", "Three"])
    )
    assert outline.complete


def test_resources_are_inherited_from_the_nearest_node(read, pdf):
    page = pdf.pages[1]
    form = page.form()
    element = form.add("H2", "Inherited", at=(20, 30))
    page.draw(form)
    pdf.page_tree["Resources"] = {}
    group(pdf, 1, 2, Resources=page.pop("Resources"))
    outline = read(pdf)
    assert_exact(outline.headings[1], "Two", page.slots[0].rect())
    assert_exact(outline.headings[3], "Inherited", element.rect())


def test_content_may_be_split_over_streams(read, pdf):
    page = pdf.pages[0]
    page["Contents"] = [type(page.stream)(token) for token in page.stream.data.split()]
    assert_exact(read(pdf).headings[0], "One", page.slots[0].rect())


@pytest.mark.parametrize("filters", ["FlateDecode", "LZWDecode", "ASCIIHexDecode", "LZWDecode FlateDecode"])
def test_content_may_be_filtered(read, pdf, filters):
    for name in filters.split():
        pdf.pages[0].stream.encode(f"/{name}")
    assert_exact(read(pdf).headings[0], "One", pdf.pages[0].slots[0].rect())


BROKEN_NODES = {
    "null": lambda pdf: None,
    "a number": lambda pdf: 7,
    "a font": lambda pdf: pdf.font.simple,
    "its own parent": lambda pdf: pdf.page_tree,
    "a page seen before": lambda pdf: pdf.pages[0],
    "kids that are no array": lambda pdf: Object(Type="/Pages", Kids=7, Count=1),
}


@pytest.mark.parametrize("node", BROKEN_NODES.values(), ids=BROKEN_NODES)
def test_a_broken_node_is_never_skipped_and_pages_are_never_renumbered(broker, pdf, node):
    pdf.page_tree["Kids"][1] = node(pdf)
    with broker.open(pdf.save()) as document:
        assert document.page_count == 3
        for index in (2, 1, 2):
            outline = document.headings(index)
            assert outline.headings == ()
            assert_limited(outline, "page_tree_broken")
        assert only(document.headings(0)).title == "One"
        whole = document.headings()
    assert titles(whole) == ["One"]
    assert_limited(whole, "page_tree_broken")


def test_a_count_that_is_too_high_is_flagged(broker, pdf):
    pdf.page_tree["Count"] = 2**31 - 1
    with broker.open(pdf.save()) as document:
        outline = document.headings()
    assert (titles(outline), outline.structure_limited) == (["One", "Two", "Three"], True)


def test_a_count_that_is_too_low_hides_no_heading_in_silence(broker, pdf):
    pdf.page_tree["Count"] = 2
    with broker.open(pdf.save()) as document:
        outline = document.headings()
    assert titles(outline) == ["One", "Two", "Three"] or outline.structure_limited


@pytest.mark.parametrize("count", [1, 3])
def test_an_inner_count_that_lies_puts_no_heading_on_another_page(read, pdf, count):
    group(pdf, 0, 2)["Count"] = count
    outline = read(pdf)
    assert len(outline.headings) == 3 or outline.structure_limited
    for heading in outline.headings:
        assert heading.title == ["One", "Two", "Three"][heading.page_index]


def test_opening_reads_no_structure_and_no_content(limited, pdf):
    broker = limited(pdf={"structure_steps_per_walk": 1, "stream_bytes": 1, "warning_lines": 1})
    for page in pdf.pages:
        page.stream["Filter"] = "/FlateDecode"
    with broker.open(pdf.save()) as document:
        assert document.page_count == 3
        assert document.geometry(2).media_box == (0, 0, 612, 792)


def test_one_page_does_not_read_the_others(limited, pdf):
    for index in (0, 2):
        pdf.pages[index].write(" " * 100_000)
    with limited(pdf={"input_bytes_per_document": 50_000}).open(pdf.save()) as document:
        assert only(document.headings(1)).title == "Two"


@pytest.mark.parametrize("index", [-1, 3])
def test_a_page_that_the_document_does_not_have_is_the_callers_mistake(broker, pdf, index):
    with broker.open(pdf.save()) as document, pytest.raises(IndexError):
        document.headings(index)


def test_a_document_with_no_pages_has_no_headings(broker):
    with broker.open(Pdf().save()) as document:
        assert (document.page_count, document.headings().headings) == (0, ())
