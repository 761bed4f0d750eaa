"""From marked content to its text and its rectangle."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ....protocol.text import is_unspaced, join_lines
from ....protocol.values import Rect
from ..objects import Key
from .characters import UNKNOWN, WRAP_HYPHEN, Characters, readable
from .drawing import Drawing
from .marks import Label, StandIn
from .spelling import CJK_WORD_GAP, spell

# As a share of the font's size. A space is at least this wide.
_WORD_GAP = 0.15


class Run(NamedTuple):
    """Neighbouring characters on one line with one label."""

    start: int
    end: int
    label: Label


class Piece(NamedTuple):
    """Marked content that an element lists, with the `ActualText` of an element around it."""

    key: Key
    stand_in: StandIn | None


class Lettering:
    def __init__(self, drawing: Drawing, characters: Characters) -> None:
        self._characters = characters
        self._objects = characters.objects()
        self._unmapped = set(characters.unmapped())
        self._text = spell(characters, self._objects, self._unmapped, drawing.inkless)
        self.runs = list(self._find_runs(map(drawing.texts.get, self._objects)))  # type: ignore[arg-type]
        self._runs_by_key: dict[Key, list[Run]] = {}
        for run in self.runs:
            for key in run.label.keys:
                self._runs_by_key.setdefault(key, []).append(run)

    def select(self, pieces: Iterable[Piece]) -> list[Run]:
        """The runs of this content in logical order, each once."""
        runs: dict[int, Run] = {}
        for stand_in, group in groupby(pieces, lambda piece: piece.stand_in):
            own = [run for piece in group for run in self._runs_by_key.get(piece.key, ())]
            if stand_in and any(map(self._lacks_unicode, own)):
                own = [run._replace(label=run.label._replace(stand_in=stand_in)) for run in own]
            for run in own:
                runs.setdefault(run.start, run)
        return list(runs.values())

    def text(self, runs: Sequence[Run]) -> str:
        """With line wraps undone and white space collapsed."""
        parts: list[str] = []
        earlier: Run | None = None
        for run in runs:
            stand_in = run.label.stand_in
            if not (earlier and stand_in and stand_in == earlier.label.stand_in):
                parts.append(self._separator(earlier, run) if earlier else "")
                parts.append(stand_in.text if stand_in else self._text[run.start : run.end])
            earlier = run
        return join_lines(readable("".join(parts)).split("\n"))

    def rect(self, runs: Iterable[Run]) -> Rect | None:
        text = self._text
        return self._characters.rect(
            [at for run in runs for at in range(run.start, run.end) if not text[at].isspace()]
        )

    def _find_runs(self, labels: Iterable[Label | None]) -> Iterator[Run]:
        run: Run | None = None
        end = 0
        for label, group in groupby(labels):
            start, end = end, end + len(list(group))
            if label is None:
                continue
            if run and run.label == label and "\n" not in self._text[run.end : start]:
                run = Run(run.start, end, label)
                continue
            if run:
                yield run
            run = Run(start, end, label)
        if run:
            yield run

    def _separator(self, earlier: Run, later: Run) -> str:
        last, first = earlier.end - 1, later.start
        between = self._text[earlier.end : first] if 0 < first - last <= 2 else "\n"
        if between != "\n" and not any(self._objects[earlier.end : first]):
            return between
        # PDFium's line breaks hold for upright text only, and it knows nothing of the logical order.
        if self._characters.changes_line(last, first):
            # Korean wraps inside words, and a producer that wraps at a space mostly draws it.
            in_korean = all("\uac00" <= self._text[at] <= "\ud7a3" for at in (last, first))
            return "" if in_korean or self._text[last] == WRAP_HYPHEN else "\n"
        beside_cjk = is_unspaced(self._text[last]) or is_unspaced(self._text[first])
        return " " if self._characters.gap(last, first) > (CJK_WORD_GAP if beside_cjk else _WORD_GAP) else ""

    def _lacks_unicode(self, run: Run) -> bool:
        if run.label.stand_in:
            return False
        return UNKNOWN in readable(self._text[run.start : run.end]) or not self._unmapped.isdisjoint(
            range(run.start, run.end)
        )
