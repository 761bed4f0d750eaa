"""PDFium's reading of a page, or of one heading on it, as runs."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Set
from heapq import merge
from itertools import accumulate, chain
from typing import Self

from msgspec.structs import replace

from ....protocol.values import Rect
from ...normalization import respell
from .. import pdfium
from ..objects import Key
from ..pdfium import Handle
from ..text.face import Face
from ..text.line import Line, enclose
from ..text.marked import StandIn
from .characters import Characters, has_outlines, union
from .marks import Marking
from .page_objects import PageObjects
from .runs import Runs
from .spelling import Spelling


class Extraction:
    def __init__(
        self,
        characters: Characters,
        text: str,
        marking_of: Callable[[Handle], Marking] | None,
        page: PageObjects | None = None,
    ) -> None:
        """It owns the characters. Only with the page's objects are lone spaces and `ActualText` read."""
        self._characters = characters
        inkless, invisible = (page.inkless, page.invisible) if page else (set(), set())
        self._spelling = Spelling(characters, text, inkless, invisible)
        pictured = dict(_pictured_text(page)) if page and page.has_actual_text else {}
        if page and page.has_actual_text:
            self._spelling.substitute_actual_text(page.texts.__getitem__)
            marking_of = _counting(page, pictured) if pictured else marking_of
        runs = Runs(characters, self._spelling, marking_of)
        self.right_to_left = runs.right_to_left
        self.runs = runs.read()
        if page and pictured:
            self._add_pictured_text(page, pictured)

    @classmethod
    def of_objects(cls, page: PageObjects, characters: Characters) -> Self:
        return cls(characters, characters.text(), page.texts.__getitem__, page)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._characters.close()

    def rect(self, lines: Iterable[Line]) -> Rect | None:
        """The union of the tight glyph boxes, without white space."""
        return self._characters.rect(self._inked(lines))

    def keep_rects(self) -> Callable[[Iterable[Line]], Rect | None]:
        """The same, for use after it is closed. Glyphs that have no outlines then give None."""
        box_of = self._characters.keep_boxes()

        def rect(lines: Iterable[Line]) -> Rect | None:
            boxes = list(map(box_of, self._inked(lines)))
            return union(boxes) if has_outlines(boxes) else None

        return rect

    def cells(self, line: Line) -> list[tuple[str, Rect]]:
        """Each glyph's text and cell, without white space. `ActualText` gets the cells that it covers."""
        spelling, cell = self._spelling, self._characters.cell
        cells: list[tuple[str, Rect]] = []
        for at in chain.from_iterable(line.spans):
            if (text := spelling.read_glyph(at)).strip():
                cells.append((text, cell(at)))
            elif cells and spelling.is_substituted(at) and not spelling.text[at].isspace():
                cells[-1] = cells[-1][0], enclose([cells[-1][1], cell(at)])
        return cells

    def last_face(self, line: Line) -> Face:
        """That of its last glyph."""
        inked = self._spelling.inked(line.spans[-1:])
        if not inked or not (obj := self._characters.object(inked[-1])):
            return Face(line.size)
        return Face.named(self._characters.font(inked[-1])[1], pdfium.font_name(obj))

    def _inked(self, lines: Iterable[Line]) -> list[int]:
        return self._spelling.inked([span for line in lines for span in line.spans])

    def _add_pictured_text(self, page: PageObjects, pictured: Mapping[Handle, Line]) -> None:
        painted = {obj: rank for rank, obj in enumerate(page.painted())}
        drawn = ((self._characters.object(run.spans[0].start), run) for run in self.runs)
        self.runs = [
            run for _, run in merge(drawn, pictured.items(), key=lambda each: painted.get(each[0], 0))
        ]


def _counting(page: PageObjects, pictured: Container[Handle]) -> Callable[[Handle], Marking]:
    counts = dict(zip(page.painted(), accumulate(obj in pictured for obj in page.painted()), strict=True))
    return lambda obj: replace(page.texts[obj], pictures_before=counts[obj])


def picture_boxes(page: PageObjects, keys: Set[Key]) -> dict[Key, Rect]:
    """Where this marked content draws something other than text."""
    objects: dict[Key, list[Handle]] = {}
    for obj, marking in page.pictures.items():
        for key in marking.keys & keys:
            objects.setdefault(key, []).append(obj)
    return {key: page.bounds(own) for key, own in objects.items()}


def _pictured_text(page: PageObjects) -> Iterator[tuple[Handle, Line]]:
    """`ActualText` in the content that covers no glyph, with the first object that it does cover."""
    objects: dict[StandIn, list[Handle]] = {}
    for obj, marking in page.pictures.items():
        if marking.stand_in:
            objects.setdefault(marking.stand_in, []).append(obj)
    with_glyphs = {marking.stand_in for marking in page.texts.values()} if objects else ()
    for stand_in, own in objects.items():
        if stand_in not in with_glyphs:
            marking, line = page.pictures[own[0]], Line.filling(page.bounds(own), respell(stand_in.text))
            yield own[0], replace(line, keys=marking.keys, artifact=marking.artifact)
