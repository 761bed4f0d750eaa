"""Rows become tables and items lists, as a renderer sees them."""

import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from midashi import Block, Section
from midashi.broker.cli import markdown

RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MARKUP = st.text(" !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~12aw", min_size=1).map(str.strip).filter(bool)


def rendered(text, *kinds):
    """A kind of None stands for a later fragment."""
    blocks = tuple(Block(kind=kind or "item", text="-", continued=kind is None) for kind in kinds)
    section = Section(heading=None, path=(), text=text, blocks=blocks, first_page_index=0, last_page_index=0)
    return RENDERER.render("\n".join(markdown.body(section))).replace("\n", "")


def as_html(text):
    return html.escape(text).replace("&#x27;", "'")


def test_rows_are_a_table_as_wide_as_the_widest():
    assert rendered("before\nPort\n\tb\nafter", "paragraph", "row", "row", "note") == (
        "<p>before</p><table><thead><tr><th>Port</th><th></th></tr></thead>"
        "<tbody><tr><td></td><td>b</td></tr></tbody></table><p>after</p>"
    )


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        (["• a", "• b"], "<ul><li>a</li><li>b</li></ul>"),
        (["1. a", "2. b"], "<ol><li>a</li><li>b</li></ol>"),
        (["1. a", "1. b", "5) c"], '<ol><li>a</li></ol><ol><li>b</li></ol><ol start="5"><li>c</li></ol>'),
        (
            ["1. a", "(a) b", "2. c"],
            '<ol><li>a</li></ol><ul><li>(a) b</li></ul><ol start="2"><li>c</li></ol>',
        ),
        (["1.2 a", "01. b", "3."], "<ul><li>1.2 a</li><li>01. b</li><li>3.</li></ul>"),
    ],
)
def test_items_are_a_list_that_keeps_their_numbers(items, expected):
    assert rendered("\n".join(items), *["item"] * len(items)) == expected


def test_fragments_make_one_item():
    assert rendered("• a b\nc", "item", None, "paragraph") == "<ul><li>a b</li></ul><p>c</p>"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(MARKUP)
def test_any_cell_and_any_item_renders_as_itself(text):
    shown = as_html(text)
    assert rendered(f"{text}\t{text}\n• {text}\n1. {text}", "row", "item", "item") == (
        f"<table><thead><tr><th>{shown}</th><th>{shown}</th></tr></thead></table>"
        f"<ul><li>{shown}</li></ul><ol><li>{shown}</li></ol>"
    )
