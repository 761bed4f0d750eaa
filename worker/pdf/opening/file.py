"""The file as both parsers read it: unlocked, and repaired in memory where it must be."""

import io
import os
from contextlib import suppress
from typing import Any

import pikepdf

from ....protocol.errors import (
    DamagedError,
    Error,
    PasswordRequiredError,
    UnsupportedFormatError,
    WrongPasswordError,
)
from ....protocol.limits import PdfLimits
from ....protocol.patterns import compile_lazily
from ...input import Bytes, Input
from ..diagnostics import Diagnostics
from ..limitation import Limitation, Quota
from ..objects import integer
from ..streams import QPDF_ERRORS
from . import damage
from .body import Data
from .passwords import spellings
from .rebuild import Unrecoverable, rebuild, with_own_table

_BYTES_PER_TABLE_ENTRY = 20
# Checking takes a microsecond for each entry. A longer table can often wait until PDFium needs it.
_ENTRIES_CHECKED_AT_ONCE = 5_000
_UNKNOWN_ENCRYPTION = compile_lazily("unsupported encryption filter|Unsupported /R or /V")


def locked_without_password() -> UnsupportedFormatError:
    return UnsupportedFormatError(
        "The PDF is locked by a certificate or a rights-management system, not by a password that we can "
        "use. Open it in a program that has the key, and save a copy without the protection."
    )


class _Descriptor(os.PathLike[str]):
    """pikepdf reads a file natively, which is much faster, only if it opens and closes the file itself.

    It takes this for a path, while `open` takes it for the descriptor that it is.
    """

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def __index__(self) -> int:
        return self._descriptor

    def __fspath__(self) -> str:
        return "document"


class PdfFile:
    qpdf: pikepdf.Pdf

    def __init__(self, input: Input, password: str | None, repair: bool, diagnostics: Diagnostics) -> None:
        self._input = input
        self._has_password = bool(password)
        self._spellings = spellings(password)
        self._repair = repair
        self._diagnostics = diagnostics
        self._limits: PdfLimits = diagnostics.limits
        self._mended: bytes | None = None
        self._is_checked = False
        try:
            self._open()
        except (*QPDF_ERRORS, ValueError, Unrecoverable):
            raise self.damaged() from None

    @property
    def password(self) -> bytes:
        """The spelling that opened it."""
        return self._spellings[0]

    @property
    def has_new_table(self) -> bool:
        return self._mended is not None

    def checked_data(self) -> Bytes:
        """The bytes for PDFium, which reads a misplaced object as null and says nothing."""
        if not self._is_checked:
            self._is_checked = True
            if self._diagnostics.table_failed or not self._has_sound_table(self.qpdf, self._input.mapped):
                self._mend_late()
        return self._mended or self._input

    def damaged(self) -> Error:
        cause = "The PDF is damaged"
        if damage.is_cut_short(self._input.mapped):
            cause = "The PDF is cut short, as by a download that stopped"
        if self._repair:
            return DamagedError(f"{cause}, and repair cannot recover it. Get a new copy of it.")
        return DamagedError(f"{cause}. {self._diagnostics.advice}")

    def close(self) -> None:
        self.qpdf.close()

    def _open(self) -> None:
        qpdf = self._as_it_stands()
        if qpdf is None:
            if not self._repair:
                raise Unrecoverable
            qpdf = self._repaired()
        self.qpdf = qpdf
        self._diagnostics.follow(qpdf)

    def _as_it_stands(self) -> pikepdf.Pdf | None:
        data = self._input.mapped
        if damage.is_cut_short(data) or damage.skips_a_revision(data):
            return None
        try:
            # qpdf's recovery is wanted for the lengths of streams, but would read a damaged file to its end.
            if self._repair and len(data) > self._limits.input_bytes_per_document:
                self._unlock(data, recover=False).close()
            qpdf = self._unlock(data, recover=self._repair)
        except (*QPDF_ERRORS, ValueError):
            return None
        if not self._diagnostics.has_rebuilt(qpdf) and self._passes_first_check(qpdf):
            return qpdf
        qpdf.close()
        return None

    def _passes_first_check(self, qpdf: pikepdf.Pdf) -> bool:
        """qpdf reads the file by itself, and does not count. What it read to open is the table's entries."""
        size, quota = integer(qpdf.trailer, "/Size") or 0, Quota(self._limits, "input_bytes_per_operation")
        if size * _BYTES_PER_TABLE_ENTRY > quota.limit:
            quota.check(len(qpdf.get_xref_table()) * _BYTES_PER_TABLE_ENTRY)
        is_urgent = size <= _ENTRIES_CHECKED_AT_ONCE or damage.may_hide_objects(qpdf, self._input.mapped)
        self._is_checked = self._repair and is_urgent
        return not self._is_checked or self._has_sound_table(qpdf, self._input.mapped)

    def _has_sound_table(self, qpdf: pikepdf.Pdf, data: Data) -> bool:
        return damage.has_sound_table(qpdf, data, self._limits.input_bytes_per_operation)

    def _repaired(self) -> pikepdf.Pdf:
        Quota(self._limits, "input_bytes_per_document").check(len(self._input))
        self._is_checked = True
        data, is_lossy = self._with_own_table() or rebuild(self._input.mapped, self._unlock)
        qpdf = self._unlock(data)
        if self._diagnostics.has_rebuilt(qpdf):
            qpdf.close()
            raise Unrecoverable
        self._mended = data
        self._diagnostics.note_repair()
        if is_lossy:
            self._diagnostics.note_loss()
        return qpdf

    def _with_own_table(self) -> tuple[bytes, bool] | None:
        """The file's own table is the better one, since it knows which objects were deleted."""
        for data in with_own_table(self._input.mapped):
            with suppress(*QPDF_ERRORS, ValueError), self._unlock(data, recover=False) as qpdf:
                if damage.has_sound_table(qpdf, data, len(data)):
                    return data, False
        return None

    def _mend_late(self) -> None:
        """qpdf mends its own table when it meets a misplaced object, but not one that the table omits."""
        if self._repair and not self._diagnostics.met_unplaced_object:
            with suppress(*QPDF_ERRORS, ValueError, Unrecoverable, Limitation), self._repaired() as mended:
                if mended.get_xref_table().keys() <= self.qpdf.get_xref_table().keys() | _own_entry(mended):
                    return
        self._diagnostics.note_loss()

    def _unlock(self, data: Data, recover: bool = True) -> pikepdf.Pdf:
        for spelling in self._spellings:
            with suppress(pikepdf.PasswordError):
                qpdf = self._parse(data, spelling, recover)
                if _is_unlocked(qpdf, spelling):
                    self._spellings = [spelling]
                    return qpdf
                qpdf.close()
        if self._has_password:
            raise WrongPasswordError("The password does not open this PDF. Check it and try again.")
        raise PasswordRequiredError("The PDF is encrypted. Give its password.")

    def _parse(self, data: Data, password: bytes, recover: bool) -> pikepdf.Pdf:
        try:
            file: Any = (
                io.BytesIO(data) if isinstance(data, bytes) else _Descriptor(os.dup(self._input.descriptor))
            )
            # To inherit attributes, qpdf would walk and repair the page tree, which renumbers pages.
            return pikepdf.open(
                file, password=password, attempt_recovery=recover, inherit_page_attributes=False
            )
        except pikepdf.PdfError as error:
            if _UNKNOWN_ENCRYPTION.search(str(error)):
                raise locked_without_password() from None
            raise


def _own_entry(rebuilt: pikepdf.Pdf) -> set[tuple[int, int]]:
    return {((integer(rebuilt.trailer, "/Size") or 0) - 1, 0)}


def _is_unlocked(qpdf: pikepdf.Pdf, password: bytes) -> bool:
    """An empty owner password means that there is none. qpdf lets it in, but no viewer does."""
    if not qpdf.is_encrypted:
        return True
    methods = qpdf.encryption.stream_method, qpdf.encryption.string_method
    if any(method.name == "unknown" for method in methods):
        raise locked_without_password()
    return bool(password) or qpdf.user_password_matched
