"""The numbering part: what each list looks like (ECMA-376 Part 1, 17.9)."""

from functools import lru_cache
from typing import NamedTuple

from .markup import Element, attribute, integer, is_on
from .properties import Properties, Values
from .styles import Styles
from .walk import Scope

LEVELS = range(9)


class Level(NamedTuple):
    start: int
    restarts: bool  # its first use through this list sets the count to `start`
    restarted_by: range  # the levels whose use sends it back to `start`
    format: str
    pattern: str
    suffix: str  # what parts the number from the text
    hidden: bool
    legal: bool
    style: str | None
    language: str | None


class List(NamedTuple):
    """A `w:num`. Those that share a definition share their counts."""

    id: int
    definition: int
    levels: dict[int, Level]


class _Definition(Properties):
    """A `w:abstractNum`, or a `w:num` with its overrides."""

    def __init__(self) -> None:
        self.values: Values = {}
        self.levels: dict[int, Values] = {}
        super().__init__(self.values)

    def enter(self, name: str, child: Element) -> Scope | None:
        if name not in ("lvl", "lvlOverride"):
            return super().enter(name, child)
        index = integer(attribute(child, "ilvl"))
        return None if index is None else _LevelScope(self.levels.setdefault(index, {}))


class _LevelScope(Properties):
    def enter(self, name: str, child: Element) -> Scope | None:
        if name == "lvl":
            self._values["lvl"] = ""
            return self
        return None if name == "pPr" else super().enter(name, child)


class Numbering(Scope):
    """Reads the root `w:numbering`. With nothing read, there are no lists."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._definitions: dict[int | None, _Definition] = {}
        self._lists: dict[int | None, _Definition] = {}
        self._style_definitions: dict[str, int | None] = {}
        self.find = lru_cache(maxsize=1024)(self._find)

    def enter(self, name: str, child: Element) -> Scope | None:
        if name not in ("abstractNum", "num"):
            return None
        table = self._lists if name == "num" else self._definitions
        id = integer(attribute(child, f"{name}Id"))
        return None if id is None or id in table else table.setdefault(id, _Definition())

    def leave(self, element: Element) -> None:
        for id, definition in self._definitions.items():
            if "styleLink" in definition.values:
                self._style_definitions.setdefault(definition.values["styleLink"], id)

    def _find(self, id: int) -> List | None:
        definition = self._follow_link(self._definition_of(id))
        if definition is None or definition not in self._definitions:
            return None
        defined, overrides = self._definitions[definition].levels, self._lists[id].levels
        levels = {
            index: _level(index, _overridden(defined.get(index, {}), overrides.get(index, {})))
            for index in LEVELS
            if index in defined or "lvl" in overrides.get(index, {})
        }
        return List(id, definition, levels)

    def _definition_of(self, id: int | None) -> int | None:
        return integer(self._lists[id].values.get("abstractNumId")) if id in self._lists else None

    def _follow_link(self, id: int | None) -> int | None:
        """A definition may stand for that of a numbering style (17.9.21)."""
        style = self._definitions[id].values.get("numStyleLink") if id in self._definitions else None
        if style is None:
            return id
        if style in self._style_definitions:
            return self._style_definitions[style]
        return self._definition_of(self._styles.list_of(style))


def _overridden(defined: Values, override: Values) -> Values:
    """A `w:lvl` in an override replaces the level, but for what no level can do without."""
    if "lvl" in override:
        defined = {name: defined[name] for name in ("start", "numFmt", "lvlText") if name in defined}
    return defined | override


def _level(index: int, values: Values) -> Level:
    restart_after = integer(values.get("lvlRestart"))
    return Level(
        start=integer(values.get("startOverride", values.get("start"))) or 0,
        restarts="startOverride" in values,
        restarted_by=range(index if restart_after is None else min(index, restart_after)),
        format=values.get("numFmt", "decimal"),
        pattern=values.get("lvlText", ""),
        suffix="" if values.get("suff") == "nothing" else " ",
        hidden=is_on(values.get("vanish")),
        legal=is_on(values.get("isLgl")),
        style=values.get("pStyle"),
        language=values.get("lang"),
    )
