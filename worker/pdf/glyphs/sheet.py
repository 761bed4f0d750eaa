"""What PDFium is given for a page: an excerpt where there is one, else the page in the file."""

from pikepdf import Dictionary

from .. import pdfium
from ..content.excerpt import SETS_FONT
from ..content.survey import Content, Survey
from .drawing import Drawing


class Sheet:
    def __init__(self, content: Content, survey: Survey, excerpt: bytes | None = None) -> None:
        self._limits = content.context.limits
        self._content = content
        self._survey = survey
        self._excerpt = None if excerpt is None or self._sets_fonts_with_gs() else excerpt
        self._fonts = self._write_fonts(excerpt) if excerpt else b"<<>>"

    def draw(self) -> Drawing:
        if staged := self._stage():
            return Drawing(staged, self._survey, self._limits)
        drawing = Drawing(self._load_original(), self._survey, self._limits)
        # The headings are read without the rest, but the quota is on all of the page's characters.
        if self._survey.may_pass_character_quota:
            with drawing.characters():
                pass
        return drawing

    def whole_page(self) -> pdfium.Page:
        """The page as it is, for work that needs no marks."""
        return self.draw().page if self._survey.may_pass_object_quotas else self._load_original()

    def _load_original(self) -> pdfium.Page:
        return self._content.context.original.load(self._content.page.place)

    def _stage(self) -> pdfium.Page | None:
        if self._excerpt is None:
            return None
        context = self._content.context
        with context.diagnostics.excusing_losses():
            return context.stage.load(self._excerpt, self._fonts)

    def _write_fonts(self, excerpt: bytes) -> bytes:
        fonts = (
            (name, self._content.resources.find("/Font", name)) for name in set(SETS_FONT.findall(excerpt))
        )
        entries = sorted(
            b"%b %b" % (name, font.unparse()) for name, font in fonts if isinstance(font, Dictionary)
        )
        return b"<<%b>>" % b"".join(entries)

    def _sets_fonts_with_gs(self) -> bool:
        states = self._content.resources.category("/ExtGState")
        return states is not None and any(
            isinstance(state, Dictionary) and "/Font" in state for state in states.values()
        )
