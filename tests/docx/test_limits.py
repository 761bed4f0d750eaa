"""Each `[docx]` limit just under and just over, and bombs."""

import zipfile

import pytest

import midashi
from fixtures.docx import (
    CORE,
    MAIN,
    MAIN_RELS,
    NUMBERING,
    ROOT_RELS,
    STYLES,
    TYPES,
    archive,
    control,
    definition,
    docx,
    h,
    level,
    num,
    p,
    parts,
    r,
    style,
    table,
)
from midashi.worker.docx.reader import DocxReader
from tests.docx.reading import Questions, codes
from tests.docx.zips import MIB, declare, swollen

FILES = parts(
    p("Styled", style="1", num=1),
    h(2, "Spelled"),
    styles=[style("1", "heading 1"), " " * 2000],
    numbering=[definition(0, level(0, "%1")), num(1, 0)],
    title="Tides",
)
DATA = archive(FILES)
PLAIN = p("x" * 200)


def size(*names):
    return sum(len(FILES[name]) for name in names)


@pytest.fixture
def lean(limited):
    """Its worker dies if it takes 100 MiB."""
    return Questions(limited(worker={"memory_bytes": 100 * MIB}))


@pytest.mark.parametrize(
    ("budget", "headings", "notices"),
    [
        (size(MAIN, CORE, STYLES, NUMBERING), [("Styled", "1"), ("Spelled", None)], []),
        (
            size(MAIN, CORE, STYLES, NUMBERING) - 1,
            [("Styled", None), ("Spelled", None)],
            ["numbering_too_large"],
        ),
        (size(MAIN, CORE, STYLES), [("Styled", None), ("Spelled", None)], ["numbering_too_large"]),
        (size(MAIN, CORE, STYLES) - 1, [("Spelled", None)], ["styles_over_budget"]),
        (size(STYLES), [("Spelled", None)], ["styles_over_budget"]),
        (size(STYLES) - 1, [("Spelled", None)], ["styles_too_large"]),
        (size(MAIN, CORE), [("Spelled", None)], ["styles_too_large"]),
    ],
)
def test_the_budget_goes_to_main_part_properties_styles_and_numbering_in_turn(
    read_within, budget, headings, notices
):
    outline = read_within(decompressed_bytes=budget).outline(DATA)
    assert ([(heading.title, heading.number) for heading in outline.headings], codes(outline)) == (
        headings,
        notices,
    )
    assert outline.truncated == outline.structure_limited == (len(headings) == 1)


@pytest.mark.parametrize(
    ("budget", "part"), [(size(MAIN, CORE) - 1, "properties"), (size(MAIN) - 1, "main"), (10, "properties")]
)
def test_a_main_part_or_properties_over_the_budget_is_too_large(read_within, budget, part):
    error = read_within(decompressed_bytes=budget).error(DATA)
    assert error.code == "too_large"
    assert f"{part} part" in error.message
    assert "docx.decompressed_bytes" in error.message


def test_the_budget_holds_for_parts_that_claim_to_be_empty(read_within):
    lying = declare(declare(DATA, MAIN, size=0), STYLES, size=0)
    budget = size(MAIN, CORE, STYLES)
    assert len(read_within(decompressed_bytes=budget).titles(lying)) == 2
    assert codes(read_within(decompressed_bytes=budget - 1).outline(lying)) == ["styles_over_budget"]


def test_asking_again_is_not_charged_again(read_within):
    with read_within(decompressed_bytes=size(MAIN, CORE, STYLES, NUMBERING)).broker.open(DATA) as document:
        assert document.headings().notices == document.headings().notices == document.sections().notices == ()


@pytest.mark.parametrize("declared", [0, 10, 2**32 - 2])
def test_a_false_size_in_the_archive_changes_nothing(read, declared):
    assert read.outline(declare(declare(DATA, MAIN, size=declared), STYLES, size=declared)) == read.outline(
        DATA
    )


def test_a_part_that_owns_to_being_too_large_is_not_inflated(read_within):
    undecodable = declare(archive(FILES, zipfile.ZIP_STORED), MAIN, method=8, size=20_000)
    assert read_within(decompressed_bytes=10_000).error(undecodable).code == "too_large"


@pytest.mark.parametrize("name", [ROOT_RELS, MAIN_RELS, TYPES])
def test_each_index_part_has_a_limit_of_its_own(read_within, name):
    read = read_within(index_part_bytes=5000, decompressed_bytes=size(MAIN, CORE, STYLES, NUMBERING))
    assert read.outline(archive(FILES | {name: FILES[name].ljust(5000)})).notices == ()
    assert read.error(archive(FILES | {name: FILES[name].ljust(5001)})).code == "too_large"


def test_the_list_of_files_has_a_limit(read_within):
    def listing(entries):
        return archive(FILES | {f"{n:054}": "" for n in range(entries)})  # 100 bytes each

    read = read_within(directory_bytes=10_000)
    assert read.outline(listing(90)).complete
    assert "docx.directory_bytes" in read.error(listing(100)).message


@pytest.mark.parametrize("after", ["", PLAIN], ids=["still open", "whole"])
def test_nesting_has_a_limit(read_within, after):
    read = read_within(depth=7)  # document, body, sdt, sdtContent, p, r, t
    assert read.titles(docx(control(h(1, "Deep")), after or p())) == ["Deep"]
    assert (
        "docx.depth" in read.error(docx(control(h(1, f"<w:ins>{r('Deep')}</w:ins>")), after or p())).message
    )


@pytest.mark.parametrize("depth", [1000, 100_000])
def test_nesting_that_no_document_has_is_refused(read, depth):
    assert read.error(docx("<w:sdt>" * depth + h(1, "Deep") + "</w:sdt>" * depth)).code in (
        "too_large",
        "damaged",
    )


@pytest.mark.parametrize(
    ("marker", "filler", "declared"),
    [
        ("</w:body>", " ", {}),
        ("Spelled", "text ", {"size": 1000}),
        (">Spelled", ' a="b"', {"size": 1000}),
        ("</w:body>", "<w:p/>", {}),
    ],
    ids=["white space", "text", "one element", "paragraphs"],
)
def test_a_bomb_of_a_gibibyte_is_refused_in_little_memory(lean, marker, filler, declared):
    assert lean.error(swollen(FILES, MAIN, marker, filler, 1024, crc=0, **declared)).code == "too_large"


@pytest.mark.parametrize(("name", "code"), [(STYLES, "styles_too_large"), (NUMBERING, "numbering_too_large")])
def test_a_bomb_in_an_optional_part_costs_only_that_part(lean, name, code):
    assert codes(lean.outline(swollen(FILES, name, "</w:", "<w:x/>", 1024, crc=0))) == [code]


@pytest.mark.parametrize(
    ("body", "filler", "mebibytes"),
    [
        ("<!--here-->", " ", 90),
        (p("here", style="Normal"), "text ", 90),
        (table(["a"], "<!--here-->"), f"<w:tr><w:tc>{'<w:p><w:r/></w:p>' * 20}</w:tc></w:tr>", 5),
        (control("<!--here-->"), f"<w:p>{'<w:r/>' * 20}</w:p>", 5),
        (p("<!--here-->", style="Normal"), f"<w:r>{'<w:x/>' * 20}</w:r>", 5),
    ],
    ids=["white space", "text", "table", "content control", "paragraph"],
)
def test_memory_does_not_grow_with_one_huge_element(lean, body, filler, mebibytes):
    marker = "<!--here" if "<!--" in body else "here"
    assert lean.titles(swollen(parts(body, h(1, "End")), MAIN, marker, filler, mebibytes)) == ["End"]


def test_an_attribute_may_hold_a_whole_drawing(read):
    files = parts(h(1, "Kept", r('<v:shape data="here"/>')))
    assert read.titles(swollen(files, MAIN, "here", "A", 12)) == ["Kept"]


def test_a_long_stretch_without_headings_still_shows_signs_of_life():
    data = swollen(parts("<!--here-->"), MAIN, "<!--", " ", 4)
    reader = DocxReader(data, None, midashi.Limits.load())
    assert len(list(reader.headings("auto", None))) > 2 * 4 * 10  # while measuring, and while reading
