"""Headings that a Form owns, and the pairing of Forms with PDFium's objects."""

import pytest

from fixtures.pdf import shift
from fixtures.pdf_syntax import Stream
from tests.pdf.checks import assert_exact, assert_limited, assert_page_only, only, titles

TURN = (0, 1, -1, 0, 400, 50)
SCALE = (1.5, 0, 0, 0.5, 10, 20)
SKEW = (1, 0, 0.25, 1, -30, 5)


def form_with(parent, title, matrix=None, role="H1", **entries):
    form = parent.form(matrix) if matrix else parent.form()
    return form, form.add(role, title, at=(20, 30), **entries)


def test_a_heading_that_only_a_form_owns_is_exact(read, pdf, page):
    form, element = form_with(page, "In a Form")
    page.draw(form, shift(100, 500))
    assert "StructParents" not in page
    assert_exact(only(read(pdf)), "In a Form", element.rect(shift(100, 500)))


def test_a_form_that_is_only_in_the_resources_gives_no_heading(read, broker, pdf, page):
    form_with(page, "Unused")
    page.add("H1", "Sound")
    page.write("% /X0 Do\n/Artifact <</Note (/X0 Do)>> BDC EMC")
    whole = read(pdf)
    assert (titles(whole), whole.structure_limited) == (["Sound"], True)
    with broker.open(pdf.save()) as document:
        assert only(document.headings(0)).title == "Sound"


def test_nested_forms_apply_every_matrix_once(read, pdf, page):
    outer, above = form_with(page, "Outer", SCALE)
    inner, below = form_with(outer, "Inner", SKEW, "H2")
    outer.draw(inner, shift(40, 90))
    page.write("1 0 0 1 7 9 cm")
    page.draw(outer, TURN)
    first, second = read(pdf).headings
    assert_exact(first, "Outer", above.rect(SCALE, TURN, shift(7, 9)))
    assert_exact(second, "Inner", below.rect(SKEW, shift(40, 90), SCALE, TURN, shift(7, 9)))


def test_one_mcid_in_several_owners_lends_no_glyphs(read, pdf, page):
    page.add("P", "Page")
    (one, first), (other, second) = form_with(page, "One"), form_with(page, "Other")
    page.draw(other, shift(0, 100))
    page.draw(one, shift(0, 300))
    headings = read(pdf).headings
    assert len(headings) == 2
    assert_exact(headings[0], "One", first.rect(shift(0, 300)))
    assert_exact(headings[1], "Other", second.rect(shift(0, 100)))


def test_a_pages_heading_takes_nothing_from_the_same_mcid_in_a_form(read, pdf, page):
    element = page.add("H1", "Page")
    page.draw(form_with(page, "Body", role="P")[0])
    assert_exact(only(read(pdf)), "Page", element.rect())


def test_a_heading_may_have_a_part_in_each_owner(read, pdf, page):
    element = page.add("H1", "Half", at=(100, 500))
    form = page.form()
    form.extend(element, "and half", at=(100, 480))
    page.draw(form)
    assert_exact(only(read(pdf)), "Half and half", element.rect())


def test_forms_with_one_matrix_are_told_apart_by_their_mcids(read, pdf, page):
    one, first = form_with(page, "One")
    other = page.form()
    other.slots.append(None)
    second = other.add("H1", "Other", at=(200, 300))
    page.draw(other)
    page.draw(one)
    for heading, title, element in zip(read(pdf).headings, ["One", "Other"], [first, second], strict=True):
        assert_exact(heading, title, element.rect())


def test_forms_with_one_matrix_and_one_set_of_mcids_are_never_paired_by_order(read, pdf, page):
    page.draw(form_with(page, "One", T="First")[0])
    page.draw(form_with(page, "Other", shift(0, 200))[0])
    element = page.add("H1", "Page")
    outline = read(pdf)
    assert outline.complete
    assert_page_only(outline.headings[0], "First", "form_ambiguous")
    assert_page_only(outline.headings[1], "", "form_ambiguous")
    assert_exact(outline.headings[2], "Page", element.rect())


def test_a_form_inside_an_ambiguous_form_is_ambiguous(read, pdf, page):
    outer, twin = page.form(), page.form()
    outer.draw(form_with(outer, "Inner", Alt="Described")[0], shift(5, 5))
    twin.text("Twin")
    page.draw(outer)
    page.draw(twin)
    assert_page_only(only(read(pdf)), "Described", "form_ambiguous")


def test_a_form_drawn_twice_has_one_drawings_text_and_no_box(read, pdf, page):
    form, _ = form_with(page, "Twice", T="Named")
    page.draw(form, shift(0, 100))
    page.draw(form, shift(0, 500))
    assert_page_only(only(read(pdf)), "Twice", "form_drawn_twice")


def test_a_form_inside_a_form_drawn_twice_is_drawn_twice(read, pdf, page):
    outer = page.form()
    outer.draw(form_with(outer, "Twice")[0])
    page.draw(outer, shift(0, 100))
    page.draw(outer, shift(0, 500))
    assert_page_only(only(read(pdf)), "Twice", "form_drawn_twice")


def test_a_form_drawn_on_two_pages_has_its_heading_where_pg_says(read, pdf):
    cover, page = pdf.page(), pdf.page()
    form, element = form_with(page, "Shared")
    cover.draw(form, shift(0, 100))
    page.draw(form, shift(0, 500))
    [heading] = read(pdf).headings
    assert heading.page_index == 1
    assert_exact(heading, "Shared", element.rect(shift(0, 500)))


@pytest.mark.parametrize("depth", [1, 3])
def test_text_in_a_plain_form_belongs_to_the_marked_content_around_its_do(read, pdf, page, depth):
    canvas = page
    with page.marked(element := pdf.element("H1")):
        for _ in range(depth):
            form = canvas.form()
            canvas.draw(form, shift(0, 100))
            canvas = form
    element.glyphs = [(canvas, box) for box in canvas.text("Plain", at=(20, 30))]
    assert_exact(only(read(pdf)), "Plain", element.rect(shift(0, 100 * depth)))


def test_a_form_may_use_named_properties_of_its_own(read, pdf, page):
    page.slots.append(None)
    with page.marked(pdf.element("P"), named=True):
        page.text("Body")
    form = page.form()
    with form.marked(element := pdf.element("H1"), named=True):
        form.text("Named", at=(20, 30))
    page.draw(form)
    assert_exact(only(read(pdf)), "Named", element.rect())


def test_a_form_with_no_resources_uses_the_pages(read, pdf, page):
    outer = page.form()
    inner, element = form_with(page, "Borrowed")
    outer.write("/X1 Do")
    del outer["Resources"], inner["Resources"]
    page.draw(outer, shift(0, 100))
    assert_exact(only(read(pdf)), "Borrowed", element.rect(shift(0, 100)))


def test_a_forms_heading_is_found_with_a_derived_parent_tree(read, pdf, page):
    form, element = form_with(page, "Derived")
    page.draw(form)
    del pdf.root["ParentTree"], form["StructParents"]
    assert_exact(only(read(pdf)), "Derived", element.rect())


def test_an_empty_form_does_not_shift_the_pairing(read, pdf, page):
    page.draw(page.form(), shift(0, 50))
    form, element = form_with(page, "After")
    page.draw(form, shift(0, 100))
    assert_exact(only(read(pdf)), "After", element.rect(shift(0, 100)))


def test_images_are_not_forms_and_are_not_decoded(read, pdf, page):
    image = Stream(b"no JPEG", Subtype="/Image", Width=1, Height=1, Filter="/DCTDecode")
    page.draw(image)
    page.write("BI /W 12 /H 1 /BPC 8 /CS /G ID Q Q /X1 Do ( EI")
    form, element = form_with(page, "Beside images")
    page.draw(form)
    assert_exact(only(read(pdf)), "Beside images", element.rect())


@pytest.mark.parametrize("where", ["page", "form"])
def test_an_unknown_operator_makes_the_pairing_untrusted(read, pdf, page, where):
    form, _ = form_with(page, "Drawn", T="Named")
    {"page": page, "form": form}[where].write("1 2 mystery")
    page.draw(form)
    element = page.add("H1", "Page")
    first, second = read(pdf).headings
    assert_page_only(first, "Named", "form_untrusted")
    assert_exact(second, "Page", element.rect())


def test_an_unknown_operator_inside_bx_and_ex_is_harmless(read, pdf, page):
    form, element = form_with(page, "Trusted")
    page.write("BX BX mystery EX 1 2 mystery EX")
    page.draw(form)
    assert_exact(only(read(pdf)), "Trusted", element.rect())


def test_a_q_with_nothing_to_restore_is_harmless_where_no_form_is_paired(read, pdf, page):
    page.write("Q Q")
    element = page.add("H1", "Sound")
    assert_exact(only(read(pdf)), "Sound", element.rect())


def unbalanced_q(page):
    page.write("Q")
    page.draw(form_with(page, "In a Form")[0])


def form_draws_itself(page):
    form = page.form()
    form.draw(form)
    page.draw(form)


def forms_draw_each_other(page):
    one, other = page.form(), page.form()
    one.draw(other)
    other.draw(one)
    page.draw(one)


def flate_is_cut_short(page):
    page.write("0 0 9 9 re f " * 50)
    del page.stream.encode().data[-12:]


def flate_is_garbage(page):
    page.stream["Filter"] = "/FlateDecode"


def filter_is_unknown(page):
    page.stream["Filter"] = "/Mystery"


def second_stream_is_garbage(page):
    page["Contents"] = [page.stream, Stream(b"garbage", Filter="/FlateDecode")]


def form_is_garbage(page):
    form = page.form()
    form.write("garbage")
    form["Filter"] = "/FlateDecode"
    page.draw(form)


def contents_is_no_stream(page):
    page["Contents"] = 7


FAULTS = {
    unbalanced_q: "graphics_stack_broken",
    form_draws_itself: "form_cycle",
    forms_draw_each_other: "form_cycle",
    flate_is_cut_short: "content_undecodable",
    flate_is_garbage: "content_undecodable",
    filter_is_unknown: "content_undecodable",
    second_stream_is_garbage: "content_undecodable",
    form_is_garbage: "content_undecodable",
    contents_is_no_stream: "content_undecodable",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_broken_content_costs_that_page_and_no_other(read, pdf, fault):
    for title in ("Before", "Broken", "After"):
        pdf.page().add("H1", title)
    fault(pdf.pages[1])
    outline = read(pdf)
    assert titles(outline) == ["Before", "After"]
    assert_limited(outline, FAULTS[fault])
    assert {notice.page_index for notice in outline.notices} == {1}
