"""The few properties that matter, gathered alike from paragraphs, runs, styles and list levels."""

from .markup import Element, attribute
from .walk import Alternatives, Scope

Values = dict[str, str]

# pPrChange and rPrChange are not among these, so what was there before a tracked change is never seen.
_GROUPS = frozenset({"pPr", "rPr", "numPr", "rPrDefault"})


class Properties(Scope):
    """Puts each known child's `w:val` under its name, and likewise those of nested groups."""

    def __init__(self, values: Values) -> None:
        self._values = values

    def enter(self, name: str, child: Element) -> Scope | None:
        if name in _GROUPS:
            return self
        if name == "AlternateContent":
            return Alternatives(self)
        value = attribute(child) if name else None
        if name == "numFmt" and value == "custom":
            value = attribute(child, "format") or value
        if name and (value or name != "lang"):  # a `w:lang` with no value is for other scripts
            self._values[name] = value or ""
        return None


def is_removed(values: Values) -> bool:
    """Whether accepting the tracked changes takes away this paragraph mark or row."""
    return "del" in values or "moveFrom" in values
