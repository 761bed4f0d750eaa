"""Regular expressions that are compiled at their first use.

A class that spans the Han characters takes over a millisecond to compile, and a cold start needs few of them.
"""

import re
from typing import Any, AnyStr, cast

_METHODS = ("match", "fullmatch", "search", "findall", "finditer", "split", "sub", "subn")


class _LazyPattern:
    def __init__(self, pattern: Any, flags: int) -> None:
        self._source = pattern, flags

    def __getattr__(self, name: str) -> object:
        return getattr(self.compile(), name)

    def compile(self) -> object:
        """From then on, a call goes straight to the compiled pattern's method."""
        compiled = re.compile(*self._source)
        vars(self).update({name: getattr(compiled, name) for name in _METHODS})
        return compiled


_patterns: list[_LazyPattern] = []


def compile_lazily(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """For a constant of a module. Call its methods: the functions of `re` do not take it."""
    _patterns.append(_LazyPattern(pattern, flags))
    return cast(re.Pattern[AnyStr], _patterns[-1])


def compile_all() -> None:
    """A template does this once, so that none of its forks has to."""
    for pattern in _patterns:
        pattern.compile()
