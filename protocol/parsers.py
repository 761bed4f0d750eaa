"""Which parsers a file needs. A worker loads them before it is confined, so before it sees the file."""

from typing import Literal

Parser = Literal["pdf", "docx", "office_encryption"]

SIGNATURE_BYTES = 8
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
COMPOUND_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def parsers_for(signature: bytes) -> frozenset[Parser]:
    """A PDF may begin with anything but these two signatures."""
    if signature.startswith(COMPOUND_SIGNATURE):
        return frozenset({"docx", "office_encryption"})
    return frozenset({"docx" if signature.startswith(ZIP_SIGNATURES) else "pdf"})
