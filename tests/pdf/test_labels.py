"""Printed page labels and the document's title."""

import pytest

from fixtures.pdf import Pdf
from fixtures.pdf_syntax import Object, Stream
from tests.pdf.checks import codes, titles


@pytest.fixture
def pdf():
    pdf = Pdf()
    for title in ("One", "Two", "Three"):
        pdf.page().add("H1", title)
        pdf.bookmark(title, [pdf.pages[-1], "/Fit"])
    return pdf


def labels(outline):
    return [heading.page_label for heading in outline.headings]


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ({"S": "/D"}, "1 2 3"),
        ({"S": "/r", "St": 3}, "iii iv v"),
        ({"S": "/R", "St": 1948}, "MCMXLVIII MCMXLIX MCML"),
        ({"S": "/A", "St": 26}, "Z AA BB"),
        ({"S": "/a", "St": 52}, "zz aaa bbb"),
        ({"S": "/D", "P": "A-", "St": 2}, "A-2 A-3 A-4"),
        ({"P": "表紙"}, "表紙 表紙 表紙"),
    ],
)
def test_each_style_is_counted(read, pdf, entries, expected):
    pdf.label(0, **entries)
    assert labels(read(pdf)) == expected.split()


@pytest.mark.parametrize("source", ["tags", "bookmarks"])
def test_each_range_starts_again_and_pages_before_the_first_have_no_label(read, pdf, source):
    leaves = [
        Object(Nums=[index, {"S": style}], Limits=[index, index]) for index, style in ((1, "/r"), (2, "/D"))
    ]
    pdf.catalog["PageLabels"] = Object(Kids=leaves)
    assert labels(read(pdf, source)) == [None, "i", "1"]


def looping():
    node = Object(Limits=[0, 9])
    node["Kids"] = [node]
    return node


@pytest.mark.parametrize("tree", [looping(), 7, {"Nums": "/Oops"}, {"Nums": [0, 7]}])
def test_a_broken_label_tree_costs_only_the_labels(read, pdf, tree):
    pdf.catalog["PageLabels"] = tree
    outline = read(pdf)
    assert (titles(outline), labels(outline)) == (["One", "Two", "Three"], [None] * 3)
    assert (codes(outline), outline.complete) == (["page_labels_broken"], True)


@pytest.mark.parametrize(
    "entries",
    [{"S": "/A", "St": 2**31 - 9}, {"S": "/R", "St": 2**62}, {"S": "/r", "St": -5}, {"P": "x" * 10**6}],
)
def test_an_absurd_label_costs_no_heading_and_little_memory(read, pdf, entries):
    pdf.label(0, **entries)
    outline = read(pdf)
    assert titles(outline) == ["One", "Two", "Three"]
    assert all(len(label or "") <= 4096 for label in labels(outline))


@pytest.mark.parametrize(
    ("written", "title"),
    [
        (None, None),
        ("Tides", "Tides"),
        ("港の𠮷", "港の𠮷"),
        (b"Mar\xe9e \x84 1", "Marée — 1"),
        ("\ufeffMarée".encode(), "Marée"),
        ("", None),
        (7, None),
    ],
)
def test_the_title_is_read_from_the_information_dictionary(broker, written, title):
    pdf = Pdf(written)
    pdf.page()
    with broker.open(pdf.save()) as document:
        assert document.title == document.headings().title == title


def test_a_title_with_half_a_surrogate_pair_does_not_cost_the_document(read, pdf):
    pdf.trailer["Info"] = Object(Title=b"\xfe\xff\x00A\xd8\x42\x00B")
    assert read(pdf).title.startswith("A")


XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title><rdf:Alt>
<rdf:li xml:lang="x-default">Tides &amp; 灯台</rdf:li></rdf:Alt></dc:title>
</rdf:Description></rdf:RDF></x:xmpmeta>"""


@pytest.mark.parametrize(("metadata", "title"), [(XMP, "Tides & 灯台"), ("<broken", None)])
def test_pdf_2_keeps_its_title_in_xmp_alone(read, pdf, metadata, title):
    pdf.catalog["Metadata"] = Stream(metadata.encode(), Type="/Metadata", Subtype="/XML")
    outline = read(pdf)
    assert (outline.title, outline.complete) == (title, True)
