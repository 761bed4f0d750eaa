"""One open PDF: the parsers that share its handle, and the quotas that last as long as it does."""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from typing import TypeVar

import pikepdf

from ...protocol.errors import DamagedError, PasswordRequiredError, WrongPasswordError
from ...protocol.limits import Limits
from ...protocol.results import Notice
from ..input import Input
from .diagnostics import Diagnostics
from .limitation import Limitation, Quota
from .objects import dictionary, integer
from .original import Original
from .pages import PageTree
from .stage import Stage
from .streams import QPDF_ERRORS, Streams, stop_filters_at

_T = TypeVar("_T")
_BYTES_PER_TABLE_ENTRY = 20


class Context:
    """Opening reads the cross-reference table and the catalog, and no structure or content."""

    def __init__(self, input: Input, password: str | None, repair: bool, limits: Limits) -> None:
        self.limits = limits.pdf
        self.response = limits.response
        self._input = input
        self._repair = repair
        self._document_input = Quota(self.limits, "input_bytes_per_document")
        self._input_by_page: dict[int, int] = {}
        # Object streams hold a whole structure tree, so they may be far larger than content.
        stop_filters_at(limits.worker.memory_bytes // 8)
        with ExitStack() as opened:
            pdfium = opened.enter_context(ExitStack())
            try:
                self.qpdf, spelling = self._unlock(password)
                opened.enter_context(self.qpdf)
                self._prepare(spelling, pdfium)
            except Limitation as limitation:
                raise limitation.error() from None
            except (*QPDF_ERRORS, ValueError):
                raise self._damaged() from None
            self._opened = opened.pop_all()

    def _unlock(self, password: str | None) -> tuple[pikepdf.Pdf, bytes]:
        for spelling in _spellings(password):
            with suppress(pikepdf.PasswordError):
                return self._parse(spelling), spelling
        if password:
            raise WrongPasswordError("The password does not open this PDF. Check it and try again.")
        raise PasswordRequiredError("The PDF is encrypted. Give its password.")

    def _parse(self, password: bytes) -> pikepdf.Pdf:
        with open(self._input.descriptor, "rb", buffering=0, closefd=False) as handle:
            return pikepdf.open(
                handle,
                password=password,
                attempt_recovery=self._repair,
                # That would walk and repair the page tree, which renumbers pages.
                inherit_page_attributes=False,
                access_mode=pikepdf.AccessMode.mmap_only,
            )

    def _prepare(self, password: bytes, pdfium: ExitStack) -> None:
        self.diagnostics = Diagnostics(self.qpdf, self.limits)
        self.diagnostics.check()
        self._charge_table()
        self.catalog = self.qpdf.Root
        self.streams = Streams(self.limits, self.diagnostics)
        self.pages = PageTree(dictionary(self.catalog, "/Pages"), self.limits)
        self.original = Original(self._input, password, self.limits)
        self.stage = Stage(self.qpdf)
        pdfium.callback(self.original.close)
        pdfium.callback(self.stage.close)
        self.diagnostics.check()
        if self.diagnostics.recovered:
            Quota(self.limits, "input_bytes_per_operation").check(len(self._input.data))
            self._confirm_repair()

    def _charge_table(self) -> None:
        """qpdf reads through a mapping, which cannot count. What it read to open is the table's entries."""
        quota = Quota(self.limits, "input_bytes_per_operation")
        if (integer(self.qpdf.trailer, "/Size") or 0) * _BYTES_PER_TABLE_ENTRY > quota.limit:
            quota.check(len(self.qpdf.get_xref_table()) * _BYTES_PER_TABLE_ENTRY)

    def _confirm_repair(self) -> None:
        with suppress(Limitation):
            if self.original.count_pages() == self.pages.count and self.pages.is_sound():
                return
        raise DamagedError(
            "The PDF is damaged, and after repair qpdf and PDFium disagree on its pages. Get a new copy."
        )

    def _damaged(self) -> DamagedError:
        whole = b"%%EOF" in self._input.data[-1024:]
        cause = "The PDF is damaged" if whole else "The PDF is cut short, as by a download that stopped"
        if self._repair:
            return DamagedError(f"{cause}, and repair cannot recover it. Get a new copy of it.")
        return DamagedError(f"{cause}. Get a new copy of it, or try again with repair.")

    def charge_input(self, page_index: int, total: int) -> None:
        """Allow so many of the file's bytes for a page. Asking for the page again is not charged again."""
        Quota(self.limits, "input_bytes_per_operation").check(total)
        more = total - self._input_by_page.get(page_index, 0)
        if more > 0:
            self._document_input.check(self._document_input.used + more)
            self._document_input.charge(more)
            self._input_by_page[page_index] = total

    def check_share(self, pages_read: Iterable[int], sharers: int) -> None:
        """Where a document is read in shares, none may use more than its part of a quota."""
        self._document_input.check(sum(self._input_by_page.get(page, 0) for page in pages_read) * sharers)
        for quota in self.diagnostics.quotas:
            quota.check(quota.used * sharers)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Whatever goes wrong with the file inside this block comes out as a `Limitation`."""
        self.diagnostics.check()
        try:
            yield
        except QPDF_ERRORS:
            message = "An object in the file cannot be read. Try again with repair."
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
        if self.diagnostics.recovered:
            self._confirm_repair()  # a fault may have shown only now
            yield Notice("repaired", None, "The file is damaged, and this comes from what repair recovered.")
        if self.diagnostics.lost_objects:
            advice = "Get a new copy of it." if self._repair else "Try again with repair."
            message = f"Part of the file is damaged, and headings may be lost with it. {advice}"
            yield Notice("object_unreadable", None, message)

    def close(self) -> None:
        """Closes qpdf, then PDFium."""
        self._opened.close()


def _spellings(password: str | None) -> list[bytes]:
    """The bytes that a password may stand for (ISO 32000-2, 7.6.4.3), and last the empty password."""
    text = password or ""
    normalized = unicodedata.normalize("NFKC", text)
    spellings = [text.encode(errors="surrogateescape"), normalized.encode(errors="surrogateescape")]
    with suppress(UnicodeError):
        spellings.append(normalized.encode("pdfdoc_pikepdf"))
    return list(dict.fromkeys([*spellings, b""]))
