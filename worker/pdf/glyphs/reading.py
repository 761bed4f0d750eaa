"""PDFium's reading of a page, or of one heading on it, as runs."""

from collections.abc import Callable, Iterable, Iterator, Set
from heapq import merge
from typing import Self

from msgspec.structs import replace

from ....protocol.values import Rect
from ...characters import respell
from ..objects import Key
from ..pdfium import Handle
from ..text.line import Line, enclose
from ..text.marked import StandIn
from .characters import FAR, Characters
from .drawing import Drawing
from .marks import Label
from .runs import Runs
from .spelling import Spelling


class Reading:
    def __init__(
        self,
        characters: Characters,
        text: str,
        label_of: Callable[[Handle], Label] | None,
        drawing: Drawing | None = None,
    ) -> None:
        """It owns the characters. Only with a `drawing` are lone spaces and `ActualText` read."""
        self._characters = characters
        inkless, invisible = (drawing.inkless, drawing.invisible) if drawing else (set(), set())
        self._spelling = Spelling(characters, text, inkless, invisible)
        if drawing and drawing.has_actual_text:
            self._spelling.substitute_actual_text(drawing.texts.__getitem__)
        runs = Runs(characters, self._spelling, label_of)
        self.right_to_left = runs.right_to_left
        self.runs = runs.read()
        if drawing and drawing.has_actual_text:
            self._add_pictured_text(drawing)

    @classmethod
    def of_drawing(cls, drawing: Drawing, characters: Characters) -> Self:
        return cls(characters, characters.text(), drawing.texts.__getitem__, drawing)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._characters.close()

    def rect(self, lines: Iterable[Line]) -> Rect | None:
        """The union of the tight glyph boxes, without white space, if PDF's numbers can express it."""
        spans = (span for line in lines for span in line.spans)
        boxes = self._characters.boxes([at for span in spans for at in span if self._spelling.has_ink(at)])
        return enclose(boxes) if boxes and abs(sum(map(sum, boxes))) < FAR else None

    def _add_pictured_text(self, drawing: Drawing) -> None:
        if pictured := list(_pictured_text(drawing)):
            painted = {obj: rank for rank, obj in enumerate(drawing.painted())}
            drawn = ((self._characters.object(run.spans[0].start), run) for run in self.runs)
            self.runs = [run for _, run in merge(drawn, pictured, key=lambda each: painted.get(each[0], 0))]


def picture_boxes(drawing: Drawing, keys: Set[Key]) -> dict[Key, Rect]:
    """Where this marked content draws something other than text."""
    objects: dict[Key, list[Handle]] = {}
    for obj, label in drawing.pictures.items():
        for key in label.keys & keys:
            objects.setdefault(key, []).append(obj)
    return {key: drawing.bounds(own) for key, own in objects.items()}


def _pictured_text(drawing: Drawing) -> Iterator[tuple[Handle, Line]]:
    """`ActualText` in the content that covers no glyph, with the first object that it does cover."""
    objects: dict[StandIn, list[Handle]] = {}
    for obj, label in drawing.pictures.items():
        if label.stand_in:
            objects.setdefault(label.stand_in, []).append(obj)
    with_glyphs = {label.stand_in for label in drawing.texts.values()} if objects else ()
    for stand_in, own in objects.items():
        if stand_in not in with_glyphs:
            label, line = drawing.pictures[own[0]], Line.filling(drawing.bounds(own), respell(stand_in.text))
            yield own[0], replace(line, keys=label.keys, artifact=label.artifact)
