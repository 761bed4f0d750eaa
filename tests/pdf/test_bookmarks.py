"""Bookmarks as a source, and when `auto` turns to them."""

import pytest

from fixtures.pdf import Pdf, enclose, shift
from fixtures.pdf_syntax import Array, Object
from tests.pdf.checks import assert_exact, assert_limited, assert_page_only, codes, levels, only, titles


@pytest.fixture
def pdf():
    pdf = Pdf(tagged=False)
    pdf.page().text("Cover")
    return pdf


def test_a_bookmark_whose_title_stands_at_its_point_is_exact(read, pdf, page):
    page.text("Body above", at=(72, 540))
    boxes = page.text("Spring tides", at=(72, 500))
    page.text("Body below", at=(72, 484))
    pdf.bookmark("Spring tides", page.at(72, 512))
    heading = only(read(pdf, "bookmarks"))
    assert_exact(heading, "Spring tides", enclose(boxes))
    assert (heading.source, heading.level, heading.page_index) == ("pdf-bookmark", 1, 1)


def test_levels_and_order_are_those_of_the_outline(read, pdf, page):
    first = pdf.bookmark("One", [page, "/Fit"])
    pdf.bookmark("Three", [page, "/Fit"], pdf.bookmark("Two", [pdf.pages[0], "/Fit"], first))
    pdf.bookmark(" 港の\u3000 灯台\r\n", [page, "/Fit"])
    first["Count"] = -2  # closed in a viewer
    outline = read(pdf, "bookmarks")
    assert (titles(outline), levels(outline)) == (["One", "Two", "Three", "港の 灯台"], [1, 2, 3, 1])


@pytest.mark.parametrize(
    ("title", "lines"),
    [
        ("Spring tides", ["Spring", "tides"]),
        ("港の灯台", ["港の", "灯台"]),
        ("Spring tides", ["2.1 Spring tides"]),
        ("2.1 Spring tides", ["Spring tides"]),
        ("2.1 Spring tides", ["2.1   Spring tides"]),
        ("2. Spring tides: a user's view", ["2 SPRING TIDES – A USER’S VIEW"]),
        ("2 Spring tides", ["Chapter 2", "Spring tides"]),
        ("Spring tides", ["Chapter 2: Spring tides"]),
        ("B Spring tides", ["Appendix B", "Spring tides"]),
        ("Slide 2: Spring tides", ["Spring tides"]),
        ("2 港の灯台", ["第２章", "港の灯台"]),
    ],
)
def test_a_title_matches_whole_lines_with_a_leading_number_aside(read, pdf, page, title, lines):
    boxes = [box for row, line in enumerate(lines) for box in page.text(line, at=(72, 500 - 15 * row))]
    pdf.bookmark(title, page.at(72, 512))
    assert_exact(only(read(pdf, "bookmarks")), title, enclose(boxes))


@pytest.mark.parametrize(
    ("line", "at"),
    [
        ("Spring tides follow the moon", (72, 500)),
        ("About Spring tides", (72, 500)),
        ("Spring", (72, 500)),
        ("spring tides.", (72, 500)),
        ("Spring tides", (72, 30)),  # a running footer
    ],
)
def test_a_title_that_does_not_stand_at_the_point_leaves_the_bookmarks_own_point(read, pdf, page, line, at):
    page.text(line, at=at)
    pdf.bookmark("Spring tides", page.at(72, 512))
    heading = only(read(pdf, "bookmarks"))
    assert (heading.precision, heading.reason) == ("point", "title_not_found")
    assert (heading.rect, heading.x, heading.y) == (None, 72, 512)


@pytest.mark.parametrize(
    ("title", "line"), [("2.1 Tides", "2.2 Tides"), ("C", "C++"), ("1 Tides", "Figure 1 Tides")]
)
def test_another_number_or_name_is_another_title(read, pdf, page, title, line):
    page.text(line, at=(72, 500))
    pdf.bookmark(title, page.at(72, 512))
    assert only(read(pdf, "bookmarks")).reason == "title_not_found"


def test_bookmarks_that_share_one_point_find_their_titles_elsewhere_on_the_page(read, pdf, page):
    lines = {
        title: page.text(title, at=(72, y)) for title, y in [("Ebb", 700), ("Flood", 400), ("Slack", 100)]
    }
    for title in lines:
        pdf.bookmark(title, page.at(0, 792))
    for heading, (title, boxes) in zip(read(pdf, "bookmarks").headings, lines.items(), strict=True):
        assert_exact(heading, title, enclose(boxes))


def test_a_title_that_stands_twice_away_from_the_point_is_not_placed(read, pdf, page):
    page.text("Notes", at=(72, 400))
    page.text("Notes", at=(72, 200))
    pdf.bookmark("Notes", page.at(72, 700))
    heading = only(read(pdf, "bookmarks"))
    assert (heading.precision, heading.reason, heading.y) == ("point", "title_ambiguous", 700)


def test_a_right_to_left_destination_lies_at_the_right_of_its_title(read, pdf, page):
    page.text("גאות"[::-1], at=(500, 700))
    boxes = page.text("גאות"[::-1], at=(500, 400))
    pdf.bookmark("גאות", page.at(540, 412))
    assert_exact(only(read(pdf, "bookmarks")), "גאות", enclose(boxes))


@pytest.mark.parametrize("title", ["Page {}", "スライド {}", "Slide Number {}", "第{}页", "Seite {}", "{}"])
def test_bookmarks_that_only_count_pages_are_no_headings(read, pdf, page, title):
    page.text("Tides")
    for number, each in enumerate(pdf.pages, 1):
        counter = pdf.bookmark(title.format(number), [each, "/Fit"])
    assert read(pdf, "bookmarks").headings == read(pdf, "auto").headings == ()
    pdf.bookmark("Tides", [page, "/Fit"], counter)
    assert (titles(outline := read(pdf, "auto")), levels(outline)) == (["Tides"], [1])


def test_chapters_with_bare_numbers_are_headings(read, pdf):
    for number in "123":
        pdf.page()
        pdf.page().text(number)
        pdf.bookmark(number, [pdf.pages[-1], "/Fit"])
    assert titles(read(pdf, "bookmarks")) == ["1", "2", "3"]


def test_the_point_chooses_between_two_lines_with_one_title(read, pdf, page):
    lines = {at: page.text("Notes", at=at) for at in [(72, 600), (72, 300), (340, 300)]}
    for x, y in lines:
        pdf.bookmark("Notes", page.at(x, y + 12))
    for heading, boxes in zip(read(pdf, "bookmarks").headings, lines.values(), strict=True):
        assert_exact(heading, "Notes", enclose(boxes))


@pytest.mark.parametrize("view", [["/Fit"], ["/FitB"], ["/XYZ", None, None, None], ["/FitH", None], []])
def test_with_no_point_a_title_must_stand_once_on_the_page(read, pdf, page, view):
    boxes = page.text("Once")
    page.text("Twice")
    page.text("Twice")
    for title in ("Once", "Twice", "Never"):
        pdf.bookmark(title, [page, *view])
    once, twice, never = read(pdf, "bookmarks").headings
    assert_exact(once, "Once", enclose(boxes))
    assert_page_only(twice, "Twice", "title_ambiguous")
    assert_page_only(never, "Never", "title_not_found")


@pytest.mark.parametrize("view", [["/FitH", 512], ["/FitBH", 512], ["/FitR", 70, 400, 300, 512]])
def test_other_views_have_a_height_too(read, pdf, page, view):
    page.text("Notes", at=(72, 700))
    boxes = page.text("Notes", at=(72, 500))
    pdf.bookmark("Notes", [page, *view])
    assert_exact(only(read(pdf, "bookmarks")), "Notes", enclose(boxes))


def test_a_title_is_found_inside_a_form(read, pdf, page):
    boxes = (form := page.form()).text("In a Form", at=(0, 0))
    page.draw(form, shift(72, 500))
    pdf.bookmark("In a Form", page.at(72, 512))
    assert_exact(only(read(pdf, "bookmarks")), "In a Form", enclose(boxes, shift(72, 500)))


def test_a_page_that_cannot_be_read_keeps_its_bookmarks(read, pdf, page):
    page.text("Unread", at=(72, 500))
    page.stream["Filter"] = "/FlateDecode"
    pdf.bookmark("Unread", page.at(72, 512))
    [heading] = read(pdf, "bookmarks").headings
    assert (heading.title, heading.precision, heading.reason) == ("Unread", "point", "page_not_read")


def name_tree(pdf, name, value):
    other = Object(Names=[b"!", Array()], Limits=[b"!", b"!"])
    pdf.catalog["Names"] = {"Dests": Object(Kids=[other, Object(Names=[name, value], Limits=[name, name])])}
    return name


def old_style_name(pdf, destination):
    pdf.catalog["Dests"] = {"intro": destination}
    return {"Dest": "/intro"}


@pytest.mark.parametrize(
    "spell",
    [
        lambda pdf, to: {"Dest": Array(to)},
        lambda pdf, to: {"A": {"S": "/GoTo", "D": to}},
        lambda pdf, to: {"Dest": name_tree(pdf, "intro", to)},
        lambda pdf, to: {"Dest": name_tree(pdf, "見出し", Object(D=to))},
        lambda pdf, to: {"Dest": name_tree(pdf, b"\xff\x00\x80", to)},
        lambda pdf, to: {"A": Object(S="/GoTo", D=name_tree(pdf, "intro", to))},
        old_style_name,
    ],
)
def test_every_spelling_of_a_destination_is_resolved(read, pdf, page, spell):
    pdf.bookmark("Found", **spell(pdf, page.at(10, 20)))
    heading = only(read(pdf, "bookmarks"))
    assert (heading.page_index, heading.x, heading.y) == (1, 10, 20)


@pytest.mark.parametrize(
    "entries",
    [
        {},
        {"Dest": "no such name"},
        {"Dest": []},
        {"Dest": [None, "/Fit"]},
        {"Dest": [Object(Type="/Page"), "/Fit"]},
        {"A": {"S": "/GoToR", "F": "other.pdf", "D": [0, "/Fit"]}},
        {"A": {"S": "/URI", "URI": "https://example.invalid/"}},
        {"A": 7},
    ],
)
def test_a_bookmark_to_no_page_of_this_file_is_left_out_unless_it_groups_others(read, pdf, page, entries):
    pdf.bookmark("Dead", **entries)
    pdf.bookmark("Child", [page, "/Fit"], pdf.bookmark("Inner", parent=pdf.bookmark("Group", **entries)))
    outline = read(pdf, "bookmarks")
    assert (titles(outline), levels(outline)) == (["Group", "Inner", "Child"], [1, 2, 3])
    assert_page_only(outline.headings[0], "Group", "no_destination")
    assert {heading.page_index for heading in outline.headings} == {1}
    assert codes(outline) == ["bookmark_without_page"]


def test_a_group_starts_where_its_first_descendant_does(sections_of, pdf, page):
    for text, y in [("End of the cover", 700), ("Ropes", 500), ("Hemp", 470)]:
        page.text(text, at=(72, y))
    pdf.bookmark("Ropes", page.at(72, 512), pdf.bookmark("Appendices"))
    before, group, child = sections_of(pdf).sections
    assert before.text.endswith("End of the cover")
    assert (group.text, child.path, child.text) == ("", ("Appendices", "Ropes"), "Hemp")


def test_a_name_tree_that_loops_costs_only_the_named_bookmarks(read, pdf, page):
    node = Object(Limits=["a", "z"])
    node["Kids"] = [node]
    pdf.catalog["Names"] = {"Dests": Object(Kids=[node])}
    pdf.bookmark("Named", "intro")
    pdf.bookmark("Explicit", [page, "/Fit"])
    outline = read(pdf, "bookmarks")
    assert titles(outline) == ["Explicit"]
    assert outline.notices


@pytest.mark.parametrize("link", ["Next", "First"])
def test_a_cycle_ends_the_walk_and_is_flagged(read, pdf, page, link):
    first = pdf.bookmark("One", [page, "/Fit"])
    pdf.bookmark("Two", [page, "/Fit"])[link] = first
    outline = read(pdf, "bookmarks")
    assert titles(outline) == ["One", "Two"]
    assert_limited(outline, "bookmarks_broken")


def test_bookmarks_are_not_renumbered_after_a_broken_page_node(broker, pdf, page):
    pdf.bookmark("Cover", [pdf.pages[0], "/Fit"])
    pdf.bookmark("Behind the break", [pdf.page(), "/Fit"])
    pdf.page_tree["Kids"][1] = None
    with broker.open(pdf.save()) as document:
        outline = document.headings(source="bookmarks")
    assert titles(outline) == ["Cover"]
    assert_limited(outline, "page_tree_broken")


def with_both(role):
    pdf = Pdf()
    pdf.page().add("P", "Cover")
    pdf.page().add(role, "Tag")
    for page in pdf.pages:
        pdf.bookmark("Bookmark", [page, "/Fit"])
    return pdf


def test_auto_gives_bookmarks_where_there_is_no_structure_tree(broker, pdf, page):
    pdf.bookmark("Bookmark", [page, "/Fit"])
    with broker.open(pdf.save()) as document:
        assert titles(document.headings()) == titles(document.headings(1)) == ["Bookmark"]
        assert titles(document.headings(0)) == titles(document.headings(source="tags")) == []
        assert codes(document.headings()) == ["untagged", "bookmarks_unconfirmed"]


def test_auto_prefers_tags_even_on_a_page_that_has_only_a_bookmark(broker):
    with broker.open(with_both("H1").save()) as document:
        assert (titles(document.headings()), titles(document.headings(0))) == (["Tag"], [])
        assert titles(document.headings(source="bookmarks")) == ["Bookmark"] * 2


def test_auto_falls_back_from_tags_with_no_heading_only_for_the_whole_document(broker):
    with broker.open(with_both("P").save()) as document:
        whole = document.headings()
        assert (titles(whole), codes(whole)) == (
            ["Bookmark"] * 2,
            ["no_tagged_headings", "bookmarks_unconfirmed"],
        )
        assert titles(document.headings(1)) == []


def test_the_fallback_keeps_the_tags_flags(read):
    pdf = with_both("H1")
    del pdf.pages[1].slots[0]["P"]
    outline = read(pdf, "auto")
    assert titles(outline) == ["Bookmark"] * 2
    assert_limited(outline, "parent_mismatch")


def test_broken_bookmarks_cost_the_tags_nothing(read):
    pdf = with_both("H1")
    pdf.catalog["Outlines"]["Last"]["Next"] = pdf.catalog["Outlines"]["First"]
    assert only(read(pdf, "auto")).title == "Tag"


def test_a_file_with_no_bookmarks_has_none(read, pdf):
    outline = read(pdf, "bookmarks")
    assert (outline.headings, outline.complete) == ((), True)
