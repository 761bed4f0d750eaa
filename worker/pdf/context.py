"""One open PDF: the parsers that share its handle, and the quotas that are not on a single page."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import islice
from typing import TypeVar

from ...protocol.errors import DamagedError
from ...protocol.limits import Limits
from ...protocol.results import Notice
from ..input import Input
from .destinations import Destinations
from .diagnostics import Diagnostics
from .excerpt.stage import Stage
from .limitation import Limitation
from .objects import dictionary
from .opening.file import PdfFile
from .opening.wrappers import wrapper_notices
from .original import Original
from .pages import PageTree
from .streams import QPDF_ERRORS, Streams, stop_filters_at
from .usage import Usage

_T = TypeVar("_T")
# Each level of Forms takes up to ten frames, and a limits file may allow 200 levels.
_RECURSION_LIMIT = 3000


class Context:
    """Opening reads the cross-reference table and the catalog, and no structure or content."""

    def __init__(self, input: Input, password: str | None, repair: bool, limits: Limits) -> None:
        self.limits = limits.pdf
        self.response = limits.response
        self.usage = Usage(self.limits)
        self.diagnostics = Diagnostics(self.limits, repair)
        # Object streams hold a whole structure tree, so they may be far larger than content.
        self.largest_stream = limits.worker.memory_bytes // 8
        stop_filters_at(self.largest_stream)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
        with ExitStack() as opened:
            pdfium = opened.enter_context(ExitStack())
            try:
                self._file = opened.enter_context(closing(PdfFile(input, password, repair, self.diagnostics)))
                self._prepare(pdfium)
            except Limitation as limitation:
                raise limitation.error() from None
            except (*QPDF_ERRORS, ValueError):
                raise self._file.damaged() from None
            self._opened = opened.pop_all()

    def _prepare(self, pdfium: ExitStack) -> None:
        self.qpdf = self._file.qpdf
        self.catalog = self.qpdf.Root
        with self.diagnostics.excusing_losses():
            self._wrapper_notices = wrapper_notices(self.catalog)
        self.streams = Streams(self.limits, self.diagnostics)
        self.pages = PageTree(dictionary(self.catalog, "/Pages"), self.limits)
        self.destinations = Destinations(self.catalog, self.pages, self.limits)
        self.original = Original(self._file, self.limits)
        self.stage = Stage(self.qpdf)
        """For excerpts."""
        self.light_stage = Stage(self.qpdf, without_pictures=True)
        """For whole pages whose artwork is cut out."""
        pdfium.callback(self.original.close)
        pdfium.callback(self.stage.close)
        pdfium.callback(self.light_stage.close)
        self.diagnostics.check()
        if self.diagnostics.recovered:
            self._confirm_repair()

    def _confirm_repair(self) -> None:
        with suppress(Limitation):
            # A new table may have lost pages. After any other repair, a broken node is flagged as usual.
            has_its_pages = not self._file.has_new_table or self.pages.is_sound()
            if has_its_pages and self.original.count_pages() == self.pages.count:
                return
        if self.diagnostics.lost_objects:
            raise self._file.damaged()
        raise DamagedError(
            "The PDF is damaged, and after repair qpdf and PDFium disagree on its pages. Get a new copy."
        )

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Whatever goes wrong with the file inside this block comes out as a `Limitation`."""
        self.diagnostics.check()
        try:
            yield
        except QPDF_ERRORS:
            message = f"An object in the file cannot be read. {self.diagnostics.advice}"
            raise Limitation("object_unreadable", message) from None
        finally:
            self.diagnostics.check()

    def guarded(self, items: Iterable[_T]) -> Iterator[_T]:
        """The same for a walk. Other requests may run between its items."""
        walk = iter(items)
        while True:
            with self.reading():
                step = list(islice(walk, 1))
            if not step:
                return
            yield step[0]

    def notices(self) -> Iterator[Notice]:
        """What every result says about the file as a whole."""
        yield from self._wrapper_notices
        if self.diagnostics.table_failed or self.diagnostics.met_unplaced_object:
            self._file.checked_data()
        if self.diagnostics.recovered:
            self._confirm_repair()  # a fault may have shown only now
            yield Notice("repaired", None, "The file is damaged, and this comes from what repair recovered.")
        if self.diagnostics.lost_objects:
            message = "Part of the file is damaged or missing, and headings may be lost with it."
            yield Notice("object_unreadable", None, f"{message} {self.diagnostics.advice}")

    def close(self) -> None:
        """Closes qpdf, then PDFium."""
        self._opened.close()
