"""From the lines of a tagged block to its text."""

from collections.abc import Iterator, Mapping, Sequence

from ...reader import Text
from ..tags.blocks import TaggedBlock
from ..text.flow import Fragment, continue_block, finished
from ..text.letters import BULLET, finish, is_unfinished
from ..text.line import enclose
from ..text.paragraphs import Paragraph


class BlockWriter:
    """It holds the latest fragment back, since the next may change its end."""

    def __init__(self) -> None:
        self._held: Text | None = None
        self._latest: Fragment | None = None

    def add(self, block: TaggedBlock, fragments: Mapping[int, Sequence[Fragment]]) -> Iterator[Text]:
        """`fragments` are by their part's place in the block. Parts on one page, such as cells, are one."""
        if not fragments:
            return
        first = min(fragments)
        if not self._goes_on(block, fragments[first][0]):
            yield from self.end()
        between = f"{BULLET} " if first and _has_label(block) else ""  # the bullet is drawn as a shape
        for place, part in enumerate(block.parts):
            between = _add_separator(between, part.before)
            for fragment in fragments.get(place, ()):
                text, page_index, _, rect, _ = fragment.text()
                words = _label(text) if part.is_label and block.kind == "item" else text
                if ended := self._add(
                    Text(words.replace("\t", " "), page_index, block.kind, rect), between, fragment
                ):
                    yield _finished(ended)
                between, self._latest = "", fragment
        if self._held and block.kind == "row":
            self._held = self._held._replace(text=self._held.text + between + block.after)

    def unfinished(self) -> object:
        return self._held and self._latest and (self._held, self._latest.digest())

    def end(self) -> Iterator[Text]:
        held, self._held = self._held, None
        if held:
            yield _finished(held)

    def _add(self, text: Text, between: str, fragment: Fragment) -> Text | None:
        """Gives the fragment that this one ends."""
        held = self._held
        if held is None:
            self._held = text._replace(text=between + text.text) if between else text
            return None
        if not between:
            held, self._held = continue_block(held, text._replace(kind=held.kind), fragment.wraps)
            return held
        if held.page_index == text.page_index and held.rect and text.rect:
            rect = enclose((held.rect, text.rect))
            self._held = Text(held.text + between + text.text, held.page_index, held.kind, rect, held.joint)
            return None
        self._held = text._replace(joint=" " if between == " " else "")
        return held._replace(text=held.text + between)

    def _goes_on(self, block: TaggedBlock, fragment: Fragment) -> bool:
        """Some producers tag each page's share of a paragraph as a paragraph of its own."""
        held, latest = self._held, self._latest
        if not (held and latest and fragment.page_index == latest.page_index + 1):
            return False
        if held.kind in ("row", "note") or block.kind not in (held.kind, "paragraph") or _has_label(block):
            return False
        earlier, later = latest.paragraph.lines, fragment.paragraph.lines
        room = max(line.right for line in earlier) - earlier[-1].right
        is_open = len(earlier) > 1 or is_unfinished(earlier[-1].text, later[0].text)
        return is_open and Paragraph(earlier, room).may_go_on_in(fragment.paragraph)


def _has_label(block: TaggedBlock) -> bool:
    return block.kind == "item" and block.parts[0].is_label


def _add_separator(between: str, more: str) -> str:
    """Tabs add up, and spaces do not."""
    return between.strip(" ") + more if "\t" in more else between or more


def _label(text: str) -> str:
    label = finish(text)
    return BULLET if len(label) == 1 and (label == "o" or not label.isalnum()) else label


def _finished(text: Text) -> Text:
    if text.kind != "row":
        return finished(text)
    return text._replace(text="\t".join(map(finish, text.text.split("\t"))))
