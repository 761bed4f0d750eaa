"""Tells a file's format from its content. Only that format's reader has been loaded."""

import re

from ..protocol.limits import Limits
from ..protocol.parsers import parsers_for
from . import foreign
from .input import Input
from .reader import Reader

_PDF_HEADER = b"%PDF-"
_PDF_HEADER_WITHIN = 1024
_PDF_OBJECT = re.compile(rb"[\r\n]\s{0,64}\d{1,10}\s+\d{1,5}\s+obj")
_SAMPLE_BYTES = 8192


def open_reader(input: Input, password: str | None, repair: bool, limits: Limits) -> Reader:
    head = input[:_SAMPLE_BYTES]
    if "docx" in parsers_for(head):
        from .docx.reader import DocxReader

        return DocxReader(input, password, limits)
    if _is_pdf(head, input):
        from .pdf.isolation import IsolatedReader
        from .pdf.reader import PdfReader

        return IsolatedReader(lambda: PdfReader(input, password, repair, limits))
    raise foreign.refuse_content(head)


def _is_pdf(head: bytes, data: Input) -> bool:
    """Junk may come before the header, but a file that only holds or quotes a PDF is none."""
    start = head.find(_PDF_HEADER, 0, _PDF_HEADER_WITHIN + len(_PDF_HEADER))
    if start == 0:
        return True
    if start < 0 or foreign.by_signature(head[:start]):
        return False
    if not foreign.as_text(head[:start]).strip():
        return True
    if foreign.by_markup(head[:start]):
        # A server's warning printed before the PDF, unless the markup goes on after it.
        return data[-_SAMPLE_BYTES:].rstrip(b"\0\t\r\n ").endswith(b"%%EOF")
    return _PDF_OBJECT.search(head, start) is not None
