"""PDF syntax for the objects that we write ourselves (ISO 32000-2, 7.3.8 and 7.3.10)."""

import re

_REFERENCE = re.compile(rb"(?<!\d)(\d{1,9})\s+(\d{1,5})\s+R\b")

# An object's number and generation.
Id = tuple[int, int]


def references(written: bytes) -> list[Id]:
    return [(int(number), int(generation)) for number, generation in _REFERENCE.findall(written)]


def write_object(each: Id, body: bytes) -> bytes:
    return b"%d %d obj\n%b\nendobj\n" % (*each, body)


def write_stream(data: bytes, entries: bytes = b"") -> bytes:
    return b"<<%b/Length %d>>\nstream\n%b\nendstream" % (entries, len(data), data)
