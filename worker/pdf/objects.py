"""Reading qpdf's objects, any of which may have the wrong type."""

import codecs
import re
from decimal import Decimal
from typing import Any

from pikepdf import Array, Dictionary, Name, Object, Stream, String

# An indirect object, written as in the file: "12 0 R".
Ref = str
# A piece of marked content: the page or Form that owns it, and its MCID. An MCID alone names nothing.
Key = tuple[Ref, int]

_LARGEST_NUMBER = 3.4e38
_FORM = Name.Form
# A language and a country, of two bytes each, between two U+001B.
_LANGUAGE_ESCAPE = re.compile("\x1b[^\x1b]{1,4}\x1b")


def ref_of(obj: Object) -> Ref:
    number, generation = obj.objgen
    return f"{number} {generation} R"


def dictionary(holder: Object | None, key: str) -> Dictionary | None:
    value = None if holder is None else holder.get(key)
    return value if isinstance(value, Dictionary) else None


def array(holder: Object, key: str) -> Array | None:
    value = holder.get(key)
    return value if isinstance(value, Array) else None


def integer(holder: Object, key: str) -> int | None:
    value: Any = holder.get(key)
    return value if type(value) is int else None


def number(value: object) -> float | None:
    if type(value) is not int and not isinstance(value, Decimal):
        return None
    return float(value) if abs(float(value)) <= _LARGEST_NUMBER else None


def numbers(value: object, count: int) -> list[float] | None:
    """An array of exactly so many numbers."""
    if not isinstance(value, Array) or len(value) != count:
        return None
    found = [item for item in map(number, value) if item is not None]
    return found if len(found) == count else None


def is_form(obj: object) -> bool:
    return isinstance(obj, Stream) and obj.get("/Subtype") == _FORM


def text(holder: Object, key: str) -> str | None:
    value = holder.get(key)
    return decode_text(bytes(value)) if isinstance(value, String) else None


def decode_text(raw: bytes) -> str:
    """A text string (ISO 32000-2, 7.9.2.2), without its language escapes and the NULs that C leaves."""
    if raw.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE)):
        decoded = raw.decode("utf-16", "replace")
    elif raw.startswith(codecs.BOM_UTF8):
        decoded = raw.decode("utf-8-sig", "replace")
    else:
        decoded = str(String(raw))
    return _LANGUAGE_ESCAPE.sub("", decoded).replace("\0", "")
