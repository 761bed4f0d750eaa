"""Files for the tests of damage, and their layouts."""

import io
import re

import pikepdf

from fixtures.pdf import Pdf
from fixtures.pdf_syntax import Raw


def survey(pages=2):
    pdf = Pdf(title="Survey")
    for number in range(pages):
        page = pdf.page()
        page.add("H1", f"Field {number}")
        page.add("P", f"Pears grow in field {number}.")
    return pdf


def rewritten(data, **options):
    with pikepdf.open(io.BytesIO(data)) as original:
        original.save(saved := io.BytesIO(), **options)
    return saved.getvalue()


def revised(data):
    """With an incremental update that makes the first heading an H2."""
    element = re.search(rb"(\d+) 0 obj\n<</Type /StructElem/S /H1.*?endobj\n", data, re.DOTALL)
    trailer, previous = re.search(rb"trailer\n<<(.*)>>\nstartxref\n(\d+)", data).groups()
    table = b"xref\n%b 1\n%010d 00000 n \n" % (element[1], len(data))
    data += element[0].replace(b"/H1", b"/H2")
    return data + b"%btrailer\n<<%b/Prev %b>>\nstartxref\n%d\n%%%%EOF\n" % (
        table,
        trailer,
        previous,
        len(data),
    )


def with_a_fault_on_the_second_page(fault, pages=3):
    pdf = survey(pages)
    if fault == "repaired":
        pdf.pages[1].stream["Length"] = 9
    else:
        pdf.pages[1].slots[0]["Junk"] = Raw(")" * 30)
    return pdf.save()
