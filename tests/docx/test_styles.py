"""The one rule that says which paragraphs are headings."""

import pytest

from fixtures.docx import docx, h, p, r, style, values, w
from tests.docx.reading import codes

SPELLINGS = {
    "heading 1": 1,
    "Heading9": 9,
    "HEADING  7 ": 7,
    "heading 007": 7,
    "heading 255": 255,
    "heading 256": None,
    "heading 0": None,
    "heading": None,
    "heading -1": None,
    "heading +1": None,
    "heading １": None,
    "heading 1 Char": None,
    " heading 1": None,
    "Subheading 1": None,
    "見出し 1": None,
    "heading " + "1" * 5000: None,
}


@pytest.fixture
def level_of(read):
    def level(id, *styles):
        found = read.levels(docx(p("Text", style=id), styles=styles))
        return found[0][0] if found else None

    return level


@pytest.mark.parametrize(("text", "level"), SPELLINGS.items(), ids=range(len(SPELLINGS)))
def test_names_and_unlisted_ids_are_spelled_by_one_rule(level_of, text, level):
    assert level_of("a", style("a", text)) == level
    assert level_of(text) == level


def test_a_localized_id_is_a_heading_by_its_name(level_of):
    assert level_of("1", style("1", "heading 1")) == 1


def test_the_table_comes_before_the_spelling_of_the_id(level_of):
    assert level_of("Heading1", style("Heading1", "Quote")) is None
    assert level_of("Heading1", style("Heading1", "heading 3")) == 3


def test_ids_are_compared_exactly_after_references_are_resolved(level_of):
    written = '<w:style w:styleId="&#65;&amp;b"><w:name w:val="heading&#32;2"/></w:style>'
    assert level_of("A&b", written) == 2
    assert level_of("a&b", written) is None


@pytest.mark.parametrize("name", [None, "", "  "])
def test_a_style_with_no_usable_name_goes_by_its_id(level_of, name):
    assert level_of("a", style("a", "Mine", based_on="Heading4"), style("Heading4", name)) == 4


@pytest.mark.parametrize(("type", "level"), [(None, 2), ("character", None), ("table", None), ("", None)])
def test_only_paragraph_and_untyped_styles_are_in_the_table(level_of, type, level):
    assert level_of("a", style("a", "heading 2", type=type)) == level


def test_only_children_of_the_root_are_in_the_table(level_of):
    assert level_of("a", w("latentStyles", style("a", "heading 2"))) is None


def test_the_first_definition_wins_whatever_its_type(level_of):
    assert level_of("a", style("a", "heading 2"), style("a", "heading 3")) == 2
    assert level_of("a", style("a", "x", type="character"), style("a", "heading 3")) is None
    assert level_of("Heading1", style("Heading1", "x", type="table"), style("Heading1", "heading 3")) == 1


def test_the_nearest_heading_in_the_chain_gives_the_level(level_of):
    chain = style("a", "Annex", based_on="b"), style("b", "heading 2", based_on="c"), style("c", "heading 1")
    assert level_of("a", *chain) == 2


@pytest.mark.parametrize(("length", "level"), [(16, 1), (17, None)])
def test_a_chain_has_at_most_sixteen_styles(level_of, length, level):
    chain = [style(n, "Mine", based_on=n + 1) for n in range(1, length)]
    assert level_of("1", *chain, style(length, "heading 1")) == level


def test_a_cycle_is_body_text(level_of):
    assert level_of("a", style("a", "A", based_on="b"), style("b", "B", based_on="a")) is None


def test_a_parent_that_is_not_in_the_table_ends_the_chain(level_of):
    assert level_of("a", style("a", "Mine", based_on="Heading1")) is None


@pytest.mark.parametrize(
    ("own", "between", "heading", "level"),
    [
        (9, None, 0, None),
        (None, 9, 0, None),
        (0, 9, 0, 1),
        (9, 0, 0, None),
        (None, None, 9, 1),
        (4, None, 0, 1),
    ],
)
def test_the_first_outline_level_before_the_heading_cancels_it_if_it_is_nine(
    level_of, own, between, heading, level
):
    chain = (
        style("a", "A", based_on="b", outline=own),
        style("b", "B", based_on="c", outline=between),
        style("c", "heading 1", outline=heading),
    )
    assert level_of("a", *chain) == level


def test_an_outline_level_from_before_a_tracked_change_cancels_nothing(level_of):
    old = w("pPrChange", w("pPr", values(outlineLvl=9)))
    assert level_of("a", style("a", "A", based_on="b", props=old), style("b", "heading 1")) == 1


def test_an_outline_level_on_the_paragraph_changes_no_heading(read):
    assert read.levels(docx(h(2, "Kept", props=values(outlineLvl=9)))) == [(2, "Kept")]


@pytest.mark.parametrize("paragraph", [p("Text", style="Big"), p("Text", props=values(outlineLvl=0))])
def test_an_outline_level_alone_makes_a_notice_and_no_heading_of_the_tags(read, paragraph):
    styles = [style("Big", "Big", outline=0)]
    outline = read.outline(docx(paragraph, styles=styles), "tags")
    assert (outline.headings, codes(outline), outline.complete) == ((), ["outline_levels_only"], True)
    assert codes(read.outline(docx(paragraph, h(1, "Real"), styles=styles))) == []


def test_the_outline_level_of_body_text_makes_no_notice(read):
    assert codes(read.outline(docx(p("Text", props=values(outlineLvl=9)), h(1)))) == []


def test_a_headings_character_style_on_body_text_is_no_heading(read):
    styles = [style("Heading1", "heading 1"), style("Heading1Char", "heading 1", type="character")]
    body = p(r("Bold", props=values(rStyle="Heading1Char"))), p(r("Also", props=values(rStyle="Heading1")))
    assert read.titles(docx(*body, styles=styles)) == []


def test_the_current_style_counts_and_not_the_one_before_a_tracked_change(read):
    was_heading, was_body = (w("pPrChange", w("pPr", values(pStyle=id))) for id in ("Heading1", "Normal"))
    assert read.levels(docx(p("Body", props=was_heading), h(2, "Now", props=was_body))) == [(2, "Now")]


def test_with_no_styles_part_spelling_decides_and_nothing_is_flagged(read):
    outline = read.outline(docx(h(3, "Kept"), p("Lost", style="1"), styles=None))
    assert [(heading.level, heading.title) for heading in outline.headings] == [(3, "Kept")]
    assert (outline.complete, outline.notices) == (True, ())
