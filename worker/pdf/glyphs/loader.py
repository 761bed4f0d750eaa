"""What PDFium is given for a page: an excerpt, the page less its heavy artwork, or the page itself."""

from collections.abc import Callable, Iterable
from operator import attrgetter

from pikepdf import Dictionary, Name

from .. import pdfium
from ..content.scanned import Scanned
from ..content.scanner import STANDS_FOR_TEXT
from ..content.survey import Content, Survey
from ..excerpt.copies import Copy, with_content
from ..excerpt.cutter import SETS_FONT
from ..limitation import Quota
from ..objects import dictionary
from ..writing import Id
from .page_objects import PageObjects


class PageLoader:
    def __init__(self, content: Content, survey: Survey, excerpt: bytes | None = None) -> None:
        self._context = content.context
        self._limits = content.context.limits
        self._content = content
        self._survey = survey
        self._excerpt = excerpt

    def load_objects(self) -> PageObjects:
        if staged := self._stage_excerpt():
            return PageObjects(staged, self._survey, self._limits)
        objects = PageObjects(self._load(), self._survey, self._limits)
        # The headings are read without the rest, but the quota is on all of the page's characters.
        if self._survey.may_pass_character_quota:
            with objects.characters():
                pass
        return objects

    def whole_page(self) -> pdfium.LoadedPage:
        """The page with all its text, for work that needs no marks."""
        return self.load_objects().page if self._survey.may_pass_object_quotas else self._load()

    def _load(self) -> pdfium.LoadedPage:
        if self._survey.has_heavy_artwork and (lightened := self._stage_lightened()):
            return lightened
        self._check_repeats(self._survey.total(lambda stream: len(stream.data)), self._survey.root.calls)
        if self._is_bound_on_the_right() and (
            copy := self._stage(self._survey, self._survey.times_drawn, attrgetter("data"))
        ):
            return copy
        return self._context.original.load(self._content.page.place)

    def _check_repeats(self, size: int, calls: int) -> None:
        """PDFium reads a Form again for each drawing, and cannot be stopped while it loads a page."""
        Quota(self._limits, "objects_per_page").check(calls)
        Quota(self._limits, "page_content_bytes").check(size if calls else 0)

    def _stage_excerpt(self) -> pdfium.LoadedPage | None:
        if self._excerpt is None or self._content.resources.sets_fonts_with_gs():
            return None
        named = {
            name: self._content.resources.find("/Font", name) for name in SETS_FONT.findall(self._excerpt)
        }
        fonts = {name: font for name, font in sorted(named.items()) if isinstance(font, Dictionary)}
        if any(map(_draws_from_the_page, fonts.values())):
            return None
        written = b"".join(b"%b %b" % (name, font.unparse()) for name, font in fonts.items())
        with self._context.diagnostics.excusing_losses():
            return self._context.stage.load(
                self._excerpt, b"/MediaBox[0 0 1 1]/Resources<</Font<<%b>>>>" % written, {}
            )

    def _stage_lightened(self) -> pdfium.LoadedPage | None:
        survey = self._survey if self._survey.is_exact else self._content.survey(exact=True)
        if not self._can_lighten(survey):
            return None
        times = survey.times_drawn_lightened
        self._check_repeats(
            sum(count * len(stream.lightened) for stream, count in times.items()), times.total() - 1
        )
        return self._stage(survey, times, attrgetter("lightened"))

    def _is_bound_on_the_right(self) -> bool:
        """In such a book PDFium reverses the words of every line, whatever their script. A copy is spared."""
        preferences = dictionary(self._context.catalog, "/ViewerPreferences")
        return preferences is not None and preferences.get("/Direction") == Name.R2L

    def _stage(
        self, survey: Survey, streams: Iterable[Scanned], content_of: Callable[[Scanned], bytes]
    ) -> pdfium.LoadedPage | None:
        forms: dict[Id, Copy] = {
            form.drawn.obj.objgen: with_content(form.drawn.obj, content_of(form))
            for form in streams
            if form is not survey.root
        }
        with self._context.diagnostics.excusing_losses():
            return self._context.light_stage.load(content_of(survey.root), self._page_entries(), forms)

    def _can_lighten(self, survey: Survey) -> bool:
        """`ActualText` can stand in for artwork, whose box is then the text's."""
        streams = survey.times_drawn
        return (
            survey.trusted
            and any(stream.drawn.artwork for stream in streams)
            and len({stream.drawn.ref for stream in streams}) == len(streams)
            and survey.page.illustrated.isdisjoint({*self._content.measured, STANDS_FOR_TEXT})
            and not any(form.illustrated for form in survey.drawings[1:])
            and not any(stream.resources.sets_fonts_with_gs() for stream in streams)
        )

    def _page_entries(self) -> bytes:
        geometry, resources = self._content.page.geometry(), self._content.resources.own
        boxes = b"/MediaBox[%f %f %f %f]/CropBox[%f %f %f %f]" % (*geometry.media_box, *geometry.crop_box)
        written = b"<<>>" if resources is None else resources.unparse()
        return b"%b/Rotate %d/Resources %b" % (boxes, geometry.rotate, written)


def _draws_from_the_page(font: Dictionary) -> bool:
    """The glyphs of a Type 3 font that has no resources use the page's."""
    return font.get("/Subtype") == Name.Type3 and not isinstance(font.get("/Resources"), Dictionary)
