"""The ways in which one part of a package can be unusable. What that costs depends on the part."""

from enum import Enum

from ...protocol.codes import NoticeCode
from ...protocol.errors import DamagedError, Error, TooLargeError
from ...protocol.results import Notice

_RAISE_THE_LIMIT = "If you trust the file, raise that limit."


class PartFault(Enum):
    """Each value finishes a sentence that begins with the part's name."""

    UNDECODABLE = "cannot be inflated"
    MALFORMED = "is not well-formed XML"
    CUT_SHORT = "is cut short"
    NO_ROOT = "has no root element"
    WRONG_ROOT = "has the wrong root element"
    INCOMPLETE = "is missing, or lacks a note that the text refers to"
    DOCTYPE = "declares a DTD, which Word does not allow"
    TOO_DEEP = "nests elements deeper than docx.depth allows"
    TOO_LARGE = "is larger than docx.decompressed_bytes allows"
    OVER_BUDGET = "does not fit in what the other parts leave of docx.decompressed_bytes"

    @property
    def is_size(self) -> bool:
        return self in (PartFault.TOO_LARGE, PartFault.OVER_BUDGET)

    @property
    def is_limit(self) -> bool:
        return self.is_size or self is PartFault.TOO_DEEP

    def notice(self, code: NoticeCode, part: str, cost: str) -> Notice:
        return Notice(code, None, f"The {part} part {self.value}, so {cost}. {self._advice()}")

    def error(self, part: str) -> Error:
        kind = TooLargeError if self.is_limit else DamagedError
        return kind(f"The document's {part} part {self.value}. {self._advice()}")

    def _advice(self) -> str:
        return _RAISE_THE_LIMIT if self.is_limit else "Use another copy, or let Word repair it."


class PartError(Exception):
    def __init__(self, fault: PartFault) -> None:
        super().__init__(fault.value)
        self.fault = fault


def too_large(what: str, key: str) -> TooLargeError:
    return TooLargeError(f"{what} is larger than docx.{key} allows. {_RAISE_THE_LIMIT}")
