"""One page's text, and the pages around it."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from ....protocol.values import Rect
from ..objects import Key
from .boxes import Orientation, places_among
from .line import ACROSS, COLUMN_GAP, Line, merge_runs, project
from .margins import WIDE_MARGIN, Margins
from .order import arrange
from .wraps import Wraps

# What looks across pages looks at so many on each side, so it does not depend on where a reading starts.
PAGES_AROUND = 3
# Characters of a page in which its neighbours look up words. A dense page has 10,000.
_MOST_EVIDENCE = 20_000
# A value is looked for among so many lines with the same text.
_MOST_TWINS = 64


class PageText:
    """Plain values, which outlive PDFium's page."""

    def __init__(self, index: int, box: Rect, runs: list[Line], orientation: Orientation) -> None:
        self.index = index
        self.box = box
        self.runs = runs
        """In the order of painting."""
        self.orientation = orientation
        self.annotations: list[Line] = []
        """The values of form fields, and text that was typed onto the page."""
        self.pictures: dict[Key, Rect] = {}
        """Where tagged content draws something other than text. Only known where it matters."""
        self.heading_points: list[Rect] = []
        """Where bookmarks point, which helps to find columns. Set it before `lines` is read."""
        self.has_actual_text = False
        """Whether an element's `ActualText` stands in for something on it."""
        self.has_picture = False
        """Only known where the page has next to no text."""

    @classmethod
    def empty(cls, index: int) -> "PageText":
        return cls(index, (0, 0, 1, 1), [], Orientation(ACROSS, right_to_left=False))

    def add_annotations(self, lines: Iterable[Line]) -> None:
        """A form that was flattened may show a value in its content too."""
        shown = [line for line in lines if line.text]
        painted: dict[str, list[Rect]] = {}
        for line in self.painted if shown else ():
            painted.setdefault(line.text.strip(), []).append(line.rect)
        self.annotations = [
            line
            for line in shown
            if not any(_meet(line.rect, rect) for rect in painted.get(line.text, ())[:_MOST_TWINS])
        ]

    def annotations_among(self, lines: Sequence[Line]) -> dict[int, list[Line]]:
        """By the line before which they are read. The lines are some of the page's, in reading order."""
        annotations = sorted(self.annotations, key=lambda line: (-line.rect[3], line.rect[0]))
        boxes = [self.orientation.box(line.rect) for line in lines] if annotations else []
        own = [self.orientation.box(annotation.rect) for annotation in annotations]
        before: dict[int, list[Line]] = {}
        for place, annotation in zip(places_among(boxes, own), annotations, strict=True):
            before.setdefault(place, []).append(annotation)
        return before

    def is_near_edge(self, line: Line, margin: float = WIDE_MARGIN) -> bool:
        """Whether it stands as high or as low as a running header or footer may."""
        _, bottom, _, top = project(self.box, line.direction)
        return min(top - line.baseline, line.baseline - bottom) < margin * (top - bottom)

    @cached_property
    def lines(self) -> list[Line]:
        """In reading order, with running headers and artifacts."""
        return arrange(self.painted, self.orientation, self.box, self.heading_points)

    @cached_property
    def painted(self) -> list[Line]:
        """The lines in the order of painting."""
        return merge_runs(self.runs, self.orientation.right_to_left, COLUMN_GAP)

    @cached_property
    def plain(self) -> str:
        return "\n".join(line.text for line in self.painted)[:_MOST_EVIDENCE]

    @cached_property
    def margins(self) -> Margins:
        return Margins(self.runs, self.box, self.orientation, self.index)


class Neighbourhood:
    """A page among those near it, which tell what it cannot tell alone."""

    def __init__(self, page: PageText, around: list[PageText]) -> None:
        self.wraps = Wraps(other.plain for other in around)
        running = page.margins.running([other.margins for other in around])
        self._running = {span.start for line in running for span in line.spans}

    def is_body(self, line: Line) -> bool:
        """Whether it is neither an artifact nor a running header or footer."""
        return not (line.artifact or (line.spans and line.spans[0].start in self._running))


def _meet(one: Rect, other: Rect) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
