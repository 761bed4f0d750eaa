"""A page's text as words, each with its rectangle and with what stands before it."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from ....protocol.replies import Joint
from ....protocol.text import UNSPACED
from ...reader import Item, Text
from ..context import Context
from ..limitation import Limitation
from ..sources.page_reader import page_without_text
from ..text.flow import finished
from ..text.line import Line
from ..text.paragraphs import split_paragraphs
from ..text.wraps import Wraps
from .layer import Layer, read_layer

# A CJK character with its voicing mark or variation selector, or else all up to the next one or to a space.
_WORD = re.compile(f"( ?)({UNSPACED}[\u3099\u309a\ufe00-\ufe0f\U000e0100-\U000e01ef]*|[^ {UNSPACED[1:]}+)")


def read_words(context: Context, page_index: int) -> Iterator[Item]:
    try:
        with read_layer(context, page_index) as layer:
            wraps = layer.wraps()
            paragraphs = split_paragraphs(layer.lines)
            words = [word for each in paragraphs for word in _words(each.lines, layer, wraps, page_index)]
    except Limitation as limitation:
        yield limitation.notice(page_index)
        return
    if layer.is_only_a_picture:
        yield page_without_text(page_index)
    yield from words


def _words(paragraph: Sequence[Line], layer: Layer, wraps: Wraps, page_index: int) -> Iterator[Text]:
    joint: Joint = "\n"
    for line, following in zip_longest(paragraph, paragraph[1:]):
        kept, after = _end_of(line, following, wraps)
        boxes, start = layer.boxes(line), 0
        for space, word in _WORD.findall(finished(Text(kept, joint=joint)).text):
            end = start + len(word)
            yield Text(word, page_index, rect=boxes.around(start, end), joint=space if start else joint)
            start = end
        joint = after


def _end_of(line: Line, following: Line | None, wraps: Wraps) -> tuple[str, Joint]:
    if following is None or following.is_level_with(line):
        return line.text, " "
    return wraps.mend(line.text, following.text)
