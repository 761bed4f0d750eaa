"""Text is what Word shows with the changes accepted."""

import pytest

from fixtures.docx import (
    alternatives,
    control,
    docx,
    field,
    form_field,
    h,
    p,
    r,
    row,
    style,
    table,
    text_box,
    values,
    w,
)

HIDDEN = w("vanish")
DELETED_MARK = w("rPr", w("del", id=1))
BEGIN, SEPARATE, END = (r(w("fldChar", fldCharType=kind)) for kind in ("begin", "separate", "end"))
RUBY = w("ruby", w("rubyPr", values(hps=10)), w("rt", r("みだ")), w("rubyBase", r("見出")))
EMOJI = '<w16se:symEx w16se:font="Segoe UI Emoji" w16se:char="1F30A"/>'
ENTRIES = values(listEntry="Sail") + values(listEntry="Oar") + values(listEntry="Steam")

SHOWN = {
    "runs": ([r("Sp"), r("ring "), r("tides")], "Spring tides"),
    "insertion": (["a", w("ins", r("b"))], "ab"),
    "deletion": (["a", w("del", r(w("delText", "b"), w("tab"), "c")), "d"], "ad"),
    "deleted insertion": (["a", w("ins", w("del", r("b")))], "a"),
    "move": ([w("moveFrom", r("a")), "b", w("moveTo", r("c"))], "bc"),
    "hidden run": (["a", r("b", w("tab"), props=HIDDEN), "c"], "ac"),
    "hiding turned off": ([r(value, props=values(vanish=value)) for value in ("0", "false", "1")], "0false"),
    "hidden before a change": ([r("a", props=w("rPrChange", w("rPr", HIDDEN)))], "a"),
    "hidden on the web": ([r("a", props=w("webHidden"))], "a"),
    "field": (["Part ", field("SEQ part", "2")], "Part 2"),
    "field in a field's code": ([field(field("REF a", "no") + r("no"), "yes")], "yes"),
    "field in a field's result": ([field("HYPERLINK", "a", field("PAGE", "1"), "b")], "a1b"),
    "field with no result": (["a", BEGIN, r(w("instrText", "XE x")), END, "b"], "ab"),
    "stray field marks": ([END, "a", SEPARATE, "b"], "ab"),
    "simple field": ([w("fldSimple", r("7"), instr="PAGE")], "7"),
    "drop-down": (["By ", form_field(w("ddList", values(result=1, default=2), ENTRIES))], "By Oar"),
    "drop-down's default": ([form_field(w("ddList", values(result=-1, default=2), ENTRIES))], "Steam"),
    "drop-down with no choice": ([form_field(w("ddList", ENTRIES)), form_field(w("ddList"))], "Sail"),
    "drop-down with a result": ([form_field(w("ddList", ENTRIES), "Oar")], "Oar"),
    "drop-down with an empty result": ([form_field(w("ddList", ENTRIES), "")], "Sail"),
    "hidden drop-down": (
        ["a", form_field(w("ddList", ENTRIES)).replace("<w:r>", "<w:r>" + w("rPr", HIDDEN))],
        "a",
    ),
    "drop-down in a field's code": ([field(form_field(w("ddList", ENTRIES)), "yes")], "yes"),
    "text field": ([form_field(w("textInput", values(default="Name")), "Ada")], "Ada"),
    "text field's default": ([form_field(w("textInput", values(default="Name")))], "Name"),
    "break in CJK text": ([r("潮の", w("br"), "満ち引き")], "潮の満ち引き"),
    "ruby": ([r(RUBY), "し"], "見出し"),
    "note marks": (["a", r(w("footnoteReference", id=1), w("commentReference", id=1)), "b"], "ab"),
    "wrappers": ([w("hyperlink", w("smartTag", r("a"))), control(r("b")), w("customXml", r("c"))], "abc"),
    "maths": (["If ", "<m:oMath><m:r><m:t>x</m:t></m:r><m:r><m:t>=1</m:t></m:r></m:oMath>"], "If x=1"),
    "one alternative": ([alternatives(r("new"), r("old"))], "new"),
    "emoji": ([r(alternatives(EMOJI, w("t", "🌊"), requires="w16se"))], "🌊"),
    "Symbol font": ([r(w("sym", font="Symbol", char="F061"), w("sym", font="Symbol", char="00B3"))], "α≥"),
    "picture font": ([r(w("sym", font="Wingdings", char="F04A"))], "\uf04a"),
    "senseless symbols": (
        ["a", *(r(w("sym", char=code)) for code in ("D800", "110000", "0", "x", None))],
        "a",
    ),
    "hyphens": ([r("a", w("noBreakHyphen"), "b", w("softHyphen"), "c")], "a-bc"),
    "typed soft hyphen": (["har\xadbour"], "harbour"),
    "controls and invisible marks": (["\ufeffti\x7f\x9b\u200bde\u200f"], "tide"),
    "joiners that spell a word": (["می\u200cرود"], "می\u200cرود"),
    "accent in a run of its own": (["Cafe", "\u0301"], "Café"),
    "radicals and ligatures": (["\u2f49と\u2ed1 \ufb01ord"], "月と長 fiord"),
    "breaks": ([r(w("br", type="page"), "a", w("br"), "b", w("cr"), "c")], "a b c"),
    "references and comments": ([r("<w:t>a&amp;<!-- b --><?c d?>&#x65;</w:t>")], "a&e"),
    "markup in CDATA": ([r('<w:t><![CDATA[<w:sz w:val="1"/>]]></w:t>')], '<w:sz w:val="1"/>'),
}


@pytest.mark.parametrize(("content", "shown"), SHOWN.values(), ids=SHOWN)
def test_titles_and_section_text_are_what_word_shows(read, content, shown):
    data = docx(h(1, *content), p(*content))
    assert read.titles(data) == [shown]
    assert read.texts(data) == [(shown, shown)]


def test_white_space_in_a_title_collapses_and_a_break_puts_none_between_cjk_characters(read):
    spaced, wrapped = h(1, r(" 1", w("tab"), "a\u00a0 b ")), h(1, r("潮の", w("br"), "満ち引き"))
    assert read.titles(docx(spaced, wrapped)) == ["1 a b", "潮の満ち引き"]


def test_a_check_box_shows_its_state_in_text_and_is_no_part_of_a_title(read):
    states = (
        values(default=0),
        values(default=0) + w("checked"),
        values(default=1),
        values(default=1, checked=0),
    )
    boxes = [form_field(w("checkBox", state)) for state in states]
    assert read.texts(docx(h(1, boxes[1], "Urgent"), p(*boxes))) == [("Urgent", "☐☒☒☐")]


@pytest.mark.parametrize(("written", "shown"), [("か\u3099", "が"), ("e\u0301 \u1112\u1161\u11ab", "é 한")])
def test_accents_are_composed_all_through_a_long_paragraph(read, written, shown):
    assert read.texts(docx("a" + written * 5000)) == [(None, "a" + shown * 5000)]


def test_a_million_accents_on_one_letter_do_not_stall_the_worker(read):
    [(_, text)] = read.texts(docx("q" + "\u0301\u0323" * 500_000))
    assert len(text) == 1_000_001


def test_a_blank_heading_is_left_out(read):
    blanks = h(1), h(1, " \u3000\u200b"), h(1, r(w("br"))), h(1, r("a", props=HIDDEN)), h(1, w("del", r("a")))
    assert read.texts(docx(h(1, "A"), "one", *blanks, "two")) == [("A", "one\ntwo")]


def test_styles_hide_runs_and_two_of_them_cancel_out(read):
    styles = [
        style("Heading1", "heading 1"),
        style("Heading2", "heading 2", run=HIDDEN),
        style("Secret", type="character", run=HIDDEN),
        style("Derived", type="character", based_on="Secret"),
    ]
    runs = "a", r("b", props=values(rStyle="Derived")), r("c", props=values(rStyle="Secret", vanish=0))
    assert read.titles(docx(h(1, *runs), h(2, *runs), styles=styles)) == ["ac", "bc"]


def test_a_hidden_paragraph_mark_hides_no_text(read):
    assert read.texts(docx(h(1, "Run-in", props=w("rPr", HIDDEN)), "text")) == [("Run-in", "text")]


def test_a_paragraph_whose_mark_is_deleted_runs_on_into_the_next(read):
    data = docx(p("Sp", props=DELETED_MARK), h(1, "ring"), h(2, "No ", props=DELETED_MARK), "heading")
    assert read.levels(data) == [(1, "Spring")]
    assert read.texts(data) == [("Spring", "No heading")]


def test_a_deleted_mark_with_nothing_to_run_into_loses_no_text(read):
    data = docx(
        p("a", props=DELETED_MARK), table([p("b", props=DELETED_MARK), "c"]), p("d", props=DELETED_MARK)
    )
    assert read.texts(data) == [(None, "a\nb\tc\nd")]


def test_a_deleted_row_is_left_out(read):
    data = docx(table(row(h(1, "Gone"), props=w("del", id=1)), ["kept"]))
    assert (read.titles(data), read.texts(data)) == ([], [(None, "kept")])


def test_a_field_that_is_never_closed_ends_with_its_paragraph(read):
    assert read.texts(docx(p("a", BEGIN), h(1, "B"), "c")) == [(None, "a"), ("B", "c")]


def test_headings_in_tables_and_content_controls_count(read):
    rows = control(w("tr", control(w("tc", h(3, "Wrapped")))))
    data = docx(table([h(1, "Cell"), table([h(2, "Nested")])], rows), control(control(h(4, "Control"))))
    assert read.titles(data) == ["Cell", "Nested", "Wrapped", "Control"]


def test_a_text_box_is_read_once_after_the_paragraph_that_anchors_it(read):
    box = text_box(h(2, "Box", text_box(p("inner"))), p("boxed"))
    data = docx(h(1, "An", box, "chor"), p(text_box(h(2, "Second")), "after"))
    assert read.titles(data) == ["Anchor", "Box", "Second"]
    assert read.texts(data) == [("Anchor", ""), ("Box", "inner\nboxed\nafter"), ("Second", "")]


def test_a_paragraph_inside_a_paragraph_follows_it(read):
    assert read.texts(docx(p("outer", h(1, "Inner")))) == [(None, "outer"), ("Inner", "")]


def test_the_fallback_is_read_where_word_does_not_know_what_the_choice_requires(read):
    both = alternatives(h(1, "Choice"), h(1, "Fallback"), requires="x")
    assert read.titles(docx(both.replace("Requires", 'xmlns:x="urn:example" Requires'))) == ["Fallback"]


@pytest.mark.parametrize("embedded", [w("altChunk"), p(w("subDoc")), p(w("subDoc"), style="Normal")])
def test_an_embedded_file_or_a_subdocument_is_flagged_as_unread(read, broker, embedded):
    data = docx(h(1, "Kept"), embedded, "after")
    with broker.open(data) as document:
        assert document.sections().unavailable_reason == "embedded_file"
    outline = read.outline(data)
    assert (len(outline.headings), outline.unavailable_reason) == (1, "embedded_file")


def test_a_title_of_many_words_is_cut_with_a_notice(read):
    outline = read.outline(docx(h(1, " " * 9000 + "a " * 50_000)))
    assert outline.headings[0].title.rstrip() == " ".join("a" * 2048)
    assert outline.unavailable_reason == "title_limit"
