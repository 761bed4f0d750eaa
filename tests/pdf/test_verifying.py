"""A heading is reported only where the tags agree with each other."""

import pytest

from fixtures.pdf import enclose
from fixtures.pdf_syntax import Array, Object, Stream
from tests.pdf.checks import assert_exact, assert_limited, only, titles


@pytest.mark.parametrize(
    "spell",
    [
        lambda page: 0,
        lambda page: [0],
        lambda page: Array([0]),
        lambda page: [[0]],
        lambda page: [None, 0],
        lambda page: {"Type": "/MCR", "MCID": 0},
        lambda page: [Object(Type="/MCR", Pg=page, MCID=0)],
    ],
)
def test_every_spelling_of_k_is_read(read, pdf, page, spell):
    element = page.add("H1", "Spelled")
    element["K"] = spell(page)
    assert_exact(only(read(pdf)), "Spelled", element.rect())


def test_a_lone_child_needs_no_array(read, pdf, page):
    pdf.document["K"] = page.add("H1", "Alone")
    pdf.root["K"] = pdf.document
    assert only(read(pdf)).title == "Alone"


def test_an_element_needs_no_type(read, pdf, page):
    del page.add("H1", "Untyped")["Type"], pdf.document["Type"]
    assert only(read(pdf)).title == "Untyped"


def test_a_title_follows_k_and_not_the_painting(read, pdf, page):
    element = page.add("H1", "third", at=(72, 660))
    page.extend(element, "First", at=(72, 700))
    page.add("Span", "second", element, at=(72, 680))
    third, first, second = element["K"]
    element["K"] = [first, second, third]
    assert only(read(pdf)).title == "First second third"


def test_pg_is_inherited_from_the_nearest_ancestor(read, pdf):
    cover, page = pdf.page(), pdf.page()
    pdf.document["Pg"] = cover
    element = page.add("H1", "Inherited", pdf.element("Div", pdf.element("Sect", Pg=page)))
    del element["Pg"]
    heading = only(read(pdf))
    assert heading.page_index == 1
    assert_exact(heading, "Inherited", element.rect())


def test_a_local_pg_wins_over_an_inherited_one(read, pdf):
    cover, page = pdf.page(), pdf.page()
    cover.add("P", "Decoy")
    page.extend(pdf.element("H1", Pg=cover), "Local")
    heading = only(read(pdf))
    assert (heading.title, heading.page_index) == ("Local", 1)


def test_a_link_in_a_heading_is_passed_over(read, pdf, page):
    link = page.add("Link", "Linked", pdf.element("H1"))
    page.annotate(link)
    assert_exact(only(read(pdf)), "Linked", link.rect())


def test_glyphs_belong_to_every_mcid_around_them(read, pdf, page):
    with page.marked(outer := pdf.element("H1")):
        page.text("Outer")
        inner = page.add("H2", "inner")
        page.add("P", "body")
    first, second = read(pdf).headings
    assert_exact(first, "Outer inner body", outer.rect())
    assert_exact(second, "inner", inner.rect())


def test_a_heading_inside_a_paragraphs_marked_content_is_found(read, pdf, page):
    with page.marked(pdf.element("P")):
        page.text("Body")
        element = page.add("H1", "Inside")
    assert_exact(only(read(pdf)), "Inside", element.rect())


def test_glyphs_under_two_mcids_of_one_heading_are_read_once(read, pdf, page):
    with page.marked(element := pdf.element("H1")):
        page.add("Span", "Once", element)
    assert_exact(only(read(pdf)), "Once", element.rect())


def test_an_mcid_may_be_given_through_named_properties(read, pdf, page):
    with page.marked(pdf.element("P"), named=True):
        page.text("Body")
    with page.marked(element := pdf.element("H1"), named=True):
        page.text("Named")
    assert_exact(only(read(pdf)), "Named", element.rect())


def test_an_mcid_may_resume_after_an_artifact(read, pdf, page):
    element = page.add("H1", "Before")
    page.artifact("Ornament", at=(400, 100))
    page.write("/H1 <</MCID 0>> BDC")
    later = page.text("after")
    page.write("EMC")
    assert_exact(only(read(pdf)), "Before after", enclose([element.rect(), *later]))


def test_one_mcid_on_two_pages_lends_neither_the_others_glyphs(read, pdf):
    elements = [pdf.page().add("H1", "One", at=(50, 50)), pdf.page().add("H1", "Other", at=(300, 600))]
    for heading, title, element in zip(read(pdf).headings, ["One", "Other"], elements, strict=True):
        assert_exact(heading, title, element.rect())


def test_a_generation_other_than_zero_is_an_owner_like_any_other(read, pdf, page):
    element = page.add("H1", "Revised")
    page.generation = element.generation = 3
    assert_exact(only(read(pdf)), "Revised", element.rect())


def reference(**entries):
    return {"Type": "/MCR", "MCID": 0, **entries}


def slot_names_a_paragraph(pdf, page, heading):
    page.slots[0] = pdf.element("P")


def one_slot_of_two_names_a_paragraph(pdf, page, heading):
    page.extend(heading, "more")
    page.slots[-1] = pdf.element("P")


def one_slot_of_two_is_null(pdf, page, heading):
    page.extend(heading, "more")
    page.slots[-1] = None


def k_claims_a_paragraphs_mcid(pdf, page, heading):
    heading["K"] += page.add("P", "Body")["K"]


def k_does_not_list_the_mcid(pdf, page, heading):
    heading["K"] = []


def mcid_is_past_the_slots(pdf, page, heading):
    heading["K"].append(99)


def mcid_is_negative(pdf, page, heading):
    page.extend(heading, "more")
    heading["K"][-1] = -1


def p_is_missing(pdf, page, heading):
    del heading["P"]


def p_names_another_element(pdf, page, heading):
    heading["P"] = pdf.element("Sect")


def parent_does_not_list_it(pdf, page, heading):
    pdf.document["K"].remove(heading)


def childs_p_names_another_element(pdf, page, heading):
    page.add("Span", "more", heading)["P"] = pdf.document


def ancestors_p_names_another_element(pdf, page, heading):
    heading["P"] = section = pdf.element("Sect")
    pdf.document["K"].remove(heading)
    section.update(K=[heading], P=pdf.element("Sect"))


def p_is_a_cycle(pdf, page, heading):
    pdf.document["K"].remove(heading)
    heading["P"] = Object(S="/Sect", P=heading, K=[heading])
    heading["K"].append(heading["P"])


def k_is_a_cycle(pdf, page, heading):
    heading["K"].append(heading)


def k_array_holds_itself(pdf, page, heading):
    heading["K"] = Array([0])
    heading["K"].append(heading["K"])


def pg_is_missing(pdf, page, heading):
    del heading["Pg"]


def pg_is_no_page_of_this_file(pdf, page, heading):
    heading["Pg"] = Object(Type="/Page", MediaBox=[0, 0, 9, 9], StructParents=0)


def pg_is_a_number(pdf, page, heading):
    heading["Pg"] = 0


def stm_is_no_stream(pdf, page, heading):
    heading["K"] = [reference(Stm=Object())]


def stm_is_a_form_that_the_page_does_not_draw(pdf, page, heading):
    heading["K"] = [reference(Stm=Stream(Subtype="/Form", BBox=[0, 0, 9, 9]))]


def stm_own(pdf, page, heading):
    heading["K"] = [reference(StmOwn=Object(Type="/Annot", Subtype="/Widget"))]


def objr_to_a_widget(pdf, page, heading):
    page.annotate(heading, "Widget")


def objr_to_nothing(pdf, page, heading):
    heading["K"].append({"Type": "/OBJR"})


FAULTS = {
    slot_names_a_paragraph: "parent_tree_mismatch",
    one_slot_of_two_names_a_paragraph: "parent_tree_mismatch",
    one_slot_of_two_is_null: "parent_tree_mismatch",
    k_claims_a_paragraphs_mcid: "parent_tree_mismatch",
    k_does_not_list_the_mcid: "parent_tree_mismatch",
    mcid_is_past_the_slots: "parent_tree_mismatch",
    mcid_is_negative: "parent_tree_mismatch",
    p_is_missing: "parent_mismatch",
    p_names_another_element: "parent_mismatch",
    parent_does_not_list_it: "parent_mismatch",
    childs_p_names_another_element: "parent_mismatch",
    ancestors_p_names_another_element: "parent_mismatch",
    p_is_a_cycle: "structure_cycle",
    k_is_a_cycle: "structure_cycle",
    k_array_holds_itself: "structure_cycle",
    pg_is_missing: "page_unverified",
    pg_is_no_page_of_this_file: "page_unverified",
    pg_is_a_number: "page_unverified",
    stm_is_no_stream: "owner_unverified",
    stm_is_a_form_that_the_page_does_not_draw: "owner_unverified",
    stm_own: "stream_owner",
    objr_to_a_widget: "object_reference",
    objr_to_nothing: "object_reference",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_contradiction_costs_that_heading_and_no_other(read, pdf, page, fault):
    heading = page.add("H1", "Broken")
    sound = page.add("H1", "Sound")
    fault(pdf, page, heading)
    outline = read(pdf)
    assert titles(outline) == ["Sound"]
    assert_exact(outline.headings[0], "Sound", sound.rect())
    assert_limited(outline, FAULTS[fault])


@pytest.mark.parametrize("fault", [fault for fault in FAULTS if fault is not slot_names_a_paragraph])
def test_a_request_for_the_page_is_flagged_too(broker, pdf, page, fault):
    fault(pdf, page, page.add("H1", "Broken"))
    with broker.open(pdf.save()) as document:
        outline = document.headings(0)
    assert outline.headings == ()
    assert_limited(outline, FAULTS[fault])
    assert outline.notices[0].page_index == 0


def test_a_pg_that_names_another_page_borrows_nothing_from_it(read, pdf):
    pdf.page().add("P", "Body")
    pdf.page().add("H1", "Moved")["Pg"] = pdf.pages[0]
    outline = read(pdf)
    assert (outline.headings, outline.structure_limited) == ((), True)


def test_a_direct_dictionary_is_not_confused_with_its_like(read, pdf, page):
    page.add("H1", "First")
    page.add("H1", "Second")
    page.slots[:] = pdf.document["K"] = [dict(element) for element in pdf.document["K"]]
    outline = read(pdf)
    assert titles(outline) == ["First", "Second"] or (titles(outline), outline.complete) == ([], False)


def test_a_heading_listed_twice_is_not_reported_twice(read, pdf, page):
    pdf.document["K"].append(page.add("H1", "Twice"))
    outline = read(pdf)
    assert titles(outline) == ["Twice"] or (titles(outline), outline.complete) == ([], False)


def test_elements_that_double_at_every_level_do_not_multiply_the_work(read, pdf, page):
    element = pdf.element("H1")
    for _ in range(50):
        parent, element = element, pdf.element("Span", element)
        parent["K"].append(element)
    page.extend(element, "Doubled")
    page.add("H1", "Sound")
    assert titles(read(pdf)) in (["Doubled", "Sound"], ["Sound"])


def test_a_heading_whose_k_has_lost_a_part_is_not_reported_with_half_a_title(read, pdf, page):
    heading = page.add("H1", "Spring")
    page.extend(heading, "tides")
    heading["K"].pop()
    outline = read(pdf)
    assert outline.headings == ()
    assert_limited(outline, "parent_tree_mismatch")


def test_a_stale_slot_whose_content_is_gone_is_no_fault(read, pdf, page):
    page.slots.append(page.add("H1", "Spring tides"))
    assert (titles(outline := read(pdf)), outline.complete) == (["Spring tides"], True)
