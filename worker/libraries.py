"""All the code that a format needs, late imports included: a confined worker can import nothing."""

import codecs
from collections.abc import Set
from importlib import import_module

from ..protocol.parsers import Parser

_MODULES: dict[Parser, tuple[str, ...]] = {
    "pdf": (".pdf.reader", ".pdf.randomness", ".pdf.warming", "pyexpat"),
    "docx": (".docx.reader",),
    "office_encryption": (".docx.encryption",),
}
# Python imports a codec at its first use.
_CODECS = (
    "ascii", "cp437", "cp1252", "latin-1", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32",
    "utf-32-be", "utf-32-le", "unicode-escape",
)  # fmt: skip

_warm: set[Parser] = set()


def load(parser: Parser) -> None:
    for name in _CODECS:
        codecs.lookup(name)
    for name in _MODULES[parser]:
        import_module(name, __package__)


def warm_up(parsers: Set[Parser]) -> bool:
    """Do once, in the template, what each of its forks would do again. False if that has been done."""
    if "pdf" not in parsers or "pdf" in _warm:
        return False
    _warm.add("pdf")
    from .pdf.warming import warm_up

    warm_up()
    return True
