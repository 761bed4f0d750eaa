"""What is wrong with a file, as far as it was read. qpdf's warnings are counted, and neither kept nor shown.

They are collected between calls into qpdf. pikepdf can pass each on as it comes, but then fails on one that
quotes bytes which are not UTF-8, and an exception thrown through qpdf can abort the process.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest

import pikepdf

from ...protocol.limits import PdfLimits
from ...protocol.patterns import compile_lazily
from .limitation import Quota

# Every reader takes these in the same way, so they change no reading.
_HARMLESS = compile_lazily(
    r"dictionary has duplicated key|stream keyword (?:not )?followed|extraneous whitespace|expected endobj"
    r"|name with stray #|empty object treated as null|is not one plus the highest|recovered stream length"
)
# Harmless too, unless the object does stand somewhere in the file.
_UNPLACED = "object has offset 0"
# qpdf reads an object that it cannot find or parse as null. Only the warning tells that from a true null.
_OBJECT_LOST = compile_lazily(
    r"expected \d+ \d+ obj|expected n n obj|expected endstream|/Length key|object stream \d+ |error reading"
    r"|too many errors|treating (?:object )?as null|giving up|unexpected EOF|EOF while reading|loop detected"
    r"|unable to recover|not found in file|\((?:trailer|xref stream).*dictionary (?:key|ended)"
)
# With repair, one of these follows the warning about a fault that qpdf then works around.
_REBUILDING, _MEASURING = "Attempting to reconstruct", "attempting to recover stream length"
UNFINISHED_FLATE = "input stream is complete but output may still be valid"


class Diagnostics:
    def __init__(self, limits: PdfLimits, repair: bool) -> None:
        self.limits = limits
        self.may_repair = repair
        self.advice = "Get a new copy of it." if repair else "Get a new copy of it, or turn repair on."
        self._qpdf: pikepdf.Pdf | None = None
        self._lines = Quota(limits, "warning_lines")
        self._bytes = Quota(limits, "warning_bytes")
        self.quotas = self._lines, self._bytes
        self._is_passed = False
        self.faults = 0
        """Rises with everything that is noted here and could change a result."""
        self.lost_objects = False
        self.recovered = False
        self.table_failed = False
        self.met_unplaced_object = False

    def follow(self, qpdf: pikepdf.Pdf) -> None:
        self._qpdf = qpdf

    def has_rebuilt(self, qpdf: pikepdf.Pdf) -> bool:
        """Whether qpdf made a table of its own to open the file. What it then lost is no loss of ours."""
        warnings = qpdf.get_warnings()
        if any(_REBUILDING in warning for warning in warnings):
            self._charge(warnings[:2])  # that the file is damaged, and how
            return True
        self._take(warnings)
        return False

    def check(self) -> list[str]:
        """Gives the warnings since the last check that count. Once a quota is passed, it stays passed."""
        warnings = [] if self._qpdf is None else self._qpdf.get_warnings()
        if warnings or self._is_passed:
            return self._take(warnings)
        return warnings

    def note_repair(self) -> None:
        self.recovered = True
        self.faults += 1

    def note_loss(self) -> None:
        self.lost_objects = True
        self.faults += 1

    @contextmanager
    def excusing_losses(self) -> Iterator[None]:
        """For objects that no heading depends on, or that PDFium can still try by itself."""
        self.check()
        earlier = self.lost_objects
        yield
        self.check()
        self.lost_objects = earlier

    def _take(self, warnings: list[str]) -> list[str]:
        counted = []
        for warning, following in zip_longest(warnings, warnings[1:], fillvalue=""):
            if _UNPLACED in warning:
                self.met_unplaced_object = True
            elif _REBUILDING in following or _MEASURING in following:
                self.recovered = True
                self.table_failed |= _REBUILDING in following
                counted.append(warning)
            elif not (_MEASURING in warning or _HARMLESS.search(warning)):
                self.lost_objects |= _OBJECT_LOST.search(warning) is not None
                counted.append(warning)
        self._charge(counted)
        return counted

    def _charge(self, warnings: list[str]) -> None:
        self.faults += len(warnings)
        self._is_passed = True  # unless both charges succeed
        self._lines.charge(len(warnings))
        self._bytes.charge(len("".join(warnings).encode(errors="replace")))
        self._is_passed = False
