"""Which headings a page has, and in what order."""

import pytest

from fixtures.pdf import Pdf
from fixtures.pdf_syntax import Object
from tests.pdf.checks import assert_exact, assert_limited, codes, levels, only, titles


def test_a_tagged_heading_is_exact(read, pdf):
    pdf.page().add("P", "Cover")
    element = pdf.page().add("H2", "Spring tides")
    outline = read(pdf)
    heading = only(outline)
    assert_exact(heading, "Spring tides", element.rect())
    assert (heading.level, heading.source, heading.page_index, heading.continued) == (2, "pdf-tag", 1, False)
    assert (heading.number, heading.page_label, heading.paragraph_index, heading.anchor) == (None,) * 4
    assert (outline.format, outline.page_count, outline.notices) == ("pdf", 2, ())


def test_font_size_decides_nothing(read, pdf, page):
    page.add("P", "Huge", size=48)
    page.add("H1", "Tiny", size=4)
    assert titles(read(pdf)) == ["Tiny"]


def test_an_untagged_file_says_so(read):
    pdf = Pdf(tagged=False)
    pdf.page().add("H1", "Only looks like a heading")
    outline = read(pdf)
    assert (outline.headings, outline.complete, codes(outline)) == ((), True, ["untagged"])


def test_a_file_tagged_with_paragraphs_alone_says_so(read, pdf, page):
    page.add("P", "Body")
    outline = read(pdf)
    assert (outline.headings, outline.complete, codes(outline)) == ((), True, ["no_tagged_headings"])


def test_order_is_that_of_k_not_of_painting(read, pdf, page):
    first, second = pdf.element("Sect"), pdf.element("Sect")
    page.add("H2", "Third", second)
    page.add("H2", "Second", first)
    page.add("H1", "First", first)
    first["K"].reverse()
    assert titles(read(pdf)) == ["First", "Second", "Third"]


def test_logical_order_may_go_back_a_page(read, pdf):
    one, two = pdf.page(), pdf.page()
    two.add("H1", "Starts inside")
    one.add("H1", "Ends on the cover")
    assert titles(read(pdf)) == ["Starts inside", "Ends on the cover"]


def test_headings_with_one_title_stay_apart(read, pdf, page):
    elements = [page.add("H1", "Notes") for _ in range(2)]
    for heading, element in zip(read(pdf).headings, elements, strict=True):
        assert_exact(heading, "Notes", element.rect())


def test_a_heading_with_several_mcids_is_reported_once(read, pdf, page):
    element = page.add("H1", "Spring")
    page.extend(element, "tides")
    assert_exact(only(read(pdf)), "Spring tides", element.rect())


def test_a_heading_is_found_by_climbing_from_its_spans(read, pdf, page):
    span = page.add("Span", "Deep", pdf.element("Span", pdf.element("H3")))
    assert_exact(only(read(pdf)), "Deep", span.rect())


def test_a_heading_inside_a_heading_is_reported_too(read, pdf, page):
    outer = page.add("H1", "Outer")
    inner = page.add("H2", "inner", outer)
    outline = read(pdf)
    assert (titles(outline), levels(outline)) == (["Outer inner", "inner"], [1, 2])
    assert_exact(outline.headings[1], "inner", inner.rect())


def test_a_heading_over_several_pages_gives_a_fragment_for_each(read, pdf):
    pages = [pdf.page() for _ in range(3)]
    element, words = pdf.element("H1"), ["A long", "and winding", "title"]
    for page, text in zip(pages, words, strict=True):
        page.extend(element, text)
    pages[2].add("H2", "Next")
    outline = read(pdf)
    assert [heading.continued for heading in outline.headings] == [False, True, True, False]
    for heading, page, text in zip(outline.headings, pages, words, strict=False):
        assert_exact(heading, text, element.rect(on=page))
    [node] = outline.tree()
    assert (node.heading.title, node.children[0].heading.title) == ("A long and winding title", "Next")


def test_a_heading_that_starts_after_an_empty_fragment_is_not_lost(read, pdf):
    pdf.page().add("H1", "Before")
    element = pdf.pages[0].add("H1", " ")
    pdf.page().extend(element, "After")
    assert [node.heading.title for node in read(pdf).tree()] == ["Before", "After"]


@pytest.mark.parametrize("width", [2, 3, 9])
def test_the_parent_tree_may_have_kids(read, pdf, width):
    for number in range(9):
        pdf.page().add("H1", f"Chapter {number}")
    pdf.split_parent_tree(width)
    outline = read(pdf)
    assert (titles(outline), outline.complete) == ([f"Chapter {number}" for number in range(9)], True)


def test_the_parent_tree_and_its_arrays_may_be_direct(read, pdf, page):
    page.add("H1", "Direct")
    pdf.root["ParentTree"] = {"Nums": [0, list(page.slots)]}
    assert only(read(pdf)).title == "Direct"


@pytest.mark.parametrize("annotation_first", [True, False])
def test_a_key_used_for_an_annotation_and_a_page_still_leads_to_the_page(read, pdf, page, annotation_first):
    page.add("H1", "Shared key")
    page.annotate(pdf.element("Link"))["StructParent"] = 0
    _, slots, _, link = pdf.parent_tree["Nums"]
    pdf.parent_tree["Nums"] = [0, link, 0, slots] if annotation_first else [0, slots, 0, link]
    assert only(read(pdf)).title == "Shared key"


def test_null_slots_are_no_fault(read, pdf, page):
    page.slots += [None, None]
    page.add("H1", "Third slot")
    page.slots.append(None)
    assert only(read(pdf)).title == "Third slot"


@pytest.mark.parametrize("keeps_its_parent", [True, False])
def test_a_body_element_that_the_root_does_not_reach_is_no_fault(read, pdf, page, keeps_its_parent):
    stray = page.add("P", "Stray")
    pdf.document["K"].remove(stray)
    if not keeps_its_parent:
        del stray["P"]
    page.add("H1", "Sound")
    assert only(read(pdf)).title == "Sound"


def test_a_page_with_no_tagged_content_is_no_fault(read, pdf):
    pdf.page().artifact("Blank")
    del pdf.page()["Contents"]
    pdf.page().add("H1", "Sound")
    assert only(read(pdf)).page_index == 2


@pytest.mark.parametrize("has_keys", [True, False])
def test_a_missing_parent_tree_is_derived(read, pdf, has_keys):
    elements = [pdf.page().add("H1", "One"), pdf.page().add("H1", "Two")]
    del pdf.root["ParentTree"]
    for page in () if has_keys else pdf.pages:
        del page["StructParents"]
    outline = read(pdf)
    assert (codes(outline), outline.complete) == (["parent_tree_derived"], True)
    for heading, title, element in zip(outline.headings, ["One", "Two"], elements, strict=True):
        assert_exact(heading, title, element.rect())


@pytest.mark.parametrize("lose", [lambda page: page.pop("StructParents"), lambda page: page.slots.clear()])
def test_a_heading_that_no_page_leads_to_is_flagged(read, pdf, lose):
    pdf.page().add("H1", "Lost")
    pdf.page().add("H1", "Found")
    lose(pdf.pages[0])
    outline = read(pdf)
    assert titles(outline) == ["Found"]
    assert_limited(outline, "parent_tree_mismatch")


def _loop(pdf):
    node = Object(Limits=[0, 9])
    node["Kids"] = [node]
    return Object(Kids=[node])


@pytest.mark.parametrize(
    "tree", [_loop, lambda pdf: 7, lambda pdf: {"Nums": "/Oops"}, lambda pdf: {"Kids": [7]}]
)
def test_a_parent_tree_that_cannot_be_read_is_never_taken_for_no_headings(read, pdf, page, tree):
    page.add("H1", "Unverified")
    pdf.root["ParentTree"] = tree(pdf)
    outline = read(pdf)
    assert outline.headings == ()
    assert_limited(outline, "parent_tree_broken")
    assert "no_tagged_headings" not in codes(outline)


def test_a_broken_parent_tree_leaf_costs_only_its_page(read, pdf):
    for title in ("One", "Two", "Three"):
        pdf.page().add("H1", title)
    pdf.split_parent_tree(3)
    pdf.parent_tree["Kids"][1]["Nums"] = "/Oops"
    outline = read(pdf)
    assert titles(outline) == ["One", "Three"]
    assert_limited(outline, "parent_tree_broken")


def test_a_structure_root_that_is_no_dictionary_is_never_taken_for_no_headings(read, pdf, page):
    page.add("H1", "Unverified")
    pdf.catalog["StructTreeRoot"] = [1, 2]
    assert_limited(read(pdf), "structure_broken")


def test_a_stream_gives_the_same_headings_in_parts(broker, pdf):
    for number in range(150):
        pdf.page().add("H1", f"Chapter {number}")
    with broker.open(pdf.save()) as document:
        parts = list(document.stream())
    assert [title for part in parts for title in titles(part)] == [f"Chapter {n}" for n in range(150)]
