"""The objects of the structure tree, as plain values.

A book has tens of thousands of elements. One call that has qpdf write an element as JSON costs less
than asking for its entries one by one, and gives references without reading what they refer to.
"""

from __future__ import annotations

from typing import Any

import msgspec
import pikepdf

from ..limitation import Limitation
from ..objects import Ref, decode_text

_Scalar = str | int | float | bool | None


class StructNode(msgspec.Struct, rename=lambda field: f"/{field}", gc=False):
    """An element, or a reference to marked content or to an object. The fields are the standard's keys.

    A name is written "/H1", a reference "12 0 R", and a string "u:text" or "b:hex".
    """

    Type: Any = None
    S: Any = None
    NS: Any = None
    P: Any = None
    K: StructNode | list[StructNode | list[Any] | _Scalar] | _Scalar = None
    Pg: Any = None
    MCID: Any = None
    Stm: Any = None
    StmOwn: Any = None
    Obj: Any = None
    ActualText: Any = None
    T: Any = None
    Alt: Any = None


_decode = msgspec.json.Decoder(StructNode | list[StructNode | list[Any] | _Scalar] | _Scalar).decode


def plain(obj: Any) -> Any:
    """A dictionary as a `StructNode`, an array as a list, and anything else as a scalar."""
    if not isinstance(obj, pikepdf.Object):
        return obj
    try:
        return _decode(obj.to_json(True))
    except (msgspec.DecodeError, UnicodeError):
        raise Limitation("object_unreadable", "A structure element cannot be read.") from None


def is_ref(value: object) -> bool:
    return type(value) is str and value[:1].isdigit()


class Nodes(dict[Ref, Any]):
    """Objects by reference, each read once."""

    def __init__(self, qpdf: pikepdf.Pdf) -> None:
        self._object = qpdf.get_object

    def __missing__(self, ref: Ref) -> Any:
        value = self[ref] = plain(self.object(ref)) if ref[:1].isdigit() else None
        return value

    def object(self, ref: Ref) -> Any:
        number, generation, _ = ref.split()
        return self._object(int(number), int(generation))

    def direct(self, value: Any) -> Any:
        return self[value] if is_ref(value) else value

    def text(self, value: Any) -> str | None:
        value = self.direct(value)
        if type(value) is not str or value[:2] not in ("u:", "b:"):
            return None
        return decode_text(bytes.fromhex(value[2:]) if value[0] == "b" else value[2:].encode("utf-8-sig"))

    def kids(self, entries: Any) -> list[Any]:
        """The entries of a `K` in order, with arrays flattened. An indirect entry stays a reference."""
        if type(entries) is int:
            return [entries]
        kids: list[Any] = []
        pending: list[Any] = [entries]
        arrays: set[Ref] = set()
        while pending:
            kid = pending.pop()
            if type(kid) is list:
                pending += reversed(kid)
            elif type(kid) is dict:
                kids.append(msgspec.convert(kid, StructNode))
            elif type(kid) is str and type(self[kid]) is list and kid not in arrays:
                arrays.add(kid)
                pending.append(self[kid])
            elif kid is not None:
                kids.append(kid)
        return kids
