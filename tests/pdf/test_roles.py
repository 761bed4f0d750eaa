"""Which structure types are headings, and at what level."""

import pytest

from fixtures.pdf_syntax import Object
from tests.pdf.checks import assert_limited, levels, only, titles

PDF_2 = "http://iso.org/pdf2/ssn"


@pytest.mark.parametrize(
    ("role", "role_map", "level"),
    [
        ("H1", {}, 1),
        ("H6", {}, 6),
        ("H7", {}, 7),
        ("H12", {}, 12),
        ("Chapter", {"Chapter": "/H2"}, 2),
        ("A", {"A": "/B", "B": "/C", "C": "/H3"}, 3),
        ("H1", {"H1": "/H1"}, 1),
        ("Chapter", {"Chapter": "/H2", "H2": "/H2"}, 2),
        ("A", {"A": "/H2", "H2": "/B", "B": "/A"}, 2),
        ("H1", {"H1": "/H2", "H2": "/H1"}, 1),
        ("H1", {"H1": "/H3"}, 3),
        ("Title", {"Title": "/H1"}, 1),
        ("#E8#A6#8B#E5#87#BA#E3#81#97", {"#E8#A6#8B#E5#87#BA#E3#81#97": "/H1"}, 1),
        ("#8C#A9#8Fo#82#B5#201", {"#8C#A9#8Fo#82#B5#201": "/H1"}, 1),  # Shift JIS, as old Word writes
    ],
)
def test_a_role_that_is_a_heading(read, pdf, page, role, role_map, level):
    pdf.root["RoleMap"] = role_map
    page.add(role, "Title")
    assert only(read(pdf)).level == level


@pytest.mark.parametrize(
    ("role", "role_map"),
    [
        ("Title", {}),
        ("Heading1", {}),
        ("H0", {}),
        ("h1", {}),
        ("H1a", {}),
        ("#8C#A9", {}),
        ("Chapter", {"Chapter": "/Unknown"}),
        ("Chapter", {"Chapter": "/Chapter"}),
        ("A", {"A": "/P", "P": "/H1", "H1": "/A"}),
        ("H1", {"H1": "/P"}),
    ],
)
def test_a_role_that_is_simply_no_heading(read, pdf, page, role, role_map):
    pdf.root["RoleMap"] = role_map
    page.add(role, "Body")
    outline = read(pdf)
    assert (outline.headings, outline.complete) == ((), True)


def test_a_cycle_with_no_standard_type_costs_only_its_element(read, pdf, page):
    pdf.root["RoleMap"] = {"A": "/B", "B": "/A"}
    page.add("A", "Unknowable")
    page.add("H1", "Sound")
    outline = read(pdf)
    assert titles(outline) == ["Sound"]
    assert_limited(outline, "role_cycle")


def test_a_cycle_that_no_element_uses_is_no_fault(read, pdf, page):
    pdf.root["RoleMap"] = {"A": "/B", "B": "/A"}
    page.add("H1", "Sound")
    assert only(read(pdf)).title == "Sound"


def test_a_level_too_large_to_report_does_not_cost_the_other_headings(read, pdf, page):
    page.add("H" + "9" * 30, "Absurd")
    page.add("H1", "Sound")
    assert "Sound" in titles(read(pdf))


def test_a_bare_h_takes_its_level_from_its_depth_in_sections(read, pdf, page):
    pdf.root["RoleMap"] = {"Subsection": "/Sect"}
    section = pdf.element("Sect")
    page.add("H", "One", section)
    subsection = pdf.element("Subsection", section)
    page.add("H", "Two", pdf.element("Div", subsection))
    page.add("H", "Three", pdf.element("Sect", subsection))
    page.add("H", "Outside any section")
    assert levels(read(pdf)) == [1, 2, 3, 1]


def namespace(pdf, name, **role_map):
    created = Object(Type="/Namespace", NS=name, **({"RoleMapNS": role_map} if role_map else {}))
    pdf.root.setdefault("Namespaces", []).append(created)
    return created


def test_role_maps_are_followed_across_namespaces(read, pdf, page):
    standard = namespace(pdf, PDF_2)
    book = namespace(pdf, "urn:book", part=["/H2", standard], note="/H4")
    house = namespace(pdf, "urn:house", chapter=["/part", book])
    page.add("chapter", "Two steps", NS=house)
    page.add("note", "To the default namespace", NS=book)
    page.add("H9", "Standard", NS=standard)
    outline = read(pdf)
    assert (levels(outline), outline.complete) == ([2, 4, 9], True)


def test_one_name_means_what_each_namespace_says(read, pdf, page):
    standard = namespace(pdf, PDF_2)
    pdf.root["RoleMap"] = {"head": "/H3"}
    page.add("head", "Heading", NS=namespace(pdf, "urn:a", head=["/H1", standard]))
    page.add("head", "Body", NS=namespace(pdf, "urn:b", head=["/P", standard]))
    page.add("H1", "Also body", NS=namespace(pdf, "urn:c", H1=["/P", standard]))
    page.add("head", "By the plain map")
    outline = read(pdf)
    assert (titles(outline), levels(outline)) == (["Heading", "By the plain map"], [1, 3])


def test_a_cycle_across_namespaces_is_a_limitation(read, pdf, page):
    one = namespace(pdf, "urn:a")
    one["RoleMapNS"] = {"x": ["/y", namespace(pdf, "urn:b", y=["/x", one])]}
    page.add("x", "Unknowable", NS=one)
    assert_limited(read(pdf), "role_cycle")
