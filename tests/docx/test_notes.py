"""Footnotes and endnotes."""

import pytest

from fixtures.docx import (
    FOOTNOTES,
    MAIN,
    MAIN_RELS,
    STYLES,
    archive,
    definition,
    docx,
    h,
    level,
    note,
    num,
    p,
    parts,
    r,
    reference,
    relationships,
    table,
    text_box,
    w,
)
from tests.docx.reading import Questions, codes
from tests.docx.zips import MIB, declare, swollen

ONE, TWO = reference(1), reference(2)
NOTES = note(1, "first"), note(2, "second")
FILES = parts(
    h(1, "A"),
    p("text", ONE, reference(1, "endnote")),
    footnotes=NOTES,
    endnotes=[note(1, "last", kind="endnote")],
)
WITHOUT_FOOTNOTE = "text\nlast"


def result(read, data):
    with read.broker.open(data) as document:
        return document.sections()


def test_each_note_follows_the_paragraph_that_refers_to_it(read):
    data = docx(
        p("Tides", TWO, " rise.", reference(2, "endnote"), ONE, text_box(p("boxed"))),
        "after",
        footnotes=[*NOTES, note(3, "never referred to")],
        endnotes=[note(2, "last", "and more", kind="endnote")],
    )
    assert read.blocks(data) == [
        ("paragraph", "Tides rise."),
        *(("note", text) for text in ("second", "last", "and more", "first")),
        ("paragraph", "boxed"),
        ("paragraph", "after"),
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ([h(1, "A", ONE), "text"], [("A", "first\ntext")]),
        ([table([p("a", ONE), p("b", TWO)], ["c", "d"])], [(None, "a\tb\nfirst\nsecond\nc\td")]),
        ([table([p("a", ONE), h(1, "H", TWO), "b"])], [(None, "a\nfirst"), ("H", "b\nsecond")]),
        ([p(ONE), h(1, TWO)], [(None, "first\nsecond")]),
        ([p("a", ONE, props=w("rPr", w("del"))), p("b", TWO)], [(None, "ab\nfirst\nsecond")]),
        ([p("a", w("del", ONE), r(w("footnoteReference", id=2), props=w("vanish")))], [(None, "a")]),
        ([p("a", ONE, ONE), p("b", ONE)], [(None, "a\nfirst\nb")]),
    ],
    ids=["heading", "row", "heading in a row", "blank", "joined paragraphs", "deleted or hidden", "repeated"],
)
def test_a_note_goes_with_its_mark(read, body, expected):
    assert read.texts(docx(*body, footnotes=NOTES)) == expected


def test_a_note_holds_no_heading_and_no_other_note_and_moves_no_number(read):
    content = h(1, "Styled"), p("listed", ONE, TWO, num=1), table(["a", "b"]), p(w("del", r("gone")))
    data = docx(
        h(1, "A", ONE, num=1),
        h(1, "B", num=1),
        footnotes=[note(1, *content), note(1, "a second definition"), note(2, "inner")],
        numbering=[definition(0, level(0, "%1.")), num(1, 0)],
    )
    assert read.blocks(data) == [("note", "Styled"), ("note", "1. listed"), ("note", "a\tb")]
    assert tuple(section.heading for section in read.sections(data)) == read.outline(data).headings
    assert read.numbers(data) == ["1.", "2."]


def test_the_part_is_found_through_the_relationships_else_at_its_usual_path(read):
    files = parts(p("text", ONE), footnotes=NOTES)
    assert read.texts(archive(files | {MAIN_RELS: relationships()})) == [(None, "text\nfirst")]
    files |= {"word/other.xml": files.pop(FOOTNOTES), MAIN_RELS: relationships(footnotes="other.xml")}
    assert read.texts(archive(files)) == [(None, "text\nfirst")]


def test_notes_that_span_many_chunks_come_whole(read):
    lines = [f"line {number}" for number in range(5000)]
    data = docx(p("a", TWO, ONE), footnotes=[note(1, *lines), note(2, *reversed(lines))])
    assert read.texts(data) == [(None, "\n".join(["a", *reversed(lines), *lines]))]


BROKEN = {
    "cut short": archive(FILES | {FOOTNOTES: FILES[FOOTNOTES][:-5]}),
    "not well-formed": archive(FILES | {FOOTNOTES: FILES[FOOTNOTES].replace("second", "<")}),
    "wrong root": archive(FILES | {FOOTNOTES: FILES[STYLES]}),
    "cannot be inflated": declare(archive(FILES), FOOTNOTES, crc=0),
    "is missing": archive({name: xml for name, xml in FILES.items() if name != FOOTNOTES}),
    "lacks a note": archive(FILES | {FOOTNOTES: FILES[FOOTNOTES].replace('id="1"', 'id="7"')}),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_part_costs_its_own_notes_and_is_flagged(read, fault):
    sections = result(read, BROKEN[fault])
    assert sections.sections[0].text == WITHOUT_FOOTNOTE
    assert (codes(sections), sections.complete, sections.truncated) == (["notes_broken"], False, False)
    assert fault in sections.notices[0].message
    assert read.outline(BROKEN[fault]).complete


def test_a_broken_part_that_nothing_refers_to_costs_nothing(read):
    assert result(read, archive(parts("text", footnotes=NOTES) | {FOOTNOTES: "<"})).notices == ()


def test_an_embedded_file_in_a_note_is_flagged(read):
    data = docx(p("text", ONE), footnotes=[note(1, "see", w("altChunk"))])
    assert codes(result(read, data)) == ["embedded_file"]


def test_notes_get_what_the_other_parts_leave_of_the_budget(read_within):
    needed = sum(len(xml) for name, xml in FILES.items() if name in (MAIN, STYLES) or "notes" in name)
    assert result(read_within(decompressed_bytes=needed), archive(FILES)).complete
    cut = result(read_within(decompressed_bytes=needed - 1), archive(FILES))
    assert (cut.sections[0].text, codes(cut), cut.truncated) == ("text\nfirst", ["notes_too_large"], True)


@pytest.mark.parametrize(
    ("filler", "mebibytes", "options", "text"),
    [("<w:p/>", 1024, {"crc": 0}, WITHOUT_FOOTNOTE), ("<w:p/>", 2, {}, "text\nfirst\nlast")],
    ids=["a bomb", "one huge note"],
)
def test_a_huge_part_takes_little_memory(limited, filler, mebibytes, options, text):
    lean = Questions(limited(worker={"memory_bytes": 100 * MIB}))
    assert lean.texts(swollen(FILES, FOOTNOTES, "</w:footnote>", filler, mebibytes, **options)) == [
        ("A", text)
    ]
