"""Fuzz every kind of request, with odd parameters, on PDFs with odd pages, links and fields.

    python -m tests.fuzz.requests -max_total_time=600 -rss_limit_mb=1024 -timeout=30

A request must get a reply that the broker accepts, a `midashi.Error` or the error for a caller's mistake.
The last of a series must get the same as it does on a document that has just been opened.
"""

import math

from tests.fuzz.harness import fuzz, opened

# isort: split
import midashi
from fixtures.pdf_syntax import Object, Raw
from midashi.protocol import requests as r
from midashi.protocol.pages import to_pages
from tests.fuzz.structure import document, rewire

LARGE = Raw("3" + "0" * 38 + ".0")
BOXES = [[0, 0, 612, 792], [9, 9, 0, 0], [0, 0, 0.001, 0.001], [-1e9, 0, 1e9, 1], [0, 0, LARGE, LARGE]]
BOXES += [[700, 700, 900, 900], [0, 0, 0, 5]]
ADDRESSES = [
    "https://example.org",
    "www.example.org/港",
    "a/../b",
    "//[",
    "javascript:x",
    b"\xff\xfe\0\xd8",
    "",
]
PAGES = [0, 0, 0, 1, 2, -1, 2**40]
SCALES = [0.1, 0.5, 16, 1e4, 1e-9, 5e-324, 1e308, 0, math.nan]
SIDES = [0, 0, 9, 1023.5, 1025, -5, 1e6, 2**31, 1e300, -1e300]
SOURCES = ["auto", "tags", "bookmarks", "contents"]
QUERIES = ["tide", "港", "a", "\u0301", "\0", "(", "\\", "\ud800", "a " * 499, " "]
RANGES = [range(1), range(1, 2**70), range(9, -9, -2), range(0, 9, 2**40), range(0)]


def build(choose):
    pdf, pick = document(choose.ConsumeUInt(1)), choose.PickValueInList
    page = pdf.pages[0]
    page.update(MediaBox=pick(BOXES), CropBox=pick(BOXES), Rotate=pick([0, 90, -90, 45]))
    page["UserUnit"] = pick([1, 1, 75_000, 0.000001, LARGE])
    field = Object(Subtype="/Widget", FT=pick(["/Tx", "/Ch"]), T="name", V="tide", Opt=[["tide", "Tide"]])
    page["Annots"] = [
        Object(Subtype="/Link", A=Object(S="/URI", URI=pick(ADDRESSES))),
        Object(Subtype="/Link", A=Object(S="/Named", N=pick(["/NextPage", "/PrevPage"]))),
        Object(Subtype="/Link", Dest=pick(["named", [page, "/FitR", 0, 0, LARGE, LARGE], [9, "/Fit"]])),
        Object(Subtype="/FreeText", Contents="Quay"),
        field,
    ]
    for annotation in page["Annots"]:
        annotation["Rect"] = pick(BOXES)
    pdf.catalog.update(AcroForm=Object(Fields=[field]), URI=Object(Base=pick(ADDRESSES)))
    return pdf


def choose_request(choose):
    """A function that makes it, since that may fail."""
    pick = choose.PickValueInList
    page, source, pages = pick(PAGES), pick(SOURCES), pick([None, to_pages([pick(RANGES), pick(RANGES)])])
    left, top, side = pick(SIDES), pick(SIDES), pick([9, 9, 300, 1e-9, 1e300])
    view = pick(SCALES), pick([0, 90, 180, 270]), pick([None, (left, top, left + side, top + side)])
    query = pick(QUERIES)
    return pick(
        [
            lambda: r.Render(page, *view),
            lambda: r.ReadHeadings(source=source, pages=pages),
            lambda: r.ReadHeadings(source=source, page_index=page),
            lambda: r.ReadSections(source=source, pages=pages),
            lambda: r.Search(query, page),
            lambda: r.ReadText(page),
            lambda: r.ListLinks(page),
            lambda: r.Measure(page),
            r.ListPages,
        ]
    )


def outcome(make_request, reading, drawing):
    """As in a broker, pictures have a reader of their own."""
    try:
        request = make_request()
        request.validate(reading.about)
    except (ValueError, IndexError) as mistake:
        return str(mistake)
    try:
        result = (drawing if request.draws else reading).ask(request)
    except midashi.Error as error:
        return error.code
    except ValueError as error:
        if "The clip lies outside" not in str(error):
            raise
        return None
    if isinstance(result, midashi.Outline):
        result.tree(), result.at(0, 100, 100)
    return result


def check(choose):
    pdf = build(choose)
    requests = [choose_request(choose) for _ in range(3)]
    rewire(pdf, choose)
    data = pdf.save()
    try:
        with opened(data) as reading, opened(data) as drawing, opened(data) as fresh:
            outcomes = [outcome(request, reading, drawing) for request in requests]
            assert outcomes[-1] == outcome(requests[-1], fresh, fresh)
    except midashi.Error:
        pass


if __name__ == "__main__":
    fuzz(check, [bytes([seed]) * length for seed in range(0, 256, 7) for length in (40, 80)], most_bytes=112)
