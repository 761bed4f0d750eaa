"""A page's part of the sections, where its layout and not its tags gives the blocks."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ....protocol.results import Heading
from ...reader import Text
from ..text.flow import Flow, paragraphs_of
from ..text.line import Line
from ..text.page_text import Neighbourhood, PageText


class Located(NamedTuple):
    heading: Heading
    lines: range
    """The page's lines that are its title. If there are none, the range starts where its text does."""


def write_untagged(
    page: PageText, headings: Iterable[Located], near: Neighbourhood, flow: Flow
) -> Iterator[Heading | Text]:
    annotations, done = page.annotations_among(page.lines), 0

    def write(start: int, end: int) -> Iterator[Text]:
        """An annotation goes with the line before it."""
        lines: list[Line] = annotations.pop(start, [])
        for at in range(start, end):
            lines += (page.lines[at], *annotations.pop(at + 1, ()))
        for fragment in paragraphs_of(list(filter(near.is_body, lines)), page.index, near.wraps):
            yield from flow.add(fragment)

    for heading, title in sorted(headings, key=lambda each: (each.lines.start, len(each.lines))):
        yield from write(done, title.start)
        yield from flow.end()
        yield heading
        within = [line for at in title[1:] for line in annotations.pop(at, ())]
        done = max(done, title.stop)
        annotations[done] = within + annotations.get(done, [])
    yield from write(done, len(page.lines))
