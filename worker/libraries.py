"""The code that a worker loads only when it has the need or the time."""

from ..protocol.results import Format


def preload(format: Format) -> None:
    from . import formats  # noqa: F401

    if format == "pdf":
        from .pdf.reader import PdfReader  # noqa: F401
    else:
        from .docx.reader import DocxReader  # noqa: F401
