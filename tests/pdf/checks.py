"""What the PDF tests ask of a result."""

import os
from contextlib import closing, contextmanager

import pytest

from midashi import Heading, Limits, Notice
from midashi.worker.input import Input
from midashi.worker.pdf.reader import PdfReader


def titles(outline):
    return [heading.title for heading in outline.headings]


def levels(outline):
    return [heading.level for heading in outline.headings]


def codes(result):
    return [notice.code for notice in result.notices]


def near(expected):
    """PDFium rounds a glyph's box to thousandths of the font size."""
    return pytest.approx(expected, abs=0.06)


def only(outline):
    """The one heading of a complete outline."""
    assert outline.complete, outline.notices
    [heading] = outline.headings
    return heading


def assert_exact(heading, title, rect):
    assert (heading.title, heading.precision, heading.reason) == (title, "exact", None)
    assert heading.rect == near(rect)
    assert (heading.x, heading.y) == (heading.rect[0], heading.rect[3])


def assert_page_only(heading, title, reason):
    assert (heading.title, heading.precision, heading.reason) == (title, "page", reason)
    assert (heading.rect, heading.x, heading.y) == (None, None, None)


def assert_limited(result, code, *, truncated=False):
    assert result.unavailable_reason == code, result.notices
    assert (result.structure_limited, result.truncated, result.complete) == (True, truncated, False)
    assert code in codes(result)


def assert_pages_add_up(document, whole, source="tags"):
    pages = [document.headings(index, source) for index in range(document.page_count)]
    by_page = sorted(whole.headings, key=lambda heading: heading.page_index)
    assert [heading for page in pages for heading in page.headings] == by_page
    assert not whole.complete or all(page.complete for page in pages)


def assert_both_paths_agree(path, source="tags"):
    """Giving PDFium only the headings' content changes nothing."""
    fast, slow = (items_of(path, source, excerpts) for excerpts in (True, False))
    assert list(map(_without_position, fast)) == list(map(_without_position, slow))
    assert _coordinates(fast) == pytest.approx(_coordinates(slow), abs=0.01)


@contextmanager
def reader_of(path, excerpts=True):
    """A reader in this process."""
    with (
        closing(Input(os.open(path, os.O_RDONLY))) as input,
        closing(PdfReader(input, None, True, Limits.load(), excerpts=excerpts)) as reader,
    ):
        yield reader


def items_of(path, source="tags", excerpts=True):
    with reader_of(path, excerpts) as reader:
        return [item for item in reader.headings(source, None) if item is not None]


def _without_position(item):
    return item if isinstance(item, Notice) else item.to_dict() | dict.fromkeys(("rect", "x", "y"))


def _coordinates(items):
    return [value for item in items if isinstance(item, Heading) for value in item.rect or ()]
