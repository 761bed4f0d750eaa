"""Which of PDFium's Form objects is which Form of the file. PDFium does not say."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import repeat
from math import isclose
from typing import NamedTuple

from .. import pdfium
from ..content.scanner import Drawn, Matrix
from ..pdfium import Handle
from .marks import mcids

# PDFium computes in single precision.
_TOLERANCE = 0.005


class _Signature(NamedTuple):
    matrix: Matrix
    mcids: frozenset[int]


def children(form: Handle) -> list[Handle]:
    return list(map(pdfium.form_object, repeat(form), range(pdfium.count_form_objects(form))))


def pair(objects: list[Handle], drawings: list[Drawn]) -> dict[Handle, Drawn]:
    """Pair the Forms of one parent where matrix and MCIDs match uniquely, and never by order."""
    in_pdfium: dict[_Signature, list[Handle]] = {}
    for obj in objects:
        held = frozenset(mcid for child in children(obj) for mcid in mcids(child))
        matrix = tuple(pdfium.floats(pdfium.object_matrix, 6, obj))
        in_pdfium.setdefault(_Signature(matrix, held), []).append(obj)
    in_file: dict[_Signature, list[Drawn]] = {}
    for drawn in drawings:
        in_file.setdefault(_Signature(drawn.matrix, frozenset(drawn.painted)), []).append(drawn)

    pairs: dict[Handle, Drawn] = {}
    all_in_pdfium, all_in_file = _sort(in_pdfium), _sort(in_file)
    for signature, alike in in_file.items():
        matches = list(_matches(signature, all_in_pdfium))
        if len(matches) != 1 or list(_matches(matches[0], all_in_file)) != [signature]:
            continue
        # Drawings of one Form at one place cannot be told apart, and need not be.
        if len(in_pdfium[matches[0]]) == len(alike) and len({drawn.ref for drawn in alike}) == 1:
            pairs.update(zip(in_pdfium[matches[0]], alike, strict=True))
    return pairs


def _offset(signature: _Signature) -> float:
    """One number that is nearly the same for nearly equal matrices, and seldom for others."""
    return signature.matrix[4] + 0.618 * signature.matrix[5]


def _sort(signatures: Iterable[_Signature]) -> list[_Signature]:
    return sorted(signatures, key=_offset)


def _matches(wanted: _Signature, ordered: list[_Signature]) -> Iterator[_Signature]:
    low, high = (bisect_left(ordered, _offset(wanted) + reach, key=_offset) for reach in (-1, 1))
    for other in ordered[low:high]:
        numbers = zip(wanted.matrix, other.matrix, strict=True)
        if other.mcids == wanted.mcids and all(
            isclose(*two, rel_tol=1e-5, abs_tol=_TOLERANCE) for two in numbers
        ):
            yield other
