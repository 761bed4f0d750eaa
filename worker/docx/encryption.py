"""Opens the compound file that Word wraps around a document with a password ([MS-OFFCRYPTO])."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import olefile
from msoffcrypto.exceptions import InvalidKeyError
from msoffcrypto.format.ooxml import OOXMLFile

from ...protocol.errors import DamagedError, Error, PasswordRequiredError, WrongPasswordError
from ...protocol.limits import DocxLimits
from .. import foreign
from ..input import Input
from .bounded_file import BoundedFile
from .part_faults import too_large

# olefile follows a looped chain of sectors for as long as the file says, so its reads are counted.
# An honest file's tables are 1/128 of it, and its directory is small.
_TABLES_SHARE = 1 / 64
_DIRECTORY_BYTES = 2**20

# The key is with a program of a third party, or is encrypted for certificates.
_EXTENSIBLE_VERSIONS = (b"\3\0\3\0", b"\4\0\3\0")
_CERTIFICATE_KEY, _PASSWORD_KEY = (
    re.compile(rb"uri=.http://schemas.microsoft.com/office/2006/keyEncryptor/%b" % kind)
    for kind in (b"certificate", b"password")
)

_DAMAGED = "The encrypted Office file is damaged or cut short. Download or copy it again."
_BROKEN_CONTAINER = (
    "The file is an old binary Office file such as .doc, or an encrypted DOCX, "
    "and is damaged or cut short. Download or copy it again."
)


def decrypt(data: Input, password: str | None, limits: DocxLimits) -> bytes:
    """The zip archive inside. The libraries take it whole, so every size is checked first."""
    if len(data) > limits.encrypted_bytes:
        raise too_large("The file, which is encrypted or in an old Office format,", "encrypted_bytes")
    tables = len(data) * _TABLES_SHARE + _DIRECTORY_BYTES
    with _or_damaged(_BROKEN_CONTAINER):
        sizes = _stream_sizes(BoundedFile(data, tables, DamagedError(_BROKEN_CONTAINER)))
    if "encryptioninfo" not in sizes:
        raise foreign.by_compound_streams(sizes).refusal()
    if sizes["encryptioninfo"] > limits.index_part_bytes:
        raise too_large("The description of the document's encryption", "index_part_bytes")
    with _or_damaged(_DAMAGED):
        if not _takes_a_password(BoundedFile(data, tables + len(data), DamagedError(_DAMAGED))):
            raise foreign.RIGHTS_MANAGED.refusal()
    if not password:
        raise PasswordRequiredError("The document is encrypted. Give its password.")
    with _or_damaged(_DAMAGED):
        return _unlock(BoundedFile(data, tables + len(data), DamagedError(_DAMAGED)), password, limits)


def _stream_sizes(file: BoundedFile) -> dict[str, int]:
    with olefile.OleFileIO(file) as container:
        return {entry.name.lower(): entry.size for entry in container.root.kids}


def _takes_a_password(file: BoundedFile) -> bool:
    with olefile.OleFileIO(file) as container:
        description: bytes = container.openstream("EncryptionInfo").read()
    if description.startswith(_EXTENSIBLE_VERSIONS):
        return False
    return not _CERTIFICATE_KEY.search(description) or _PASSWORD_KEY.search(description) is not None


def _unlock(file: BoundedFile, password: str, limits: DocxLimits) -> bytes:
    office = OOXMLFile(file)
    if office.info.get("spinValue", 0) > limits.key_rounds:
        raise too_large("The work that the document asks for its password", "key_rounds")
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


@contextmanager
def _or_damaged(message: str) -> Iterator[None]:
    """Neither library has an exception of its own for bad input: any kind may come."""
    try:
        yield
    except (Error, MemoryError, ImportError):
        raise
    except Exception:
        raise DamagedError(message) from None
