"""qpdf's warnings: counted from the first parse on, and neither kept nor shown.

They are collected between calls into qpdf. pikepdf can pass each on as it comes, but then fails on one that
quotes bytes which are not UTF-8, and an exception thrown through qpdf can abort the process.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest

import pikepdf

from ...protocol.limits import PdfLimits
from .limitation import Quota

# qpdf reads an object that it cannot find or parse as null. Only the warning tells that from a true null.
_OBJECT_LOST = (
    r"expected \d+ \d+ obj|expected n n obj|expected endstream|/Length key|object stream \d+ |error reading"
    r"|too many errors|treating (?:object )?as null|giving up|unexpected EOF|EOF while reading|loop detected"
)
# With repair, this follows the warning about a fault that qpdf then works around.
_RECOVERED = r"Attempting to reconstruct|attempting to recover"


class Diagnostics:
    def __init__(self, qpdf: pikepdf.Pdf, limits: PdfLimits) -> None:
        self._qpdf = qpdf
        self._lines = Quota(limits, "warning_lines")
        self._bytes = Quota(limits, "warning_bytes")
        self.quotas = self._lines, self._bytes
        self.lost_objects = False
        self.recovered = False

    def check(self) -> int:
        """Gives the number of warnings so far. Once either quota is passed, it stays passed."""
        warnings = self._qpdf.get_warnings()
        self._lines.charge(len(warnings))
        self._bytes.charge(len("".join(warnings).encode(errors="replace")))
        for warning, following in zip_longest(warnings, warnings[1:], fillvalue=""):
            if re.search(_RECOVERED, following):
                self.recovered = True
            elif re.search(_OBJECT_LOST, warning):
                self.lost_objects = True
        return self._lines.used

    @contextmanager
    def excusing_losses(self) -> Iterator[None]:
        """For objects that no heading depends on, or that PDFium can still try by itself."""
        self.check()
        earlier = self.lost_objects
        yield
        self.check()
        self.lost_objects = earlier
