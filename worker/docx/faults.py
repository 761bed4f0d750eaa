"""The ways in which one part of a package can be unusable. What that costs depends on the part."""

from enum import Enum

from ...protocol.errors import TooLargeError

RAISE_THE_LIMIT = "If you trust the file, raise that limit."


class Fault(Enum):
    """Each value finishes a sentence that begins with the part's name."""

    UNDECODABLE = "cannot be inflated"
    MALFORMED = "is not well-formed XML"
    CUT_SHORT = "is cut short"
    NO_ROOT = "has no root element"
    WRONG_ROOT = "has the wrong root element"
    DOCTYPE = "declares a DTD, which Word does not allow"
    TOO_DEEP = "nests elements deeper than docx.depth allows"
    TOO_LARGE = "is larger than docx.decompressed_bytes allows"
    OVER_BUDGET = "does not fit in what the other parts leave of docx.decompressed_bytes"

    @property
    def is_size(self) -> bool:
        return self in (Fault.TOO_LARGE, Fault.OVER_BUDGET)

    @property
    def is_limit(self) -> bool:
        return self.is_size or self is Fault.TOO_DEEP


class PartError(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.value)
        self.fault = fault


def too_large(what: str, key: str) -> TooLargeError:
    return TooLargeError(f"{what} is larger than docx.{key} allows. {RAISE_THE_LIMIT}")
