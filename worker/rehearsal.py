"""The template reads a sample of its own making, so that its forks find every first-time cost paid.

Among those are PDFium's list of the system's fonts, its stock fonts, and the interpreter's own caches.
"""

import io
import os
import sys
from contextlib import closing, suppress

from ..protocol.errors import Error
from ..protocol.limits import Limits
from ..protocol.parsers import Parser
from .formats import open_reader
from .input import Input

_CONTENT = b"/H1<</MCID 0>>BDC BT/F 18 Tf 9 60 Td(A title)Tj ET EMC BT/F 9 Tf 9 40 Td[(Its)-300(text.)]TJ ET"
_PDF_OBJECTS = (
    b"<</Type/Catalog/Pages 2 0 R/StructTreeRoot 5 0 R/Outlines<</First 7 0 R>>>>",
    b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
    b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R/StructParents 0"
    b"/Resources<</Font<</F 8 0 R>>>>>>",
    b"<</Length %d>>stream\n%b\nendstream" % (len(_CONTENT), _CONTENT),
    b"<</Type/StructTreeRoot/K[6 0 R]/ParentTree<</Nums[0[6 0 R]]>>>>",
    b"<</S/H1/P 5 0 R/Pg 3 0 R/K 0>>",
    b"<</Title(A title)/Dest[3 0 R/XYZ 9 80 0]>>",
    b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
)
_WORD_BODY = (
    '<document xmlns="{0}" xmlns:w="{0}"><body><p><pPr><pStyle w:val="Heading1"/></pPr>'
    "<r><t>A title</t></r></p><p><r><t>Its text.</t></r></p></body></document>"
).format("http://schemas.openxmlformats.org/wordprocessingml/2006/main")


def rehearse(parser: Parser) -> list[object]:
    """Gives what was read."""
    if sys.platform != "linux" or parser not in _SAMPLES:
        return []
    with suppress(OSError, Error), open(os.memfd_create("sample"), "wb", buffering=0) as file:
        file.write(_SAMPLES[parser]())
        with (
            closing(Input(os.dup(file.fileno()))) as input,
            closing(open_reader(input, None, True, Limits.load())) as reader,
        ):
            readings = (
                reader.headings("auto", None),
                reader.headings("bookmarks", None),
                reader.sections("auto"),
            )
            return [item for reading in readings for item in reading if item]
    return []


def _pdf() -> bytes:
    file, table = bytearray(b"%PDF-1.7\n"), b"xref\n0 %d\n0000000000 65535 f \n" % (len(_PDF_OBJECTS) + 1)
    for number, body in enumerate(_PDF_OBJECTS, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    trailer = b"trailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(_PDF_OBJECTS) + 1, len(file))
    return bytes(file + table + trailer)


def _docx() -> bytes:
    import zipfile  # the Word reader has loaded it, and a template for PDFs is spared it

    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", _WORD_BODY)
    return file.getvalue()


_SAMPLES = {"pdf": _pdf, "docx": _docx}
