"""PDFium's objects on one page, each with the marked content that it belongs to."""

from collections.abc import Callable, Iterable, Iterator
from itertools import repeat

from ....protocol.codes import Reason
from ....protocol.limits import PdfLimits
from ....protocol.values import Rect
from .. import pdfium
from ..content.scanner import Drawn
from ..content.survey import Survey
from ..limitation import Quota
from ..objects import Ref
from ..pdfium import Handle
from .characters import FAR, Characters
from .marks import Marking, Marks
from .pairing import children, pair


class PageObjects:
    def __init__(self, page: pdfium.LoadedPage, survey: Survey, limits: PdfLimits) -> None:
        self.page = page
        self._marks = Marks(page)
        self.texts: dict[Handle, Marking] = {}
        """In the order of painting."""
        self.pictures: dict[Handle, Marking] = {}
        """Images, paths and shadings."""
        self.invisible: set[Handle] = set()
        """Text that is not painted, as an OCR layer is. It is noted before objects are restyled."""
        self.inkless: set[Handle] = set()
        self._survey = survey
        self._limits = limits
        self._objects = Quota(limits, "objects_per_page")
        self._depth = Quota(limits, "object_depth")
        self._parents: dict[Handle, Handle | None] = {}
        self._paired: set[Ref] = set()
        self._pairs_forms = survey.is_exact and survey.trusted
        count = pdfium.count_page_objects(page.handle)
        self._objects.check(count)
        self._read(
            None, list(map(pdfium.page_object, repeat(page.handle), range(count))), survey.page, Marking(), 0
        )

    def doubt(self, owner: Ref) -> Reason | None:
        """Why the glyphs of the page or of a Form have no one verified place."""
        if owner == self._survey.page.ref:
            return None
        if not self._pairs_forms:
            return "form_untrusted"
        if self._survey.is_drawn_twice(owner):
            return "form_drawn_twice"
        return None if owner in self._paired else "form_ambiguous"

    @property
    def has_actual_text(self) -> bool:
        return self._marks.has_actual_text

    def keep_texts(self, wanted: Callable[[Marking], bool]) -> None:
        """Take all other text off the page."""
        for obj in [obj for obj, marking in self.texts.items() if not wanted(marking)]:
            del self.texts[obj]
            self.page.remove(obj, self._parents[obj])

    def read_modes(self) -> dict[Handle, int]:
        """How each text object is painted. It also notes which are invisible."""
        modes = dict(zip(self.texts, map(pdfium.text_mode, self.texts), strict=True))
        if pdfium.INVISIBLE_TEXT in modes.values():
            self.invisible = {obj for obj, mode in modes.items() if mode == pdfium.INVISIBLE_TEXT}
        return modes

    def reveal_spaces(self) -> None:
        """PDFium drops a text object that has no width, as a lone space has, and then guesses at spaces.

        An outline gives the object a width, and leaves the glyphs' own boxes as they are.
        """
        sides = pdfium.bounds(self.texts)
        self.inkless = {
            obj
            for obj, left, right in zip(self.texts, sides[::4], sides[2::4], strict=True)
            if right - left < 0.01
        }
        for obj in self.inkless:
            pdfium.restyle(obj, pdfium.STROKED_TEXT)

    def characters(self, quarter_turns: int = 0) -> Characters:
        self._marks.hide_actual_text()
        try:
            return Characters(self.page, self._limits, quarter_turns)
        finally:
            self._marks.restore_actual_text()

    def painted(self) -> Iterable[Handle]:
        """Every object, in the order of painting within its page or Form."""
        return self._parents.keys()

    def bounds(self, objects: Iterable[Handle]) -> Rect:
        """PDFium measures an object in a Form in the Form's own space, so the whole Form stands for it."""
        sides = pdfium.bounds([[*self.with_forms_around(obj)][-1] for obj in objects])
        if not abs(sum(sides)) < FAR:
            return 0, 0, 0, 0
        return min(sides[0::4]), min(sides[1::4]), max(sides[2::4]), max(sides[3::4])

    def with_forms_around(self, obj: Handle | None) -> Iterator[Handle]:
        while obj:
            yield obj
            obj = self._parents.get(obj)

    def _read(
        self, form: Handle | None, objects: list[Handle], drawn: Drawn | None, outer: Marking, depth: int
    ) -> None:
        self._objects.charge(len(objects))
        self._parents |= dict.fromkeys(objects, form)
        kinds = list(map(pdfium.object_type, objects))
        forms = [obj for obj, kind in zip(objects, kinds, strict=True) if kind == pdfium.FORM_OBJECT]
        pairs = pair(forms, drawn.forms) if drawn and drawn.forms and self._pairs_forms else {}
        markings = map(self._marks.marking_reader(drawn.ref if drawn else None, outer), objects)
        for obj, kind, marking in zip(objects, kinds, markings, strict=True):
            if kind == pdfium.TEXT_OBJECT:
                self.texts[obj] = marking
            elif kind == pdfium.FORM_OBJECT:
                self._depth.check(depth + 1)
                self._read(obj, children(obj), self._first_drawing(pairs.get(obj)), marking, depth + 1)
            else:
                self.pictures[obj] = marking

    def _first_drawing(self, drawn: Drawn | None) -> Drawn | None:
        """A Form that is drawn again gives its text once."""
        if drawn is None or (drawn.ref in self._paired and drawn.opened):
            return None
        self._paired.add(drawn.ref)
        return drawn
