"""What nearly every PDF needs, made ahead in a template so that its forks need not."""

import pypdfium2_raw as raw

from .content import skim


def warm_up() -> None:
    skim.compile_ahead()
    # The first font that is not embedded has PDFium list the system's fonts, which opens every one of them.
    document = raw.FPDF_CreateNewDocument()
    raw.FPDFFont_Close(raw.FPDFText_LoadStandardFont(document, b"Helvetica"))
    raw.FPDF_CloseDocument(document)
