"""Fields: which runs are code, and what a legacy form field shows (ECMA-376 Part 1, 17.16)."""

from dataclasses import dataclass

from .markup import Element, attribute, integer, is_on
from .properties import Values
from .walk import Scope

_KINDS = ("ddList", "checkBox", "textInput")


class FormField(Scope):
    """Reads the `w:ffData` in a field's first mark. Word draws a list's choice and a check box from it."""

    def __init__(self) -> None:
        self._kind: str | None = None
        self._values: Values = {}
        self._entries: list[str] = []

    def enter(self, name: str, child: Element) -> Scope | None:
        if name in _KINDS:
            self._kind = name
        elif name == "listEntry":
            self._entries.append(attribute(child) or "")
        elif name in ("default", "result", "checked"):
            self._values[name] = attribute(child) or ""
        return self if name in ("ffData", *_KINDS) else None

    def shown(self, in_heading: bool) -> str:
        """A check box beside a heading is no part of its title."""
        default = self._values.get("default")
        if self._kind == "checkBox":
            is_checked = is_on(self._values.get("checked", default))
            return "" if in_heading else "☒" if is_checked else "☐"
        if self._kind == "textInput":
            return default or ""
        choices = integer(self._values.get("result")), integer(default), 0
        return next(
            (self._entries[at] for at in choices if at is not None and 0 <= at < len(self._entries)), ""
        )


@dataclass(slots=True)
class _OpenField:
    form: FormField
    start: int
    """How many pieces of text the paragraph had when the field began."""
    in_code: bool = True


class Fields:
    """Tells a field's code, which is not shown, from its result.

    It lasts for one paragraph, so a field that is never closed cannot hide the rest of the document.
    """

    def __init__(self, pieces: list[str]) -> None:
        self._pieces = pieces
        self._open: list[_OpenField] = []
        self.open_codes = 0

    def begin(self) -> FormField:
        self._open.append(_OpenField(FormField(), len(self._pieces)))
        self.open_codes += 1
        return self._open[-1].form

    def separate(self) -> None:
        if self._open and self._open[-1].in_code:
            self._open[-1].in_code = False
            self.open_codes -= 1

    def end(self, *, is_hidden: bool, in_heading: bool) -> None:
        """A form field shows its own value, unless its result holds text already."""
        if not self._open:
            return
        self.separate()
        field = self._open.pop()
        if not (is_hidden or self.open_codes) and len(self._pieces) == field.start:
            self._pieces += filter(None, [field.form.shown(in_heading)])
