"""Fuzz the walks of a PDF's objects: tags, pages, bookmarks, labels and resources.

    python -m tests.fuzz.structure -max_total_time=600 -rss_limit_mb=1024 -timeout=30

The input picks a sound document and rewires it. Every request must get a result or a typed error, and the
pages must give the same headings as the whole document.
"""

import os
import random
import sys
import tempfile
from collections import Counter
from contextlib import closing, suppress

import atheris

with atheris.instrument_imports(include=["midashi.worker.pdf"], enable_loader_override=False):
    from midashi.worker.pdf.reader import PdfReader

import midashi
from fixtures.pdf_syntax import Array, Object, Raw, Stream
from midashi.protocol.requests import Render
from midashi.worker.input import Input
from tests.pdf.planting import Garden

LIMITS = midashi.Limits.load()
_KEYS = """S NS P K Pg MCID Stm StmOwn Obj ActualText T Alt Type Nums Kids Limits StructParents ParentTree
RoleMap RoleMapNS Count Contents Resources XObject Font Properties ExtGState Matrix MediaBox CropBox Rotate
UserUnit Subtype Filter DecodeParms First Next Dest A D Title Names Dests St Metadata
Annots Rect URI Base N F FT Ff V Opt Parent AP AcroForm Fields"""
KEYS = _KEYS.split()
JUNK = [
    *(None, True, 0, 1, -1, 2**31, 2**62, 0.5, "", "text", b"\xfe\xff\xd8\x00", b"\xef\xbb\xbf\xff", [], {}),
    *("/H1", "/H", "/MCR", "/OBJR", "/Form", "/Page", "/LZWDecode", "/FlateDecode", "/XYZ", "/r", "/A"),
    *map(Raw, ("/", "/#ff", "9999 0 R", "9" * 400 + ".0", "[[[0]]]", "[0 0 0 0]", "<</S/H1/K 0>>")),
]


def containers(root):
    found, pending = {}, [root]
    while pending:
        if isinstance(item := pending.pop(), dict | list) and id(item) not in found:
            found[id(item)] = item
            pending += item.values() if isinstance(item, dict) else item
    return list(found.values())


def document(seed):
    pdf = Garden(random.Random(seed)).pdf
    first = pdf.bookmark("tide", pdf.pages[0].at(72, 720))
    pdf.bookmark("Quay", "named", first)
    pdf.catalog["Names"] = Object(Dests=Object(Names=["named", [pdf.pages[-1], "/Fit"]]))
    pdf.label(0, S="/r")
    if seed % 4 == 0:
        del pdf.root["ParentTree"]
    return pdf


def rewire(pdf, choose):
    holders = containers(pdf.catalog)
    targets = [each for each in holders if isinstance(each, Object | Array)]
    while choose.remaining_bytes():
        holder = choose.PickValueInList(holders)
        value = choose.PickValueInList(choose.PickValueInList([JUNK, targets]))
        value = choose.PickValueInList([value, value, Array([value]), Object(K=value), Stream(b"q", S=value)])
        if isinstance(holder, dict):
            holder[choose.PickValueInList(choose.PickValueInList([list(holder) or KEYS, KEYS]))] = value
        else:
            place = choose.ConsumeIntInRange(0, len(holder))
            holder[place : place + choose.ConsumeBool()] = [value]


def headings(items):
    return Counter(item for item in items if isinstance(item, midashi.Heading))


def exercise(reader):
    pages = range(min(reader.about.page_count, 5))
    for source in ("tags", "bookmarks", "contents"):
        assert headings(reader.headings(source, None)) == headings(reader.headings(source, pages))
        list(reader.sections(source))
    for page in pages:
        with suppress(midashi.Error):
            reader.answer(Render(page, 0.05))


def check(data):
    choose = atheris.FuzzedDataProvider(data)
    pdf = document(choose.ConsumeUInt(1))
    rewire(pdf, choose)
    with tempfile.TemporaryFile() as file:
        file.write(pdf.save())
        file.flush()
        with (
            closing(Input(os.dup(file.fileno()))) as source,
            suppress(midashi.Error),
            closing(PdfReader(source, None, False, LIMITS)) as reader,
        ):
            exercise(reader)


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-len_control=0", "-max_len=64"], check)
    atheris.Fuzz()
