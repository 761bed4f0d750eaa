"""PDFium's objects on one page, each labelled with the marked content that it belongs to."""

from collections.abc import Iterator, Set
from itertools import repeat

from ....protocol.codes import Reason
from ....protocol.limits import PdfLimits
from .. import pdfium
from ..content.scanner import Drawn
from ..content.survey import Survey
from ..limitation import Quota
from ..objects import Key, Ref
from ..pdfium import Handle
from .characters import Characters
from .marks import Label, Marks
from .pairing import children, pair


class Drawing:
    def __init__(self, page: pdfium.Page, survey: Survey, limits: PdfLimits) -> None:
        self.page = page
        self._marks = Marks(page)
        self.texts: dict[Handle, Label] = {}
        """In the order of painting."""
        self.pictured: set[Key] = set()
        """The marked content that draws something other than text."""
        self.inkless: set[Handle] = set()
        self._survey = survey
        self._limits = limits
        self._objects = Quota(limits, "objects_per_page")
        self._depth = Quota(limits, "object_depth")
        self._parents: dict[Handle, Handle | None] = {}
        self._forms: set[Handle] = set()
        self._paired: set[Ref] = set()
        self._drawings = [drawn.ref for drawn in survey.drawings]
        self._pairs_forms = survey.is_exact and survey.trusted
        count = pdfium.count_page_objects(page.handle)
        self._objects.check(count)
        self._read(
            None, list(map(pdfium.page_object, repeat(page.handle), range(count))), survey.page, Label(), 0
        )

    def doubt(self, owner: Ref) -> Reason | None:
        """Why the glyphs of the page or of a Form have no one verified place."""
        if owner == self._survey.page.ref:
            return None
        if not self._pairs_forms:
            return "form_untrusted"
        if self._drawings.count(owner) > 1:
            return "form_drawn_twice"
        return None if owner in self._paired else "form_ambiguous"

    def keep_only(self, keys: Set[Key]) -> None:
        self.texts = {obj: label for obj, label in self.texts.items() if not keys.isdisjoint(label.keys)}
        for obj, form in self._parents.items():
            if obj not in self.texts and obj not in self._forms:
                self.page.remove(obj, form)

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

    def characters(self) -> Characters:
        self._marks.hide_actual_text()
        try:
            return Characters(self.page, self._limits)
        finally:
            self._marks.restore_actual_text()

    def with_forms_around(self, obj: Handle | None) -> Iterator[Handle]:
        while obj:
            yield obj
            obj = self._parents.get(obj)

    def _read(
        self, form: Handle | None, objects: list[Handle], drawn: Drawn | None, outer: Label, depth: int
    ) -> None:
        self._objects.charge(len(objects))
        self._parents |= dict.fromkeys(objects, form)
        kinds = list(map(pdfium.object_type, objects))
        forms = [obj for obj, kind in zip(objects, kinds, strict=True) if kind == pdfium.FORM_OBJECT]
        pairs = pair(forms, drawn.forms) if forms and drawn and self._pairs_forms else {}
        labels = self._labels(objects, drawn.ref if drawn else None, outer)
        for obj, kind, label in zip(objects, kinds, labels, strict=True):
            if kind == pdfium.TEXT_OBJECT:
                self.texts[obj] = label
            elif kind == pdfium.FORM_OBJECT:
                self._depth.check(depth + 1)
                self._forms.add(obj)
                self._read(obj, children(obj), self._first_drawing(pairs.get(obj)), label, depth + 1)
            else:
                self.pictured |= label.keys

    def _labels(self, objects: list[Handle], owner: Ref | None, outer: Label) -> Iterator[Label]:
        # Objects in one marked sequence share their innermost mark, so each sequence is read once.
        known: dict[Handle, Label] = {}
        for obj, depth in zip(objects, map(pdfium.count_marks, objects), strict=True):
            if depth <= 0:
                yield outer
                continue
            innermost = pdfium.object_mark(obj, depth - 1)
            if innermost not in known:
                known[innermost] = self._marks.label(obj, owner, outer)
            yield known[innermost]

    def _first_drawing(self, drawn: Drawn | None) -> Drawn | None:
        """A Form that is drawn again gives its text once."""
        if drawn is None or (drawn.ref in self._paired and drawn.opened):
            return None
        self._paired.add(drawn.ref)
        return drawn
