"""`Outline.at`, `path` and `find`."""

import pytest

from midashi import Heading, Outline
from midashi.protocol.results import About


def heading(id, page, rect=None, level=1, title="Title", **fields):
    place = {"rect": rect, "x": rect[0], "y": rect[3]} if rect else {}
    precision = "exact" if rect else "page"
    return Heading(
        id=id,
        level=level,
        title=title,
        source="pdf-tag",
        precision=precision,
        page_index=page,
        **place | fields,
    )


def outline(*headings, page_count=9):
    return Outline.build(About(format="pdf", title=None, page_count=page_count), [], headings=headings)


def ids_at(found, *points):
    return [getattr(found.at(*point), "id", None) for point in points]


def test_a_point_lies_under_the_last_heading_above_it_or_on_an_earlier_page():
    found = outline(
        heading("a", 1, (250, 690, 350, 700)), heading("b", 1, (72, 390, 150, 400)), heading("c", 4)
    )
    assert ids_at(found, (0, 80, 10), (1, 80, 701), (1, 80, 700), (1, 500, 401)) == [None, None, "a", "a"]
    assert ids_at(found, (1, 10, 395), (3, 80, 790), (4, 0, 9999)) == ["b", "b", "c"]


def test_columns_are_read_one_after_the_other():
    left, right = (72, 390, 150, 400), (320, 590, 400, 600)
    found = outline(heading("a", 0), heading("b", 1, left), heading("c", 1, right), heading("d", 2, right))
    assert ids_at(found, (1, 80, 500), (1, 80, 100), (1, 330, 700), (1, 330, 100)) == ["a", "b", "b", "c"]
    assert ids_at(found, (2, 80, 100), (2, 330, 100)) == ["c", "d"]


def test_vertical_text_goes_leftwards_and_a_turned_page_rightwards():
    rect = (300, 500, 312, 700)
    vertical, turned = (outline(heading("a", 0, rect, title=title)) for title in ("灯台の光", "Lights"))
    assert ids_at(vertical, (0, 100, 750), (0, 400, 100)) == ["a", None]
    assert ids_at(turned, (0, 100, 100), (0, 400, 750)) == [None, "a"]


def test_other_headings_tell_which_way_a_sideways_page_is_read():
    rect, to_its_left = (300, 500, 312, 700), (200, 500, 212, 700)
    among_level_ones = outline(heading("a", 0, (72, 690, 150, 700)), heading("b", 1, rect, title="灯台の光"))
    assert ids_at(among_level_ones, (1, 100, 100), (1, 400, 750)) == ["a", "b"]
    turned_left = outline(heading("a", 0, rect), heading("b", 0, to_its_left))
    assert ids_at(turned_left, (0, 400, 0), (0, 250, 0), (0, 100, 0)) == [None, "a", "b"]


def test_bookmarks_that_are_out_of_order_go_by_their_places():
    found = outline(heading("late", 5), heading("low", 2, y=100), heading("high", 2, y=500))
    assert ids_at(found, (2, 0, 300), (2, 0, 50), (3, 0, 0), (6, 0, 0)) == ["high", "low", "low", "late"]


def test_a_path_leads_down_to_a_heading_and_a_fragment_stands_for_its_heading():
    headings = [heading(id, 0, level=level) for id, level in zip("abcde", (1, 2, 1, 3, 4), strict=True)]
    fragment = heading("e", 1, level=4, continued=True)
    found = outline(*headings, fragment)
    assert found.path(fragment) == tuple(headings[2:])
    assert found.find("e") == found.at(1, 0, 0) == headings[4]
    assert found.find("f") is None
    with pytest.raises(ValueError, match="no heading"):
        found.path(heading("f", 0))


def test_a_page_must_exist():
    with pytest.raises(IndexError):
        outline().at(9, 0, 0)
    with pytest.raises(ValueError, match="no pages"):
        outline(page_count=None).at(0, 0, 0)
