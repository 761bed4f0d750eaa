"""The bytes that a typed password may stand for (ISO 32000-2, 7.6.4.3)."""

import stringprep
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

# Revisions 5 and 6 take UTF-8, and earlier ones PDFDocEncoding. Many producers use a Windows code page.
_ENCODINGS = ("utf-8", "pdfdoc_pikepdf", "cp1252")
_MOST_BYTES = 127


def spellings(password: str | None) -> list[bytes]:
    """The likeliest first. The empty password is last, so that one which is not needed does no harm."""
    found = []
    for text in dict.fromkeys(_forms(password or "")):
        for encoding in _ENCODINGS:
            with suppress(UnicodeError):
                found.append(text.encode(encoding, "surrogateescape")[:_MOST_BYTES])
    return list(dict.fromkeys([*found, b""]))


def _forms(typed: str) -> Iterator[str]:
    yield typed
    # SASLprep (RFC 4013). A zero-width space is in both of its tables, and libraries differ on which wins.
    for mapped in (_plain_spaces(_visible(typed)), _visible(_plain_spaces(typed))):
        yield unicodedata.ucd_3_2_0.normalize("NFKC", mapped)
        yield unicodedata.normalize("NFKC", mapped)
    # Keyboards differ on whether an accent is a character of its own.
    yield unicodedata.normalize("NFC", typed)
    yield unicodedata.normalize("NFD", typed)
    yield unicodedata.normalize("NFKC", typed)


def _visible(text: str) -> str:
    return "".join(character for character in text if not stringprep.in_table_b1(character))


def _plain_spaces(text: str) -> str:
    return "".join(" " if stringprep.in_table_c12(character) else character for character in text)
