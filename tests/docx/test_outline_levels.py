"""Where `auto` takes an outline level for a heading."""

import pytest

from fixtures.docx import (
    HEADING_STYLES,
    STYLES,
    archive,
    bookmark,
    control,
    definition,
    docx,
    field,
    h,
    level,
    num,
    p,
    parts,
    r,
    style,
    table,
    values,
    w,
)
from tests.docx.reading import codes

BEGIN, SEPARATE, END = (r(w("fldChar", fldCharType=kind)) for kind in ("begin", "separate", "end"))
OWN_STYLES = [
    *HEADING_STYLES,
    style("Heading", "Heading", outline=0),
    style("Rubrik1", "Rubrik 1", outline=0),
    style("Rubrik2", "Rubrik 2", outline=1),
    style("Part", "Part", based_on="Rubrik1"),
    style("Clause", "Clause", outline=2),
]
LINK = w("hyperlink", r("Oban"), anchor="_Toc1")
FILLER = ["text " * 20] * 1000  # more than one chunk


def outlined(level, *content, **options):
    return p(*content, props=values(outlineLvl=level - 1), **options)


def contents(*entries, code=r' TOC \o "1-3" \u '):
    start = BEGIN + r(w("instrText", code[:3])) + r(w("instrText", code[3:])) + SEPARATE
    return control(p(start), *map(p, entries), p(END))


@pytest.fixture
def found(read):
    """The headings that outline levels give. Sections must agree, and `tags` must give only the others."""

    def of(*body):
        data = docx(*body, styles=OWN_STYLES)
        with read.broker.open(data) as document:
            headings, styled = document.headings().headings, document.headings(source="tags").headings
        assert headings == tuple(section.heading for section in read.sections(data) if section.heading)
        assert styled == tuple(heading for heading in headings if heading.source == "docx-style")
        return [(heading.level, heading.title) for heading in headings if heading.source == "docx-outline"]

    return of


@pytest.mark.parametrize(
    "body",
    [
        [outlined(1, "Ports"), "text", outlined(2, "Oban")],
        [p("Ports", style="Rubrik1"), "text", p("Oban", style="Rubrik2")],
        [p("Ports", style="Part"), outlined(2, "Oban", style="Clause"), outlined(10, "text", style="Part")],
        [h(1), outlined(1, "Ports"), outlined(1, " "), outlined(2, "Oban")],
    ],
    ids=["on the paragraph", "localised styles", "inherited and overridden", "blanks"],
)
def test_where_no_style_gives_a_heading_outline_levels_do(found, body):
    assert found(*body) == [(1, "Ports"), (2, "Oban")]


def test_there_a_long_paragraph_is_body_text(found):
    assert found(outlined(1, "x" * 200), outlined(1, "x" * 201), outlined(1, "y " * 500)) == [(1, "x" * 200)]


def test_a_level_above_every_styled_heading_is_a_heading(found):
    long = "x" * 300
    body = (
        p("Ports", style="Heading"),
        h(3, "Piers"),
        outlined(2, "no"),
        *FILLER,
        h(2, "Oban"),
        outlined(1, long),
    )
    assert found(*body) == [(1, "Ports"), (1, long)]


@pytest.mark.parametrize(
    "body",
    [
        [h(1, "Terms"), p("The tenant pays.", style="Clause")],
        [outlined(1, "Cover"), *FILLER, h(1, "Terms")],
        [outlined(1, "Cover"), table([h(1, "Terms")])],
        [table([outlined(1, "Cell")], [table([outlined(1, "Nested")]) + outlined(1, "Cell")])],
    ],
    ids=["under a styled heading", "long before one", "one in a table", "in a table"],
)
def test_other_outline_levels_stay_body_text(found, body):
    assert found(*body) == []


@pytest.mark.parametrize(
    "listing",
    [
        contents(LINK),
        contents(field("PAGEREF other", "1"), r("Oban") + field(r" PAGEREF _Toc1 \h", "2")),
        contents(field(r'HYPERLINK \l "_Toc1"', "Oban")),
        contents(w("fldSimple", r("2"), instr="PAGEREF _Toc1")),
        p(w("fldSimple", LINK, instr="TOC")),
    ],
    ids=["link", "page reference", "link field", "simple page reference", "simple field"],
)
def test_a_paragraph_that_the_contents_lead_to_is_a_heading(found, listing):
    listed = outlined(2, bookmark("first"), bookmark("_Toc1"), "Oban")
    body = h(1, "Ports"), listed, outlined(2, bookmark("_Toc2"), "A clause")
    assert found(listing, *body) == found(*body, *FILLER, listing) == [(2, "Oban")]


def test_its_bookmark_may_stand_before_it_and_its_length_is_free(found):
    body = bookmark("first"), bookmark("_Toc1"), outlined(1, "x" * 300)
    assert found(contents(LINK), *body) == [(1, "x" * 300)]


@pytest.mark.parametrize(
    "listing",
    [
        p(LINK, field("PAGEREF _Toc1", "2")),
        contents("Ports") + p(LINK),
        p(w("fldSimple", r("Ports"), instr="TOC"), LINK),
        contents(LINK, code=r'TOC \h \c "Figure"'),
        contents(w("del", LINK)),
        p(END, SEPARATE, r(w("instrText", "TOC")), SEPARATE, LINK),
    ],
    ids=[
        "cross-reference",
        "after the contents",
        "after a simple field",
        "figures",
        "deleted",
        "stray marks",
    ],
)
def test_no_other_link_makes_a_heading(found, listing):
    assert found(listing, h(1, "Ports"), outlined(2, bookmark("_Toc1"), "Oban")) == []


def test_the_contents_make_no_heading_in_a_table_or_without_an_outline_level(found):
    assert (
        found(contents(LINK), table([outlined(1, bookmark("_Toc1"), "Oban")]), p(bookmark("_Toc1"), "a"))
        == []
    )


def test_such_a_heading_has_its_number_its_place_and_its_text(read):
    body = "intro", outlined(1, bookmark("ports"), "Ports", num=1), "text"
    data = docx(*body, numbering=[definition(0, level(0, "%1.")), num(1, 0)])
    outline = read.outline(data)
    [heading] = outline.headings
    assert (heading.number, heading.paragraph_index, heading.anchor, outline.notices) == (
        "1.",
        1,
        "ports",
        (),
    )
    assert read.texts(data) == [(None, "intro"), ("Ports", "text")]


def test_without_the_styles_spelling_alone_decides(read):
    outline = read.outline(archive(parts(p("Terms", style="1"), outlined(2, "A clause")) | {STYLES: "<"}))
    assert (outline.headings, outline.complete) == ((), False)
    assert "outline_levels_only" in codes(outline)
