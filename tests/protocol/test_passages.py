"""Cutting sections for an index."""

import pickle
import random
import re

import pytest

from midashi import Block, Heading, Section, Sections
from midashi.protocol import cutting
from midashi.protocol.results import About

WORDS = [
    "tide",
    "Oban.",
    "1.",
    "(why?)",
    "潮の満ち引き",
    "上がった。",
    "港、",
    "𠮷",
    "e\u0301",
    "مد؟",
    "x" * 90,
]


def section(*fragments, id=None):
    """Each fragment is a joint, a text and a page."""
    heading = id and Heading(id=id, level=1, title=id, source="pdf-tag", precision="page", page_index=0)
    blocks = tuple(
        Block(kind="paragraph", text=text, page_index=page, rect=(0, 0, n, n), continued=joint != "\n")
        for n, (joint, text, page) in enumerate(fragments)
    )
    text = "".join(joint + text for joint, text, _ in fragments)[1:]
    path = (id,) if id else ()
    return Section(
        heading=heading, path=path, text=text, blocks=blocks, first_page_index=0, last_page_index=0
    )


def result(*sections):
    return Sections.build(About(format="pdf", title=None, page_count=1), [], sections=sections)


def texts(text, max_chars):
    whole = result(section(*(("\n", line, 0) for line in text.split("\n"))))
    return [passage.text for passage in whole.passages(max_chars)]


def random_section(chance, id):
    fragments, page = [], 0
    for place in range(chance.randrange(12)):
        between = chance.choice([" ", " ", "", "\t", "\t\t", "  "])
        text = between.join(chance.choices(WORDS, k=chance.choice([1, 2, 5, 40])))
        joint = chance.choice(["\n", "\n", " ", ""]) if place else "\n"
        edge = "\t" * (joint == "\n" and chance.choice([0, 0, 0, 3]))
        page += chance.randrange(2)
        fragments.append((joint, edge + text, page))
    return section(*fragments, id=id)


def letters(blocks):
    """Each character that is not white space, with the place of its block."""
    return [(each, block.page_index, block.rect) for block in blocks for each in "".join(block.text.split())]


@pytest.mark.parametrize("max_chars", [1, 2, 3, 7, 40, 200, 1500])
@pytest.mark.parametrize("seed", range(10))
def test_passages_lose_and_repeat_nothing_and_never_pass_the_limit(seed, max_chars):
    chance = random.Random(seed)
    whole = result(*(random_section(chance, id) for id in (None, "t1", "t1-0", "t2", "t3")))
    passages = whole.passages(max_chars)
    assert len({passage.id for passage in passages}) == len(passages) > 0
    for each in whole.sections:
        own = [passage for passage in passages if passage.path == each.path]
        assert letters(block for passage in own for block in passage.blocks) == letters(each.blocks)
        rest = each.text
        for passage in own:
            gap, found, rest = rest.partition(passage.text)
            assert (gap.strip(), found) == ("", passage.text)
        assert rest.strip() == ""
    for passage in passages:
        first, *later = passage.blocks
        joined = "".join((" ?" if block.continued else "\n") + re.escape(block.text) for block in later)
        assert re.fullmatch(re.escape(first.text) + joined, passage.text)
        assert passage.text.strip()
        assert len(passage.text) <= max_chars
        assert re.fullmatch("[a-z0-9-]+", passage.id)
        assert passage.first_page_index == first.page_index
        assert passage.last_page_index == passage.blocks[-1].page_index


@pytest.mark.parametrize(
    ("text", "max_chars", "expected"),
    [
        ("one\ntwo\nsix", 7, ["one\ntwo", "six"]),
        ("one\nIt rose. It fell.", 17, ["one", "It rose. It fell."]),
        ("It rose. It fell again.", 20, ["It rose.", "It fell again."]),
        ('He said "go." We went on.', 20, ['He said "go."', "We went on."]),
        ("1. The tide rose high", 16, ["1. The tide rose", "high"]),
        ("It was 2.5 m high", 13, ["It was 2.5 m", "high"]),
        ("「潮が満ちた。」船が、港を出た。", 12, ["「潮が満ちた。」", "船が、港を出た。"]),
        ("潮が満ちて、船が港を出た", 9, ["潮が満ちて、", "船が港を出た"]),
        ("abcdefgh", 3, ["abc", "def", "gh"]),
        ("abe\u0301cd", 3, ["ab", "e\u0301c", "d"]),
        ("a👩\u200d🚀", 3, ["a", "👩\u200d🚀"]),
        ("a\tb\n\tc\t", 4, ["a\tb", "\tc\t"]),
    ],
)
def test_a_cut_falls_at_the_best_place_that_fits(text, max_chars, expected):
    assert texts(text, max_chars) == expected


def test_a_paragraph_over_two_pages_stays_whole_where_it_fits_and_else_keeps_its_pages():
    whole = result(
        section(("\n", "Intro", 3), ("\n", "It rose. The har", 3), ("", "bour filled. Boats left.", 4))
    )
    assert [passage.text for passage in whole.passages(40)] == ["Intro", whole.sections[0].text[6:]]
    assert [
        [(block.text, block.page_index, block.continued) for block in passage.blocks]
        for passage in whole.passages(20)
    ] == [
        [("Intro", 3, False)],
        [("It rose.", 3, False)],
        [("The har", 3, True), ("bour filled.", 4, True)],
        [("Boats left.", 4, True)],
    ]


def test_an_id_depends_on_no_other_section_and_a_section_without_text_gives_nothing():
    last = section(("\n", "one", 0), ("\n", "two", 0), id="t7")
    passages = result(section(("\n", "intro", 0)), section(id="t5"), last).passages(5)
    assert [passage.id for passage in passages] == ["start-0", "t7-0", "t7-4"]
    assert result(last).passages(5) == pickle.loads(pickle.dumps(passages[1:]))


@pytest.mark.parametrize(("max_chars", "error"), [(0, ValueError), (-1, ValueError), (1.5, TypeError)])
def test_a_senseless_limit_is_refused(max_chars, error):
    with pytest.raises(error):
        result().passages(max_chars)


@pytest.mark.parametrize("unit", ["x", "\u0301", "a ", "a\n" + "b" * 200, "a b. c " + "d" * 200 + "\n"])
def test_the_work_grows_no_faster_than_the_text(monkeypatch, unit):
    windows, measure = [], cutting._fitting_length
    monkeypatch.setattr(cutting, "_fitting_length", lambda *args: windows.append(args[0]) or measure(*args))
    text = unit * (50_000 // len(unit))
    list(cutting.cut(text, 100))
    assert len(text) / 2 < sum(map(len, windows)) < 4 * len(text)
