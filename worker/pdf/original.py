"""The file itself, as PDFium reads it."""

from ...protocol.limits import PdfLimits
from ..input import Bytes
from . import pdfium
from .limitation import Limitation, Quota
from .opening.file import PdfFile

# PDFium keeps every image and font that it has read until the document is closed.
_REOPEN_AFTER_BYTES = 64 * 2**20


class Original:
    """Opened only when a whole page is needed, since most requests need only excerpts."""

    def __init__(self, file: PdfFile, limits: PdfLimits) -> None:
        self._file = file
        self._data: Bytes = b""
        self._limits = limits
        self._document: pdfium.LoadedDocument | None = None
        self._opening: Quota | None = None
        self._bytes_read = 0

    def count_pages(self) -> int:
        return int(pdfium.count_pages(self._open().handle))

    def load(self, page_index: int) -> pdfium.LoadedPage:
        """The page is valid until the next one is loaded."""
        if self._bytes_read > _REOPEN_AFTER_BYTES:
            self.close()
        document = self._open()
        page = document.load(page_index)
        document.release(keep=1)
        return page

    def release(self) -> None:
        """Close the latest page, and with it its fonts."""
        if self._document:
            self._document.release(keep=0)

    def close(self) -> None:
        if self._document:
            self._document.close()
        self._document, self._bytes_read = None, 0

    def _open(self) -> pdfium.LoadedDocument:
        if self._document is None:
            self._data = self._file.checked_data()
            quota = self._opening = Quota(self._limits, "input_bytes_per_operation")
            try:
                self._document = pdfium.LoadedDocument.through(
                    self._read, len(self._data), self._file.password
                )
            except Limitation:
                quota.check(self._bytes_read)
                raise
            finally:
                self._opening, self._bytes_read = None, 0
        return self._document

    def _read(self, offset: int, size: int) -> bytes:
        self._bytes_read += size
        if self._opening and self._bytes_read > self._opening.limit:
            return b""
        return self._data[offset : offset + size]
