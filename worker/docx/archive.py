"""The zip layer. No declared size gets a part past a limit, and no large part is held in memory."""

import math
import struct
import sys
import zipfile
import zlib
from collections.abc import Generator, Iterator
from copy import copy
from typing import IO, cast
from urllib.parse import unquote

from ...protocol.errors import DamagedError
from ..input import Bytes
from .bounded_file import BoundedFile
from .part_faults import PartError, PartFault, too_large

Part = zipfile.ZipInfo

# The tree of this much XML stays in the processor's cache, and is read in a millisecond or two.
_CHUNK_BYTES = 65_536
# A part up to this size is kept from when it was measured. A larger one is inflated a second time.
_KEPT_BYTES = 16 * 2**20
_BEST_RATIO = 1032  # of deflate
# A package may use only these methods, and zipfile bounds the output of no other.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# RuntimeError stands for an encrypted entry, or a feature that zipfile lacks.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, RuntimeError, ValueError)


class Archive:
    def __init__(self, data: Bytes, directory_bytes: int) -> None:
        file = BoundedFile(data, directory_bytes, too_large("The archive's list of files", "directory_bytes"))
        try:
            self._zip = zipfile.ZipFile(cast(IO[bytes], file))
        except _ZIP_ERRORS:
            raise DamagedError(
                "The file begins like a DOCX, but its zip directory is missing or broken, "
                "as when a download is cut short. Download or copy it again."
            ) from None
        file.allowance = math.inf
        self.parts = {_key(part.filename): part for part in self._zip.infolist()}

    def find(self, name: str) -> Part | None:
        return self.parts.get(_key(name))

    def chunks(self, part: Part, most: int) -> Iterator[bytes]:
        """Inflate a part piece by piece, and stop one byte past `most`."""
        if part.compress_type not in _METHODS:
            raise PartError(PartFault.UNDECODABLE)
        if most < part.file_size <= part.compress_size * _BEST_RATIO:
            raise PartError(PartFault.TOO_LARGE)  # the declared size is too large, and plausible
        unsized = copy(part)
        unsized.file_size = sys.maxsize
        try:
            with self._zip.open(unsized) as file:
                while chunk := file.read(min(_CHUNK_BYTES, most + 1)):
                    most -= len(chunk)
                    if most < 0:
                        raise PartError(PartFault.TOO_LARGE)
                    yield chunk
        except _ZIP_ERRORS:
            raise PartError(PartFault.UNDECODABLE) from None

    def close(self) -> None:
        self._zip.close()


class InflationBudget:
    """The bytes that the parts of one document may inflate to, together."""

    def __init__(self, archive: Archive, total: int) -> None:
        self._archive = archive
        self._total = self._left = total

    def charge(self, part: Part) -> Generator[None, None, Iterator[bytes]]:
        """Charge a part's true size, and then give its content.

        Inflating is many times faster than parsing, so a bomb is refused before any of it is parsed.
        """
        left, kept = self._left, []
        try:
            for chunk in self._archive.chunks(part, left):
                self._left -= len(chunk)
                if left - self._left <= _KEPT_BYTES:
                    kept.append(chunk)
                yield None
        except PartError as error:
            if error.fault is PartFault.TOO_LARGE and left < self._total and part.file_size <= self._total:
                raise PartError(PartFault.OVER_BUDGET) from None
            raise
        return iter(kept) if left - self._left <= _KEPT_BYTES else self._archive.chunks(part, left)


def _key(name: str) -> str:
    """Part names compare without regard to case or escapes. Some producers write backslashes."""
    return unquote(name).replace("\\", "/").lstrip("/").lower()
