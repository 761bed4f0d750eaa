"""The styles part, and the one rule that says which paragraphs are headings."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from .markup import Element, attribute, integer, is_on
from .properties import Properties, Values
from .walk import Scope

_BODY_OUTLINE_LEVEL = 9

_OUTLINE_LEVELS = {str(value): value + 1 for value in range(_BODY_OUTLINE_LEVEL)}
_LONGEST_CHAIN = 16
_DEEPEST_LEVEL = 255
_SPELLING = re.compile(r"heading\s*+0*+([0-9]{1,3})\s*+")


class ParagraphStyle(NamedTuple):
    """What a style says, with what it inherits."""

    heading_level: int | None
    values: Values


class Styles(Scope):
    """Reads the root `w:styles` (ECMA-376 Part 1, 17.7). With nothing read, every ID goes by its spelling."""

    def __init__(self) -> None:
        self._ids: set[str] = set()
        self._defaults: Values = {}
        self._tables: dict[str, dict[str, Values]] = {"paragraph": {}, "character": {}, "numbering": {}}
        self.paragraph = lru_cache(maxsize=1024)(self._paragraph)

    def enter(self, name: str, child: Element) -> Scope | None:
        if name == "docDefaults":
            return Properties(self._defaults)
        id = attribute(child, "styleId") if name == "style" else None
        if id is None or id in self._ids:
            return None
        self._ids.add(id)
        kind = attribute(child, "type")
        table = self._tables.get("paragraph" if kind is None else kind)
        return None if table is None else Properties(table.setdefault(id, {}))

    def hides(self, style: ParagraphStyle, run: Values) -> bool:
        """`w:vanish` is a toggle (17.7.3): the run's own decides, and two styles that set it cancel out."""
        if "vanish" in run:
            return is_on(run["vanish"])
        hidden = is_on(style.values.get("vanish"))
        if "rStyle" in run:
            hidden ^= is_on(self._inherited("character", run["rStyle"]).get("vanish"))
        return hidden

    @property
    def language(self) -> str:
        return self._defaults.get("lang", "en-US")

    def list_of(self, numbering_style: str) -> int | None:
        return integer(self._inherited("numbering", numbering_style).get("numId"))

    def _paragraph(self, id: str | None) -> ParagraphStyle:
        if id is None:
            return ParagraphStyle(None, {})
        return ParagraphStyle(self._heading_level(id), self._inherited("paragraph", id))

    def _heading_level(self, id: str) -> int | None:
        if id not in self._tables["paragraph"]:
            return _spelled_level(id)
        first_set = None
        for link, values in self._chain("paragraph", id):
            name = values.get("name", "")
            if level := _spelled_level(name if name.strip() else link):
                return None if first_set == _BODY_OUTLINE_LEVEL else level
            if first_set is None:
                first_set = integer(values.get("outlineLvl"))
        return None

    def _inherited(self, kind: str, id: str) -> Values:
        inherited: Values = {}
        for _, values in self._chain(kind, id):
            inherited = values | inherited
        return inherited

    def _chain(self, kind: str, id: str | None) -> Iterator[tuple[str, Values]]:
        """A style and those that it is based on. The bound also ends a cycle."""
        table = self._tables[kind]
        for _ in range(_LONGEST_CHAIN):
            if id is None or id not in table:
                return
            yield id, table[id]
            id = table[id].get("basedOn")


def outline_level(values: Values) -> int | None:
    """Counted from 1, as a heading's level is."""
    return _OUTLINE_LEVELS.get(values.get("outlineLvl", ""))


def _spelled_level(name: str) -> int | None:
    match = _SPELLING.fullmatch(name.lower())
    return int(match[1]) if match and int(match[1]) <= _DEEPEST_LEVEL else None
