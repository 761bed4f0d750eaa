"""Paragraphs that go on in the next column or on the next page."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ...reader import Text
from .letters import BULLET, BULLETS, ends_sentence, finish
from .line import Line, enclose
from .paragraphs import Paragraph, have_one_size, split_paragraphs
from .wraps import Wraps

# More notes and captions than this do not stand in the middle of one sentence.
_MOST_ASIDES = 64
# As a share of the body's size.
_NOTE_SIZE = 0.93
# Bullets that mean nothing else. A tick or a box may be an answer, and Japanese types the rest as text.
_PLAIN_BULLETS = frozenset(BULLETS) - frozenset("✓✔□■○●◆◇・·")


class Fragment(Struct, gc=False):
    paragraph: Paragraph
    page_index: int
    wraps: Wraps

    def text(self) -> Text:
        """Its end is still as it is drawn."""
        lines = self.paragraph.lines
        return Text(
            self.wraps.join(lines), self.page_index, "paragraph", enclose([line.rect for line in lines])
        )

    def digest(self) -> object:
        """Plain values that tell it from any other."""
        return self.text(), self.paragraph.room


class Flow:
    """Takes a section's paragraphs in reading order. Notes that interrupt one come out after it."""

    def __init__(self) -> None:
        self._open: Fragment | None = None
        self._text = Text("")
        self._asides: list[Fragment] = []

    def add(self, fragment: Fragment) -> Iterator[Text]:
        if self._open and _goes_on(self._open, fragment):
            earlier, self._text = continue_block(self._text, fragment.text(), fragment.wraps)
            self._open = fragment
            yield finished(earlier)
        elif self._open and len(self._asides) < _MOST_ASIDES and _may_interrupt(self._open, fragment):
            self._asides.append(fragment)
        else:
            yield from self.end()
            self._open, self._text = fragment, fragment.text()

    def unfinished(self) -> object:
        return self._open and (self._text, [fragment.digest() for fragment in (self._open, *self._asides)])

    def end(self) -> Iterator[Text]:
        asides, self._asides = self._asides, []
        if self._open:
            self._open = None
            yield finished(self._text)
        # The notes, too, may go on from one page to the next.
        if asides:
            flow = Flow()
            for aside in asides:
                yield from flow.add(aside)
            yield from flow.end()


def paragraphs_of(lines: Sequence[Line], page_index: int, wraps: Wraps) -> Iterator[Fragment]:
    """The readings of ruby come last, together."""
    for paragraph in split_paragraphs([line for line in lines if not line.is_ruby]):
        yield Fragment(paragraph, page_index, wraps)
    if ruby := [replace(line, text=f"{line.text} ", is_annotation=True) for line in lines if line.is_ruby]:
        yield Fragment(Paragraph(ruby), page_index, Wraps())


def continue_block(earlier: Text, later: Text, wraps: Wraps) -> tuple[Text, Text]:
    """Two fragments of one block."""
    text, joint = wraps.mend(earlier.text, later.text)
    return earlier._replace(text=text), later._replace(joint=joint)


def finished(block: Text) -> Text:
    text = finish(block.text)
    if (
        block.joint == "\n"
        and len(text) > 1
        and text[0] in (BULLETS if block.kind == "item" else _PLAIN_BULLETS)
    ):
        text = f"{BULLET} {text[1:].lstrip()}"
    return block if text is block.text else block._replace(text=text)


def _goes_on(earlier: Fragment, later: Fragment) -> bool:
    return _starts_column(earlier, later) and earlier.paragraph.may_go_on_in(later.paragraph)


def _starts_column(earlier: Fragment, later: Fragment) -> bool:
    if later.page_index != earlier.page_index:
        return later.page_index == earlier.page_index + 1
    last, first = earlier.paragraph.lines[-1], later.paragraph.lines[0]
    return first.baseline > last.baseline + last.size and first.left > last.right


def _may_interrupt(earlier: Fragment, later: Fragment) -> bool:
    """Whether it can be a footnote or a caption between two fragments of a paragraph."""
    last, first = earlier.paragraph.lines[-1], later.paragraph.lines[0]
    if later.page_index > earlier.page_index + 1 or not last.is_wide or ends_sentence(last.text):
        return False
    if earlier.paragraph.room > last.width / 4:
        return False
    is_scrap = have_one_size(last, first) and later.paragraph.is_scrap_beside(last)
    return first.size < _NOTE_SIZE * last.size or is_scrap
