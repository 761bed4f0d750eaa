"""Word's automatic numbers."""

import pytest

from fixtures.docx import (
    NUMBERING,
    alternatives,
    archive,
    definition,
    docx,
    h,
    level,
    num,
    override,
    p,
    parts,
    style,
    values,
    w,
)
from tests.docx.reading import codes

OUTLINE = level(0, "%1"), level(1, "%1.%2"), level(2, "%1.%2.%3")
ONE_LIST = definition(0, *OUTLINE), num(1, 0)

NUMERALS = {
    "decimal": {0: "0", 12: "12", -1: None, 9_999_999_999: None},
    "decimalZero": {7: "07", 100: "100"},
    "decimalFullWidth": {10: "１０"},
    "upperRoman": {4: "IV", 1994: "MCMXCIV", 0: None, 4000: None},
    "lowerRoman": {49: "xlix"},
    "upperLetter": {26: "Z", 27: "AA", 54: "BBB", 2_000_000_000: None},
    "lowerLetter": {1: "a"},
    "russianLower": {10: "к"},
    "ordinal": {1: "1st", 12: "12th", 23: "23rd", 100: "100th", 102: "102nd"},
    "cardinalText": {1: "One", 20: "Twenty", 42: "Forty-two", 100: None},
    "ordinalText": {2: "Second", 12: "Twelfth", 18: "Eighteenth", 20: "Twentieth", 25: "Twenty-fifth"},
    "decimalEnclosedCircle": {20: "⑳", 21: "21"},
    "japaneseCounting": {3: "三", 10: "十", 21: "二十一", 101: "百一", 110: "百十", 2005: "二千五"},
    "japaneseLegal": {3: "参", 12: "壱拾弐"},
    "ideographDigital": {10: "一〇"},
    "ideographTraditional": {2: "乙", 11: "11"},
    "aiueoFullWidth": {1: "ア", 6: "カ", 47: None},
    "irohaFullWidth": {3: "ハ"},
    "aiueo": {2: "ｲ"},
    "chineseCounting": {10: "十", 19: "十九", 20: "二十"},
    "chineseCountingThousand": {101: "一百零一", 110: "一百一十", 1001: "一千零一", 1010: "一千零一十"},
    "chineseLegalSimplified": {12: "壹拾贰"},
    "koreanCounting": {12: "십이"},
    "ganada": {2: "나"},
    "bullet": {1: None},
    "hebrew1": {1: "א", 10: "י", 11: "יא", 15: "טו", 16: "טז", 20: "כ", 99: "צט", 100: None},
    "hebrew2": {11: "כ", 22: "ת", 23: None},
    "unheardOf": {1: None},
}


def at(*levels, list_id=1):
    return [h(1, "Title", num=list_id, ilvl=ilvl) for ilvl in levels]


@pytest.fixture
def numbers(read):
    def of(body, *numbering, **options):
        return read.numbers(docx(*body, numbering=numbering, **options))

    return of


@pytest.mark.parametrize("format", NUMERALS)
def test_each_format_writes_the_counts_that_it_knows_and_no_others(numbers, format):
    counts = list(enumerate(NUMERALS[format], 1))
    lists = [definition(id, level(0, "%1", format, start=count)) + num(id, id) for id, count in counts]
    assert numbers([at(0, list_id=id)[0] for id, _ in counts], *lists) == list(NUMERALS[format].values())


def test_the_number_is_apart_from_the_title(read):
    numbering = definition(0, level(0, "第%1章　", start=3)), num(1, 0)
    [heading] = read.outline(docx(h(1, "潮汐", num=1), numbering=numbering)).headings
    assert (heading.number, heading.title) == ("第3章", "潮汐")


def test_a_level_restarts_after_any_higher_one(numbers):
    assert numbers(at(0, 1, 2, 2, 1, 2, 0, 1), *ONE_LIST) == [
        "1",
        "1.1",
        "1.1.1",
        "1.1.2",
        "1.2",
        "1.2.1",
        "2",
        "2.1",
    ]


def test_a_skipped_level_counts_as_used(numbers):
    assert numbers(at(2, 1, 0), *ONE_LIST) == ["1.1.1", "1.2", "2"]


@pytest.mark.parametrize(("restart", "expected"), [(0, "123"), (1, "121"), (2, "111"), (7, "111")])
def test_a_level_says_which_levels_restart_it(numbers, restart, expected):
    levels = *OUTLINE[:2], level(2, "%3", restart=restart)
    assert numbers(at(2, 1, 2, 0, 2), definition(0, *levels), num(1, 0))[::2] == list(expected)


def test_a_level_with_no_start_begins_at_zero(numbers):
    assert numbers(at(0), definition(0, level(0, "%1", None, start=None)), num(1, 0)) == ["0"]


def test_the_style_gives_list_and_level_and_the_paragraph_overrides_either(numbers):
    styles = [style("Heading1", num=1), style("Heading2", based_on="Heading1", ilvl=1)]
    body = h(1, "a"), h(2, "b"), h(2, "c", ilvl=2), h(1, "d", num=0), h(2, "e", num=2), h(1, "f")
    other = definition(1, level(1, "(%2)")) + num(2, 1)
    assert numbers(body, *ONE_LIST, other, styles=styles) == ["1", "1.1", "1.1.1", None, "(1)", "2"]


def test_a_level_that_names_the_style_is_that_styles_level(numbers):
    levels = level(0, "%1"), level(1, "%1.%2", style="Heading2")
    assert numbers([h(2, "a")], definition(0, *levels), num(1, 0), styles=[style("Heading2", num=1)]) == [
        "1.1"
    ]


def test_body_text_and_blank_headings_take_numbers_too(numbers):
    assert numbers([p("clause", num=1), h(1, num=1), *at(0)], *ONE_LIST) == ["3"]


@pytest.mark.parametrize("props", [w("rPr", w("del")), w("rPr", w("moveFrom")), w("sectPr")])
def test_a_removed_paragraph_and_a_bare_section_break_take_no_number(numbers, props):
    assert numbers([h(1, num=1, props=props), *at(0)], *ONE_LIST) == ["1"]


def test_lists_with_one_definition_share_their_count_and_others_do_not(numbers):
    body = at(0) + at(0, list_id=2) + at(0, list_id=3) + at(0)
    assert numbers(body, *ONE_LIST, num(2, 0), definition(1, *OUTLINE), num(3, 1)) == ["1", "2", "1", "3"]


def test_a_start_override_restarts_the_count_at_its_first_use(numbers):
    body = at(0, 0) + at(0, 0, list_id=2) + at(0)
    assert numbers(body, *ONE_LIST, num(2, 0, override(0, start=7))) == ["1", "2", "7", "8", "9"]


def test_a_level_override_changes_the_look_and_keeps_the_count(numbers):
    lettered = num(2, 0, override(0, level(0, "Annex %1", "upperLetter")))
    assert numbers(at(0) + at(0, 1, list_id=2), *ONE_LIST, lettered) == ["1", "Annex B", "B.1"]


def test_a_level_override_replaces_the_whole_level(numbers):
    legal = definition(0, level(0, "%1", "upperRoman", legal=True))
    assert numbers(at(0), legal, num(1, 0, override(0, level(0, "%1", "upperRoman")))) == ["I"]


def test_legal_numbering_writes_every_level_in_digits(numbers):
    levels = level(0, "Article %1", "upperRoman"), level(1, "Section %1.%2", "decimalZero", legal=True)
    assert numbers(at(0, 1), definition(0, *levels), num(1, 0)) == ["Article I", "Section 1.01"]


@pytest.mark.parametrize(
    ("link", "styles"), [(values(styleLink="List"), []), ("", [style("List", type="numbering", num=1)])]
)
def test_a_definition_may_stand_for_that_of_a_numbering_style(numbers, link, styles):
    numbering = (
        definition(0, link, *OUTLINE),
        definition(1, values(numStyleLink="List")),
        num(1, 0),
        num(2, 1),
    )
    assert numbers(at(0) + at(0, list_id=2), *numbering, styles=styles) == ["1", "2"]


def test_a_custom_format_is_read_and_its_fallback_is_not(numbers):
    def custom(ilvl, format):
        both = alternatives(w("numFmt", val="custom", format=format), values(numFmt="decimal"), "w14")
        return w("lvl", values(start=1), both, values(lvlText=f"%{ilvl + 1}"), ilvl=ilvl)

    levels = custom(0, "001, 002, 003, ..."), custom(1, "α, β, γ, ...")
    assert numbers(at(0, 1), definition(0, *levels), num(1, 0)) == ["001", None]


def test_words_are_written_only_in_english(numbers):
    german = [w("docDefaults", w("rPrDefault", w("rPr", values(lang="de-DE"))))]
    languages = values(lang="en-GB"), w("lang", eastAsia="ja-JP")
    body = [h(1, "a", num=1, props=w("rPr", language)) for language in languages]
    numbering = definition(0, level(0, "%1", "cardinalText")), num(1, 0)
    assert numbers(body, *numbering, styles=german) == ["One", None]
    assert numbers(body, *numbering) == ["One", "Two"]


def test_a_level_with_no_format_shows_its_text_alone(numbers):
    levels = level(0, "Preface%1", "none"), level(1, "", "none")
    assert numbers(at(0, 1), definition(0, *levels), num(1, 0)) == ["Preface", None]


@pytest.mark.parametrize(
    "numbering",
    [
        [],
        [num(1, 9)],
        [definition(0), num(1, 0)],
        [definition(0, level(0, "%2"), level(1, "%2")), num(1, 0)],
        [definition(0, level(0, "%1" * 5000)), num(1, 0)],
        [definition(0, values(numStyleLink="Loop", styleLink="Loop")), num(1, 0)],
    ],
)
def test_a_list_that_makes_no_sense_gives_no_number(numbers, numbering):
    assert numbers(at(0), *numbering) == [None]


def test_a_broken_numbering_part_costs_only_the_numbers(read):
    files = parts(*at(0), numbering=ONE_LIST)
    outline = read.outline(archive(files | {NUMBERING: files[NUMBERING][:-5]}))
    assert [(heading.title, heading.number) for heading in outline.headings] == [("Title", None)]
    assert (codes(outline), outline.complete) == (["numbering_broken"], True)
