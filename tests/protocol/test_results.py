import json
import pickle

import pytest

from midashi.protocol.results import About, Heading, Notice, Outline


def heading(level, title, page_index=0, id=None, **fields):
    return Heading(
        id=id or f"t{level}-{title}",
        level=level,
        title=title,
        source="pdf-tag",
        precision="page",
        page_index=page_index,
        **fields,
    )


def outline(*headings, codes=()):
    notices = [Notice(code, 0, "Why.") for code in codes]
    return Outline.build(About(format="pdf", title=None, page_count=3), notices, headings=headings)


def shape(nodes):
    return {node.heading.title: shape(node.children) for node in nodes}


@pytest.mark.parametrize(
    ("codes", "flags"),
    [
        ([], (False, False, True, None)),
        (["untagged"], (False, False, True, None)),
        (["repaired", "role_cycle"], (True, False, False, "role_cycle")),
        (["token_limit"], (True, True, False, "token_limit")),
        (["form_cycle", "title_limit"], (True, True, False, "form_cycle")),
    ],
)
def test_the_flags_follow_from_the_notices(codes, flags):
    result = outline(codes=codes)
    assert (result.structure_limited, result.truncated, result.complete, result.unavailable_reason) == flags


def test_a_repeated_notice_is_given_once():
    assert len(outline(codes=["role_cycle"] * 3).notices) == 1


def test_every_key_is_always_present():
    record = json.loads(json.dumps(outline(heading(1, "A"), codes=["untagged"]).to_dict()))
    assert set(record) == {
        *("format", "title", "page_count", "headings", "rules_version", "notices"),
        *("structure_limited", "truncated", "complete", "unavailable_reason"),
    }
    assert set(record["headings"][0]) == {
        *("id", "level", "title", "number", "source", "precision", "reason", "page_index", "page_label"),
        *("rect", "x", "y", "continued", "paragraph_index", "anchor"),
    }
    assert record["notices"] == [{"code": "untagged", "page_index": 0, "message": "Why."}]


def test_a_result_is_frozen_hashable_and_picklable():
    result = outline(heading(1, "A"), codes=["untagged"])
    assert {pickle.loads(pickle.dumps(result))} == {result}
    with pytest.raises(AttributeError):
        result.headings[0].title = "B"


def test_the_tree_nests_by_level_across_skipped_levels():
    headings = map(heading, [2, 1, 3, 2, 3, 3, 1], "ABCDEFG")
    assert shape(outline(*headings).tree()) == {"A": {}, "B": {"C": {}, "D": {"E": {}, "F": {}}}, "G": {}}


def test_the_tree_joins_fragments_at_their_first_page():
    fragments = (
        heading(1, "港の", id="a"),
        heading(1, "灯台", 1, "a", continued=True),
        heading(1, "map", 2, "a", continued=True),
    )
    [node] = outline(*fragments).tree()
    assert (node.heading.title, node.heading.page_index, node.heading.continued) == ("港の灯台 map", 0, False)


def test_the_tree_joins_fragments_around_a_heading_inside_them():
    headings = heading(1, "Long", id="a"), heading(2, "inner"), heading(1, "title", 1, "a", continued=True)
    assert shape(outline(*headings).tree()) == {"Long title": {"inner": {}}}


def test_a_fragment_whose_start_is_on_a_page_not_asked_for_is_a_node_of_its_own():
    assert shape(outline(heading(1, "end", 1, continued=True), heading(2, "B", 1)).tree()) == {
        "end": {"B": {}}
    }


def test_a_very_deep_tree_does_not_exhaust_the_stack():
    [node] = outline(*(heading(level, "A") for level in range(1, 3000))).tree()
    assert node.children[0].heading.level == 2
