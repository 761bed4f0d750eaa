"""All the text of one page, with as few calls into PDFium as the page allows."""

from collections import Counter
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager
from functools import cached_property

from pikepdf import Dictionary

from ....protocol.patterns import compile_lazily
from .. import pdfium
from ..content.survey import Content
from ..context import Context
from ..objects import Key, array, dictionary
from ..pages import Page
from ..pdfium import Handle
from ..text.boxes import Orientation
from ..text.line import ACROSS, Line
from ..text.page_text import PageText
from ..text.ruby import mark_ruby
from .characters import Characters, quarter_turns
from .extraction import Extraction, picture_boxes
from .loader import PageLoader
from .marks import Marking, Marks
from .page_objects import PageObjects

# In these scripts a gap does not tell whether there is a space: Hebrew to Khmer, CJK and Hangul.
_NEEDS_DRAWN_SPACES = compile_lazily("[\u0590-\u17ff\u3001-\ud7a3]")
_FONT_FILES = ("/FontFile2", "/FontFile3", "/FontFile")
# A page with no more runs than this may have no text but its header and footer.
_FEW_RUNS = 8
# A rule, a frame or a background has fewer.
_SEGMENTS_OF_A_PICTURE = 100


@contextmanager
def read_page(
    context: Context, page: Page, listed: Set[Key] = frozenset(), replaced: Set[Key] = frozenset()
) -> Iterator[tuple[PageText, Extraction]]:
    """The page's text and, until the block ends, its glyphs.

    `listed` is what the tags list on the page, and `replaced` the part of it under an element's `ActualText`.
    """
    content = Content(context, page)
    content.measured.update(mcid for _, mcid in replaced)
    whole = _WholePage(content, listed, replaced)
    extraction, direction = whole.read()
    with extraction:
        text = PageText(
            page.place, whole.box, extraction.runs, Orientation(direction, extraction.right_to_left)
        )
        whole.add_pictures(text)
        mark_ruby(text.runs)
        yield text, extraction


class _WholePage:
    """A walk over all of a page's objects can cost more than its text, so it is made only where needed."""

    def __init__(self, content: Content, listed: Set[Key], replaced: Set[Key]) -> None:
        self._content = content
        self._listed = listed
        self._replaced = replaced
        self.box = content.page.geometry().crop_box
        self._limits = content.context.limits
        self._survey = content.survey(exact=any(owner != content.page.ref for owner, _ in listed))
        self._page = PageLoader(content, self._survey).whole_page()
        self._streams = [content.decode(stream) for stream in content.streams()]
        self._is_walked = False

    def read(self) -> tuple[Extraction, complex]:
        """With the direction in which most of the text runs."""
        turns = pdfium.page_rotation(self._page.handle)
        extraction = self._read(turns)
        direction = _main_direction(extraction.runs)
        is_turned = bool(extraction.runs) and quarter_turns(direction) != turns
        if self._take_shadows_away(extraction.runs) or is_turned:
            extraction.close()
            extraction = self._read(quarter_turns(direction))
        return extraction, direction

    def add_pictures(self, text: PageText) -> None:
        if self._replaced:
            text.has_actual_text, text.pictures = True, picture_boxes(self._objects, self._replaced)
        if len(text.runs) <= _FEW_RUNS:
            text.has_picture = self._survey.has_heavy_artwork or self._draws_picture()

    def _read(self, turns: int) -> Extraction:
        if self._is_walked or self._needs_walk():
            return Extraction.of_objects(self._objects, self._objects.characters(turns))
        usage = self._content.context.usage
        if usage.expects_drawn_spaces and (extraction := self._read_as_expected(turns)):
            return extraction
        characters = Characters(self._page, self._limits, turns)
        text = characters.text()
        if text and (text.isascii() or not _NEEDS_DRAWN_SPACES.search(text)):
            usage.expects_drawn_spaces = False
            return Extraction(characters, text, self._marking_reader())
        if self._objects.inkless:  # PDFium has dropped them
            usage.expects_drawn_spaces = bool(text)
            characters.close()
            characters = self._objects.characters(turns)
        return Extraction.of_objects(self._objects, characters)

    def _read_as_expected(self, turns: int) -> Extraction | None:
        """That spares a first look at the text. Where the page turns out otherwise, it is loaded afresh."""
        objects = self._objects
        characters = objects.characters(turns)
        text = characters.text()
        needing = (found.start() for found in _NEEDS_DRAWN_SPACES.finditer(text))
        if any(characters.object(at) not in objects.inkless for at in needing):
            return Extraction(characters, text, objects.texts.__getitem__, objects)
        characters.close()
        del self._objects
        self._page, self._is_walked = PageLoader(self._content, self._survey).whole_page(), False
        return None

    def _marking_reader(self) -> Callable[[Handle], Marking] | None:
        if not (self._listed or self._holds(b"/Artifact")):
            return None
        owner = self._content.page.ref if self._listed else None
        return Marks(self._page, may_have_actual_text=False).marking_reader(owner)

    @cached_property
    def _objects(self) -> PageObjects:
        self._is_walked = True
        objects = PageObjects(self._page, self._survey, self._limits)
        objects.read_modes()
        objects.reveal_spaces()
        return objects

    def _needs_walk(self) -> bool:
        return (
            bool(self._replaced)
            or len(self._survey.drawings) > 1
            or self._has_actual_text()
            or self._lacks_cjk_font()
        )

    def _lacks_cjk_font(self) -> bool:
        """Where the system has no font to stand in, glyphs have no width, and PDFium drops lone ones."""
        fonts, known = self._content.resources.category("/Font"), self._content.context.usage.fonts_found
        for font in () if fonts is None else fonts.values():
            if isinstance(font, Dictionary) and font.objgen not in known:
                if _lacks_program(font):
                    return True
                known.update([font.objgen] * font.is_indirect)
        return False

    def _holds(self, name: bytes) -> bool:
        return any(name in stream for stream in self._streams)

    def _has_actual_text(self) -> bool:
        lists = self._content.resources.category("/Properties")
        named = () if lists is None else (each for each in lists.values() if isinstance(each, Dictionary))
        return self._holds(b"/ActualText") or any("/ActualText" in each for each in named)

    def _take_shadows_away(self, runs: list[Line]) -> bool:
        """PDFium drops text that repeats other text in the same place, also where that is an artifact."""
        _, bottom, _, top = self.box
        margin = (top - bottom) / 8
        if not self._listed or not any(
            run.artifact and bottom + margin < run.rect[1] < top - margin for run in runs
        ):
            return False
        missing = self._listed - {key for run in runs for key in run.keys}
        texts = self._objects.texts.items() if missing else ()
        if all(missing.isdisjoint(marking.keys) or obj in self._objects.inkless for obj, marking in texts):
            return False
        self._objects.keep_texts(lambda marking: not marking.artifact)
        return True

    def _draws_picture(self) -> bool:
        segments = 0
        for obj in self._objects.pictures:
            is_path = pdfium.object_type(obj) == pdfium.PATH_OBJECT
            segments += pdfium.count_segments(obj) if is_path else _SEGMENTS_OF_A_PICTURE
            if segments >= _SEGMENTS_OF_A_PICTURE:
                return True
        return False


def _lacks_program(font: Dictionary) -> bool:
    for part in array(font, "/DescendantFonts") or ():
        descriptor = dictionary(part, "/FontDescriptor") if isinstance(part, Dictionary) else None
        if descriptor is None or not any(key in descriptor for key in _FONT_FILES):
            return True
    return False


def _main_direction(runs: list[Line]) -> complex:
    if all(run.direction is ACROSS for run in runs):
        return ACROSS
    lengths: Counter[complex] = Counter()
    for run in runs:
        lengths[run.direction] += len(run.text)
    return max(lengths, key=lengths.__getitem__, default=ACROSS)
