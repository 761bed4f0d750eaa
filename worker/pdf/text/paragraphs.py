"""Where paragraphs end, on a page whose tags do not say."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from ....protocol.patterns import compile_lazily
from ....protocol.text import is_unspaced
from .letters import BULLETS, ends_sentence, is_hangul, is_mid_sentence, is_unfinished
from .line import Line
from .order import LABEL

# As shares of the font's size. Double spacing is a little less than the widest pitch.
_WIDEST_PITCH = 2.6
_USUAL_PITCH = 1.9
_INDENT, _WIDEST_INDENT = 0.7, 3.5
# Longer than most headings and list items.
_LONG_LINE = 20
# A line that could have held the next word by no more than this may still have wrapped.
_SLACK = 1.5
# A paragraph's lines differ by less in size and in pitch.
_TOLERANCE = 1.15
# The lines on each side of a line that show where its column ends.
_NEIGHBOURS = 4
# "Figure 2:", "Tab. 3.1.", "図1 "
_CAPTION = compile_lazily(r"(?:[A-Z]\w{1,11}\.?\s\d[\d.-]*(?::|\. [A-Z])|[図表图] ?\d[\d.-]*[ :：.])")


class Paragraph(Struct, gc=False):
    lines: Sequence[Line]
    room: float = float("inf")
    """How much of the column its last line leaves empty."""

    @property
    def is_indented(self) -> bool:
        return len(self.lines) > 1 and self.lines[0].left - self.lines[1].left > _INDENT * self.lines[0].size

    def is_scrap_beside(self, line: Line) -> bool:
        """Whether it is a caption, a label or a table's row, and no prose like that line."""
        first, last = self.lines[0], self.lines[-1]
        if _CAPTION.match(first.text):
            return True
        if not last.is_level_with(first) or ends_sentence(last.text):
            return False
        return first.width < 0.8 * line.width and not (
            first is last and is_mid_sentence(line.text, first.text)
        )

    def may_go_on_in(self, later: "Paragraph") -> bool:
        """Whether it was cut by the end of a column or page, given that `later` starts the next."""
        last, first = self.lines[-1], later.lines[0]
        if last.is_annotation or first.is_annotation or not (last.is_wide and have_one_size(last, first)):
            return False
        if _starts_item(first, last) or later.is_scrap_beside(last):
            return False
        if is_mid_sentence(last.text, first.text):
            return self.room < last.width
        if later.is_indented or _would_fit(first, self.room):
            return False
        # Where paragraphs are indented, one that is not is none.
        return not ends_sentence(last.text) or (self.is_indented and len(later.lines) > 1)


def have_one_size(one: Line, other: Line) -> bool:
    return one.size < _TOLERANCE * other.size and other.size < _TOLERANCE * one.size


def split_paragraphs(lines: Sequence[Line]) -> Iterator[Paragraph]:
    """The lines are in reading order."""
    for group, before in _evenly_spaced(lines):
        start = 0
        for at in range(1, len(group)):
            if _starts_paragraph(group, at, start):
                yield Paragraph(group[start:at])
                start = at
        last = group[-1]
        above = (line for line in (*before, *group[-_NEIGHBOURS:]) if line.gap_to(last) < 0)
        edge = max((line.right for line in above if have_one_size(line, last)), default=last.right)
        yield Paragraph(group[start:], edge - last.right)


def split_columns(lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    """The lines of one paragraph, divided where it goes on at the top of the next column."""
    start = 0
    for at, (earlier, later) in enumerate(pairwise(lines), 1):
        if later.baseline > earlier.baseline + 2 * earlier.size and earlier.gap_to(later) > 0:
            yield lines[start:at]
            start = at
    yield lines[start:]


def _evenly_spaced(lines: Sequence[Line]) -> Iterator[tuple[Sequence[Line], Sequence[Line]]]:
    """Groups of lines with no space between paragraphs, each with the few lines before a short one."""
    pitches = [float("inf"), *(_pitch(upper, lower) for upper, lower in pairwise(lines)), float("inf")]
    start = 0
    for at in range(1, len(lines) + 1):
        if at == len(lines) or _is_parted(lines[at - 1], lines[at], *pitches[at - 1 : at + 2]):
            yield lines[start:at], lines[max(0, at - _NEIGHBOURS) : start]
            start = at


def _pitch(upper: Line, lower: Line) -> float:
    """From one baseline to the next. Infinite where the second line cannot be a wrap of the first."""
    pitch = (upper.baseline - lower.baseline) / max(upper.size, lower.size)
    follows = (
        0.7 < pitch < _WIDEST_PITCH
        and lower.left < upper.right
        and upper.left < lower.right
        and upper.direction == lower.direction
        and (have_one_size(upper, lower) or (upper.is_wide and is_mid_sentence(upper.text, lower.text)))
    )
    return pitch if follows else float("inf")


def _is_parted(upper: Line, lower: Line, before: float, pitch: float, after: float) -> bool:
    if upper.is_annotation or lower.is_annotation:
        return True
    if pitch > _WIDEST_PITCH:
        return not (upper.is_level_with(lower) and lower.left > upper.left)
    if pitch > _TOLERANCE * min(before, after):
        # A formula or a ruby pushes the lines of one paragraph apart.
        return not (
            upper.is_wide and upper.right > lower.right - upper.size and is_unfinished(upper.text, lower.text)
        )
    return pitch > _USUAL_PITCH and before == after == float("inf") and not upper.is_wide


def _starts_paragraph(group: Sequence[Line], at: int, start: int) -> bool:
    """`start` is where the paragraph so far began."""
    upper, lower = group[at - 1], group[at]
    if upper.is_level_with(lower):
        return False
    if _starts_item(lower, upper):
        return True
    if upper.is_wide and is_mid_sentence(upper.text, lower.text):
        return False
    around = group[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS]
    aligned = (line for line in around if abs(line.left - lower.left) < _WIDEST_INDENT * lower.size)
    room = max(line.right for line in aligned) - upper.right
    if (
        upper.width > _LONG_LINE * upper.size
        and room < upper.width / 5
        and is_unfinished(upper.text, lower.text)
    ):
        return False
    is_justified = upper.is_wide and abs(upper.right - lower.right) < upper.size / 4
    if not is_justified and _would_fit(lower, room):
        return True
    if not ends_sentence(upper.text):
        return not upper.is_wide and upper.baseline - lower.baseline > _USUAL_PITCH * upper.size
    is_indented = at > start + 1 and lower.left - upper.left > _INDENT * lower.size
    return is_indented or not upper.is_wide


def _starts_item(line: Line, upper: Line) -> bool:
    text = line.text.lstrip()
    if text[0] in BULLETS:
        return True
    label = LABEL.match(text)
    if not label or text[label.end() : label.end() + 1].strip():
        return False
    return (
        ends_sentence(upper.text) or bool(LABEL.match(upper.text)) or line.left < upper.left - line.size / 2
    )


def _would_fit(line: Line, room: float) -> bool:
    """Whether the line's first word would have fitted on the line before, which then did not wrap."""
    text = line.text.strip()
    word = 2 if is_unspaced(text[0]) else len(text.split(maxsplit=1)[0]) + is_hangul(text[0])
    return room > min(line.width * word / len(text), line.width) * 1.2 + _SLACK * line.size
