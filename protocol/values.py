"""The base of every value that crosses the pipe, and the ranges that decoding enforces."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta

Index = Annotated[int, Meta(ge=0, lt=2**31)]
Ordinal = Annotated[int, Meta(ge=1, lt=2**31)]
# The bounds are those of PDF's own numbers. They also keep out NaN and the infinities.
Coordinate = Annotated[float, Meta(ge=-3.5e38, le=3.5e38)]
Fraction = Annotated[float, Meta(ge=0, le=1)]
Rect = tuple[Coordinate, Coordinate, Coordinate, Coordinate]


class Value(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Frozen, comparable and picklable."""

    def to_dict(self) -> dict[str, Any]:
        """The value as plain data, ready for `json.dumps`, with every key present."""
        plain: dict[str, Any] = msgspec.to_builtins(self)
        return plain


def bulk(record: Value) -> tuple[list[str], int]:
    """What makes one record larger than another: its texts, and the length of its list of rectangles."""
    texts = [field for field in msgspec.structs.astuple(record) if type(field) is str]
    return texts, len(getattr(record, "rects", ()))


class Tagged(Value, frozen=True, tag=True):
    """A value that carries the name of its class, so that it can be one of several kinds."""
