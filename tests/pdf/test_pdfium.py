"""We bind PDFium's calls again, so nothing but these tests would notice a prototype that has changed."""

import ctypes
import re
from pathlib import Path

import pypdfium2_raw as raw
import pytest

from midashi.worker.pdf import pdfium
from midashi.worker.pdf.limitation import Limitation


def passed_as(kind):
    """All pointers are passed alike. Anything else must be the very same type."""
    pointers = (ctypes.c_void_p, ctypes.c_char_p, ctypes._Pointer, ctypes._CFuncPtr)
    return "pointer" if kind is not None and issubclass(kind, pointers) else kind


def prototype(function):
    return function.restype, *function.argtypes


@pytest.mark.parametrize("name", pdfium.PROTOTYPES)
def test_a_call_has_pypdfium2s_prototype(name):
    ours, theirs = pdfium.PROTOTYPES[name], prototype(getattr(raw, name))
    assert list(map(passed_as, ours)) == list(map(passed_as, theirs))


def test_every_call_that_is_bound_again_is_among_those():
    sources = [path.read_text(encoding="utf-8") for path in Path(pdfium.__file__).parent.rglob("*.py")]
    named = {name for source in sources for name in re.findall(r'"((?:FPDF|FORM_)\w+)"', source)}
    assert named == set(pdfium.PROTOTYPES)
    assert sum(source.count("ctypes.cast(") for source in sources) == 1


def test_the_file_access_structure_is_pypdfium2s():
    ours, theirs = (
        [kind for _, kind in structure._fields_] for structure in (pdfium._FileAccess, raw.FPDF_FILEACCESS)
    )
    assert list(map(passed_as, ours)) == list(map(passed_as, theirs))
    our_reader, their_reader = (
        list(map(passed_as, (fields[1]._restype_, *fields[1]._argtypes_))) for fields in (ours, theirs)
    )
    assert our_reader == their_reader


def test_a_length_that_pdfium_cannot_hold_is_refused_and_does_not_wrap(pdf, page):
    data = pdf.save()
    with pytest.raises(Limitation, match="4 GiB"):
        pdfium.LoadedDocument.through(
            lambda at, size: data[at : at + size], pdfium.LONGEST_FILE + 1 + len(data), b""
        )
