"""A page's text as words, each with its rectangle and with what stands before it."""

from collections.abc import Iterator

from ....protocol.patterns import compile_lazily
from ....protocol.replies import Joint
from ....protocol.text import UNSPACED
from ...reader import Item, Text
from ..context import Context
from ..limitation import Limitation
from ..sources.page_reader import page_without_text
from ..text.flow import Fragment, finished, paragraphs_of
from ..text.line import Line
from ..text.wraps import Wraps
from .layer import read_layer
from .line_boxes import LineBoxes

# A CJK character with its voicing mark or variation selector, or else all up to the next one or to a space.
_WORD = compile_lazily(
    f"( ?)({UNSPACED}[\u3099\u309a\uff9e\uff9f\ufe00-\ufe0f\U000e0100-\U000e01ef]*|[^ {UNSPACED[1:]}+)"
)


def read_words(context: Context, page_index: int) -> Iterator[Item]:
    try:
        with read_layer(context, page_index) as layer:
            paragraphs = [
                (fragment, list(map(layer.boxes, fragment.paragraph.lines)))
                for fragment in paragraphs_of(layer.lines, page_index, layer.wraps())
            ]
    except Limitation as limitation:
        yield limitation.notice(page_index)
        return
    if layer.is_only_a_picture:
        yield page_without_text(page_index)
    for fragment, boxes in paragraphs:
        yield from _words(fragment, boxes)


def _words(fragment: Fragment, boxes: list[LineBoxes]) -> Iterator[Text]:
    lines, page_index, wraps = fragment.paragraph.lines, fragment.page_index, fragment.wraps
    joint: Joint = "\n"
    for line, own_boxes, following in zip(lines, boxes, [*lines[1:], None], strict=True):
        kept, after = _end_of(line, following, wraps)
        start = 0
        for space, word in _WORD.findall(finished(Text(kept, joint=joint)).text):
            end = start + len(word)
            yield Text(word, page_index, rect=own_boxes.around(start, end), joint=space if start else joint)
            start = end
        joint = after


def _end_of(line: Line, following: Line | None, wraps: Wraps) -> tuple[str, Joint]:
    if following is None or following.is_level_with(line):
        return line.text, " "
    return wraps.mend(line.text, following.text)
