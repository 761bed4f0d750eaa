"""What the tests of printed contents share."""

from tests.pdf.checks import assert_exact

UNNUMBERED = [(1, "Harbour"), (2, "Quays"), (3, "Bollards"), (2, "Cranes"), (1, "Tides"), (2, "Floods")]


def assert_gives(outline, expected):
    assert outline.complete
    assert [(each.level, each.title, each.page_index) for each in outline.headings] == [
        each[:3] for each in expected
    ]
    for heading, each in zip(outline.headings, expected, strict=True):
        assert_exact(heading, each.title, each.rect)
