"""Which of PDFium's Form objects is which Form of the file. PDFium does not say."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import islice, repeat
from math import isclose, isfinite
from operator import itemgetter
from typing import NamedTuple

from .. import pdfium
from ..content.scanner import Drawn, Matrix
from ..pdfium import Handle
from .marks import mcids

# PDFium computes in single precision.
_TOLERANCE, _RELATIVE_TOLERANCE = 0.005, 1e-5
# Forms often stand on a grid, so no two weights are in a simple ratio.
_WEIGHTS = (1.414, 1.732, 2.236, 2.646, 1.0, 0.618)
_first = itemgetter(0)


class _Signature(NamedTuple):
    matrix: Matrix
    mcids: frozenset[int]


def children(form: Handle) -> list[Handle]:
    return list(map(pdfium.form_object, repeat(form), range(pdfium.count_form_objects(form))))


def pair(objects: list[Handle], drawings: list[Drawn]) -> dict[Handle, Drawn]:
    """Pair the Forms of one parent where matrix and MCIDs match uniquely, and never by order."""
    if not any(map(_holds_marks, drawings)):
        return {}
    in_pdfium: dict[_Signature, list[Handle]] = {}
    for obj in objects:
        held = frozenset(mcid for child in children(obj) for mcid in mcids(child))
        matrix = tuple(pdfium.floats(pdfium.object_matrix, 6, obj))
        in_pdfium.setdefault(_Signature(matrix, held), []).append(obj)
    in_file: dict[_Signature, list[Drawn]] = {}
    for drawn in drawings:
        in_file.setdefault(_Signature(drawn.matrix, frozenset(drawn.painted)), []).append(drawn)

    pairs: dict[Handle, Drawn] = {}
    all_in_pdfium, all_in_file = _FormIndex(in_pdfium), _FormIndex(in_file)
    for signature, alike in in_file.items():
        match = all_in_pdfium.only_match(signature)
        if match is None or all_in_file.only_match(match) != signature:
            continue
        # Drawings of one Form at one place cannot be told apart, and need not be.
        if len(in_pdfium[match]) == len(alike) and len({drawn.ref for drawn in alike}) == 1:
            pairs.update(zip(in_pdfium[match], alike, strict=True))
    return pairs


def _holds_marks(drawn: Drawn) -> bool:
    """Any other Form's text belongs to the marked content around it, which needs no pairing."""
    return bool(drawn.opened) or "/StructParents" in drawn.obj or any(map(_holds_marks, drawn.forms))


def _offset(signature: _Signature) -> float:
    """One number that is nearly the same for nearly equal matrices, and seldom for others."""
    return sum(number * weight for number, weight in zip(signature.matrix, _WEIGHTS, strict=True))


class _FormIndex:
    """Signatures by their MCIDs, in the order of their offsets."""

    def __init__(self, signatures: Iterable[_Signature]) -> None:
        self._ordered: dict[frozenset[int], list[tuple[float, _Signature]]] = {}
        offsets = ((_offset(signature), signature) for signature in signatures)
        for offset, signature in sorted((each for each in offsets if isfinite(each[0])), key=_first):
            self._ordered.setdefault(signature.mcids, []).append((offset, signature))

    def only_match(self, wanted: _Signature) -> _Signature | None:
        ordered, offset = self._ordered.get(wanted.mcids, []), _offset(wanted)
        reach = sum(
            2 * weight * max(_TOLERANCE, _RELATIVE_TOLERANCE * abs(number))
            for number, weight in zip(wanted.matrix, _WEIGHTS, strict=True)
        )
        near = range(*(bisect_left(ordered, offset + side, key=_first) for side in (-reach, reach)))
        others = (ordered[place][1] for place in near)
        matches = list(islice((other for other in others if _are_close(wanted.matrix, other.matrix)), 2))
        return matches[0] if len(matches) == 1 else None


def _are_close(one: Matrix, other: Matrix) -> bool:
    numbers = zip(one, other, strict=True)
    return all(isclose(*two, rel_tol=_RELATIVE_TOLERANCE, abs_tol=_TOLERANCE) for two in numbers)
