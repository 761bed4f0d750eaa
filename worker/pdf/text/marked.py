"""A page's runs, by the marked content that they belong to."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ....protocol.values import Rect
from ...normalization import UNKNOWN, respell
from ..objects import Key, Ref
from .line import Line, enclose


class StandIn(NamedTuple):
    """`ActualText`: it is read once, in place of all that it covers."""

    source: int | Ref
    text: str


class Listed(Struct, gc=False):
    """Marked content that an element lists, with the `ActualText` of an element around it."""

    key: Key
    stand_in: StandIn | None


class MarkedRuns:
    """Each run can be taken once."""

    def __init__(self, runs: Sequence[Line], pictures: Mapping[Key, Rect]) -> None:
        self._runs = runs
        self._pictures = pictures
        self._taken: set[int] = set()
        self._replaced: set[StandIn] = set()
        self._places: dict[Key, list[int]] = {}
        for place, run in enumerate(runs):
            for key in run.keys:
                self._places.setdefault(key, []).append(place)

    def take(self, pieces: Iterable[Listed]) -> list[Line]:
        """The runs of this content, in logical order."""
        runs: list[Line] = []
        for stand_in, group in groupby(pieces, attrgetter("stand_in")):
            keys = [piece.key for piece in group]
            own = self._take(keys)
            if runs and not runs[-1].spans and not (own or stand_in):
                # Between pictures there is nothing but spaces, which PDFium collapses into the first.
                runs[-1] = replace(runs[-1], text=f"{runs[-1].text} ")
            runs += self._with_stand_in(own, keys, stand_in) if stand_in else own
        return runs

    def taken(self) -> list[Line]:
        return [self._runs[at] for at in self._taken]

    def left(self) -> list[Line]:
        return [run for at, run in enumerate(self._runs) if at not in self._taken]

    def _take(self, keys: list[Key]) -> list[Line]:
        runs, taken = [], self._taken
        for key in keys:
            for at in self._places.get(key, ()):
                if at not in taken:
                    taken.add(at)
                    runs.append(self._runs[at])
        return runs

    def _with_stand_in(self, runs: list[Line], keys: list[Key], stand_in: StandIn) -> list[Line]:
        """An element's `ActualText` stands in for pictures, and for glyphs that have no Unicode."""
        pictures = [self._pictures[key] for key in keys if key in self._pictures]
        inked = [run for run in runs if run.text.strip()]
        if stand_in in self._replaced:
            return []
        if not (pictures or any(UNKNOWN in run.text for run in inked)):
            return runs
        self._replaced.add(stand_in)
        text, rect = respell(stand_in.text), enclose([*pictures, *(run.rect for run in inked)])
        return [
            replace(inked[0], text=text, rect=rect, spans=(), glyphs=())
            if inked
            else Line.filling(rect, text)
        ]
