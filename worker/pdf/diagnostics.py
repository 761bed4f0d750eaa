"""qpdf's warnings: counted from the first parse on, and neither kept nor shown."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

from ...protocol.limits import PdfLimits
from .limitation import Quota

_LOGGER = logging.getLogger("pikepdf._core")

# qpdf reads an object that it cannot find or parse as null. Only the warning tells that from a true null.
_OBJECT_LOST = re.compile(
    r"expected \d+ \d+ obj|expected n n obj|expected endstream|/Length key|object stream \d+ |error reading"
    r"|too many errors|treating (?:object )?as null|giving up|unexpected EOF|EOF while reading|loop detected"
)
_RECOVERED = re.compile(r"Attempting to reconstruct|attempting to recover")

# Past the quota, qpdf may finish the call that it is in. An exception thrown through it can abort the
# worker, so that is kept for a call that goes on warning.
_WARNINGS_IN_ONE_CALL = 1_000


class Diagnostics:
    """Listens to qpdf while one document is open."""

    def __init__(self, limits: PdfLimits) -> None:
        self._lines = Quota(limits, "warning_lines")
        self._bytes = Quota(limits, "warning_bytes")
        self.lost_objects = False
        self.recovered = False
        _LOGGER.addFilter(self._hear)

    @property
    def count(self) -> int:
        return self._lines.used

    def check(self) -> None:
        """Once either quota is passed, it stays passed."""
        self._lines.charge(0)
        self._bytes.charge(0)

    @contextmanager
    def excusing_losses(self) -> Iterator[None]:
        """For objects that PDFium can still try by itself."""
        earlier = self.lost_objects
        try:
            yield
        finally:
            self.lost_objects = earlier

    def close(self) -> None:
        _LOGGER.removeFilter(self._hear)

    def _hear(self, record: logging.LogRecord) -> bool:
        """A warning comes in pieces, and ends with a line feed."""
        piece = record.getMessage()
        self.lost_objects |= bool(_OBJECT_LOST.search(piece))
        self.recovered |= bool(_RECOVERED.search(piece))
        self._bytes.used += len(piece.encode(errors="replace"))
        self._lines.used += piece.count("\n")
        if self._lines.used > self._lines.limit + _WARNINGS_IN_ONE_CALL:
            raise self._lines.passed()
        return False
