"""All the code that a format needs, late imports included: a confined worker can import nothing."""

import codecs
import sys
from importlib import import_module
from importlib.machinery import BuiltinImporter, FrozenImporter

from ..protocol.parsers import Parser

_MODULES: dict[Parser, tuple[str, ...]] = {
    "pdf": (".pdf.isolation", ".pdf.randomness", "pyexpat"),
    "docx": (".docx.reader",),
    "office_encryption": (".docx.encryption", "xml.dom.expatbuilder", "cryptography.hazmat.backends.openssl"),
}
# Python imports a codec at its first use.
_CODECS = (
    "ascii", "cp437", "cp1252", "latin-1", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32",
    "utf-32-be", "utf-32-le", "unicode-escape",
)  # fmt: skip


def load(parser: Parser) -> None:
    for name in _CODECS:
        codecs.lookup(name)
    for name in _MODULES[parser]:
        import_module(name, __package__)


def forbid_more() -> None:
    """From here on an import fails in the same way on every system, whatever files the worker could read."""
    sys.meta_path[:] = [BuiltinImporter, FrozenImporter]
