"""Sections from the tags: the tagged content in logical order, a line per block."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ....protocol.results import Notice, join_fragments
from ....protocol.text import join_lines
from ...reader import Item, Text
from ..content.survey import Content
from ..glyphs.lettering import Lettering, Piece, Run
from ..glyphs.sheet import Sheet
from ..limitation import Limitation
from ..objects import Ref
from ..pages import Page
from ..tags.expansion import Enter, Event, Leave, Marked, expand_all
from ..tags.roles import INLINE
from .tagged import Tagged
from .tagged_page import piece_of


@dataclass(slots=True)
class _Stretch:
    """The part of a line that stands on one page."""

    page: Ref
    hidden: bool
    """It is a heading's own text, or an artifact."""
    pieces: list[Piece] = field(default_factory=list)
    text: str = ""
    place: int | None = None


class TaggedSections:
    """First the tree is laid out as lines, so that each page is then read only once."""

    def __init__(self, tagged: Tagged) -> None:
        """`tagged` has already given the whole document's headings."""
        self._headings = tagged.reported
        self._structure = tagged.structure
        self._context = tagged.structure.context
        self._order: list[Ref | list[_Stretch]] = []
        self._unread: dict[Ref, list[_Stretch]] = {}
        self._line: list[_Stretch] | None = None
        self._hiding = 0
        self._after_label = False
        self._loose: list[Text] = []

    def read(self) -> Iterator[Item]:
        try:
            for events in self._context.guarded(expand_all(self._structure.tree)):
                for event in events:
                    self._lay_out(event)
                yield None
        except Limitation as limitation:
            yield limitation.notice()
        pages: dict[Ref, Page] = {}
        try:
            pages.update((page.ref, page) for page in self._context.guarded(self._context.pages))
        except Limitation as limitation:
            yield self._context.pages.notice(limitation)
        for entry in self._order:
            if isinstance(entry, str):
                fragments = self._headings[entry]
                yield from join_fragments(fragments.values())
                yield Text("", max(fragments))
                continue
            for stretch in entry:
                if stretch.page in pages:
                    yield from self._read_page(pages.pop(stretch.page))
            yield from _texts(entry)
        for page in pages.values():
            yield from self._read_page(page)
        yield from self._loose

    def _lay_out(self, event: Event) -> None:
        if isinstance(event, Marked):
            self._add(event)
        elif isinstance(event, Enter | Leave):
            role, entering = self._structure.tree.role(event.node).name, isinstance(event, Enter)
            if event.ref in self._headings or role == "/Artifact":
                self._hiding += 1 if entering else -1
                self._line = None
                if entering and event.ref in self._headings:
                    self._order.append(event.ref)
            # A list item's label goes with the block after it.
            elif role not in INLINE and not (entering and self._after_label):
                self._line = None
            self._after_label |= role == "/Lbl" and not entering

    def _add(self, marked: Marked) -> None:
        self._after_label = False
        if self._line is None:
            self._line = []
            self._order.append(self._line)
        if not self._line or self._line[-1].page != marked.page:
            self._line.append(_Stretch(marked.page, hidden=self._hiding > 0))
            self._unread.setdefault(marked.page, []).append(self._line[-1])
        self._line[-1].pieces.append(piece_of(marked, self._structure))

    def _read_page(self, page: Page) -> Iterator[Notice | None]:
        try:
            with self._context.reading():
                loose = self._fill(page, self._unread.pop(page.ref, []))
        except Limitation as limitation:
            self._context.diagnostics.check()
            yield limitation.notice(page.place)
            return
        if loose and self._headings:
            message = "Some of the page's text is outside the tags, and so in no section. Try the bookmarks."
            yield Notice("text_unplaced", page.place, message)
        elif loose:  # there is only one section for it to be in
            self._loose.append(Text(loose, page.place))
        yield None

    def _fill(self, page: Page, stretches: list[_Stretch]) -> str:
        """Give each stretch its text. Returns the text that is left over."""
        content = Content(self._context, page)
        in_forms = any(piece.key[0] != page.ref for stretch in stretches for piece in stretch.pieces)
        drawing = Sheet(content, content.survey(exact=in_forms)).draw()
        drawing.reveal_spaces()
        with drawing.characters() as characters:
            lettering = Lettering(drawing, characters)
            left: dict[int, Run] = {run.start: run for run in lettering.runs if not run.label.artifact}
            for stretch in sorted(stretches, key=lambda stretch: not stretch.hidden):
                runs = [run for run in lettering.select(stretch.pieces) if left.pop(run.start, None)]
                stretch.text, stretch.place = "" if stretch.hidden else lettering.text(runs), page.place
            return lettering.text(list(left.values()))


def _texts(line: list[_Stretch]) -> Iterator[Text]:
    written = [stretch for stretch in line if stretch.text]
    if written:
        yield Text(join_lines(stretch.text for stretch in written), written[0].place)
    if len(written) > 1:
        yield Text("", written[-1].place)
    line.clear()
