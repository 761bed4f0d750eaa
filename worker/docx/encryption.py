"""Opens the compound file that Word wraps around a document with a password ([MS-OFFCRYPTO])."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import olefile

from ...protocol.errors import DamagedError, Error, PasswordRequiredError, TooLargeError, WrongPasswordError
from ...protocol.limits import DocxLimits
from .. import foreign
from ..input import Mapping

# The sector size as a power of two, and the numbers of FAT, mini FAT and DIFAT sectors ([MS-CFB] 2.2).
_HEADER = struct.Struct("<30xH12xI16xI4xI")
_DAMAGED = "The encrypted Office file is damaged or cut short. Download or copy it again."
_BROKEN_CONTAINER = (
    "The file is an old binary Office file such as .doc, or an encrypted DOCX, "
    "and is damaged or cut short. Download or copy it again."
)


def decrypt(data: Mapping, password: str | None, limits: DocxLimits) -> bytes:
    """The zip archive inside. The libraries take it whole, so every size is checked first."""
    with _or_damaged(_BROKEN_CONTAINER):
        sizes = _stream_sizes(data)
    if "encryptioninfo" not in sizes:
        raise foreign.by_compound_streams(sizes).refusal()
    if max(sizes.values()) > len(data):
        raise DamagedError(_DAMAGED)
    _check(len(data), limits.encrypted_bytes, "encrypted_bytes")
    _check(sizes["encryptioninfo"], limits.index_part_bytes, "index_part_bytes")
    if not password:
        raise PasswordRequiredError("The document is encrypted. Give its password.")
    with _or_damaged(_DAMAGED):
        return _unlock(data, password, limits)


def _stream_sizes(data: Mapping) -> dict[str, int]:
    """The sizes that the top-level streams declare. olefile would follow a looped chain as far as those."""
    shift, fat, mini_fat, difat = _HEADER.unpack(data[: _HEADER.size])
    entries_per_sector = 1 << shift >> 2
    sectors = len(data) >> shift
    if (
        shift not in (9, 12)
        or max(fat, mini_fat, difat) > sectors // 4 + 1
        or difat * entries_per_sector > sectors
    ):
        raise DamagedError(_BROKEN_CONTAINER)
    with olefile.OleFileIO(data) as container:
        return {entry.name.lower(): entry.size for entry in (container.root, *container.root.kids)}


def _unlock(data: Mapping, password: str, limits: DocxLimits) -> bytes:
    # Slow to load, and a .doc is named without it.
    from msoffcrypto.exceptions import InvalidKeyError
    from msoffcrypto.format.ooxml import OOXMLFile

    office = OOXMLFile(data)
    _check(office.info.get("spinValue", 0), limits.key_rounds, "key_rounds")
    archive = _Keeper()
    try:
        # Decrypting is the test of the password: the library's own test turns down Word 2010's SHA-1 keys.
        office.load_key(password=password)
        office.decrypt(archive)
    except InvalidKeyError:
        if _is_right(office, password):
            raise DamagedError(_DAMAGED) from None
        raise WrongPasswordError("The password does not open the document. Check it and try again.") from None
    return archive.content


def _is_right(office: Any, password: str) -> bool:
    from msoffcrypto.exceptions import InvalidKeyError

    try:
        office.load_key(password=password, verify_password=True)
    except InvalidKeyError:
        return False
    return True


class _Keeper:
    """A file that keeps what is written without copying it."""

    content = b""

    def write(self, content: bytes) -> None:
        self.content += content


def _check(amount: int, most: int, key: str) -> None:
    if amount > most:
        raise TooLargeError(
            f"The encrypted document needs more than docx.{key} allows. If you trust it, raise that limit."
        )


@contextmanager
def _or_damaged(message: str) -> Iterator[None]:
    """Neither library has an exception of its own for bad input: any kind may come."""
    try:
        yield
    except (Error, MemoryError, ImportError):
        raise
    except Exception:
        raise DamagedError(message) from None
