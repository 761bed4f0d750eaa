"""Undoing line wraps. Where a wrap can be read in two ways, the pages around it decide."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

from ....protocol.patterns import compile_lazily
from ....protocol.replies import Joint
from ....protocol.text import UNSPACED, is_unspaced
from ...normalization import SOFT_HYPHEN
from .letters import finish, is_hangul
from .line import Line

_HYPHENS = "-\u2010"
# A word may be cut here with no hyphen, and goes on with no space.
_BREAKS_AFTER = re.compile(r"(?:\S[–—]|[^\s/]/|://)$")
# Thai, Lao, Myanmar and Khmer wrap between words, but put no space there.
_SOUTH_EAST_ASIAN = compile_lazily("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{2}")
# The scripts before this one all put spaces between words.
_THAI = "\u0e00"
_LAST_WORD = re.compile(r"[\w\-\u2010]*$")
_FIRST_WORD = re.compile(r"[\w\-\u2010]*")
_HYPHENATED = re.compile(r"\b([^\W\d]+)-\n([^\W\d]+)")
_LONGEST_WORD = 48


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


# "pre- and post-war": the hyphen stands for a part that is left out.
_CONJUNCTIONS = _words("and or und oder bzw sowie och eller og")
# With no other evidence, these are parts of compounds and not syllables.
_COMPOUND_STARTS = _words(
    "well self non cross third high low long short half so ill real open two three full"
)
_COMPOUND_ENDS = _words("based known specific related level party defined oriented driven friendly free like")

# So few wraps show no habit.
_FEW_WRAPS = 5
# A typesetter that hyphenates does so on more of its lines than this.
_HYPHENATION_RATE = 0.03

_CJK_THEN_LATIN = compile_lazily(f"{UNSPACED}( ?)[A-Za-z0-9]")
_CJK_WRAP = compile_lazily(f"{UNSPACED}( *)\n")
_KOREAN_WRAP = compile_lazily("([\uac00-\ud7a3])( ?)\n(?=[\uac00-\ud7a3])")
# Particles and verb endings, which end a Korean word far more often than they stand inside one.
_KOREAN_ENDINGS = "은는을를의에와과로며고및등할된한면게서도나"


class Wraps:
    def __init__(self, pages: Iterable[str] = ()) -> None:
        """`pages` is the text around the wraps, with line feeds. It is read only when needed."""
        self._pages = pages

    def join(self, lines: Iterable[Line]) -> str:
        """The end is left as it is drawn, since the text may go on in another column."""
        parts: list[str] = []
        earlier = None
        for line in lines:
            if earlier:
                parts[-1:] = (
                    (parts[-1], " ") if line.is_level_with(earlier) else self.mend(parts[-1], line.text)
                )
            parts.append(line.text)
            earlier = line
        return "".join(parts)

    def paragraph(self, lines: Iterable[Line]) -> str:
        return finish(self.join(lines))

    def mend(self, before: str, after: str) -> tuple[str, Joint]:
        """The text before a wrap, less a hyphen that only the wrap needed, and what stands for the wrap."""
        end, start = before.rstrip(), after.lstrip()
        last, first = end[-1:], start[:1]
        if last.isalnum() and last < _THAI and first < _THAI:  # nearly every wrap
            return before, " "
        if last == SOFT_HYPHEN or (last in _HYPHENS and end[-2:-1].strip(_HYPHENS + " ")):
            return self._mend_hyphen(end, start)
        is_drawn = end != before or start != after
        if is_drawn and is_unspaced(last) and is_unspaced(first) and self._pads_lines:
            return end, ""
        return before, " " if is_drawn or self._stands_for_space(end, start) else ""

    def _stands_for_space(self, end: str, start: str) -> bool:
        last, first = end[-1:], start[:1]
        if is_unspaced(last) or is_unspaced(first):
            cjk = [side for side in (last, first) if is_unspaced(side)]
            return len(cjk) == 1 and cjk[0].isalnum() and self._spaces_cjk_from_latin
        if is_hangul(first) and (is_hangul(last) or last.isalnum() or last == ")"):
            return self._parts_korean_words(end, start)
        return not (_SOUTH_EAST_ASIAN.match(last + first) or _BREAKS_AFTER.search(end[-3:]))

    def _mend_hyphen(self, end: str, start: str) -> tuple[str, Joint]:
        head, tail = _match(_LAST_WORD, end[-_LONGEST_WORD:-1]), _match(_FIRST_WORD, start[:_LONGEST_WORD])
        if end[-1] == SOFT_HYPHEN:
            return end[:-1], ""
        if tail in _CONJUNCTIONS and not self._has(head.lower() + tail):
            return end, " "
        return end[:-1] if self._is_one_word(head, tail) else end, ""

    def _is_one_word(self, head: str, tail: str) -> bool:
        """Whether the hyphen between these two was put there for the wrap."""
        *earlier, head = re.split("[-\u2010]", head)
        tail, *later = re.split("[-\u2010]", tail)
        if not (head[-2:].isalpha() and tail[:1].isalpha() and len(head) > 1) or is_unspaced(tail[0]):
            return False
        same_case = head[-1].isupper() == tail[0].isupper()
        head, tail = head.lower(), tail.lower()
        if f"{head}-{tail}" in self._prose:
            return False
        if self._has(head + tail) or (same_case and self._has(head + tail[:4])):
            return True
        if not same_case or head in _COMPOUND_STARTS or tail in _COMPOUND_ENDS:
            return False
        words = sum(len(part) > 2 and self._has(f"{part} ") for part in (head, tail))
        if earlier or later:
            is_link = self._has(f"{head if earlier else tail} ")  # as in "peer-to-peer"
            return not (words or is_link) and self._hyphenates
        return words == 0 or (self._hyphenates and not (words == 2 and min(len(head), len(tail)) > 3))

    def _parts_korean_words(self, end: str, start: str) -> bool:
        """Korean wraps at spaces and inside words alike."""
        if self._draws_korean_wraps:
            return False
        if self._keeps_korean_words_whole:
            return True
        head, tail = end[-_LONGEST_WORD:].split()[-1], start[:_LONGEST_WORD].split()[0]
        joined, parted = (self._prose.count(f"{head[-2:]}{space}{tail[:2]}") for space in ("", " "))
        if joined == parted:
            joined, parted = (self._prose.count(f"{head[-1]}{space}{tail[0]}") for space in ("", " "))
        if joined == parted:
            return (
                not is_hangul(head[-1])
                or head[-1] in _KOREAN_ENDINGS
                or self._has(f"{head} ")
                or self._has(f"{tail} ")
            )
        return parted > joined

    def _has(self, start_of_word: str) -> bool:
        return f" {start_of_word}" in self._prose

    @cached_property
    def _texts(self) -> list[str]:
        return list(self._pages)

    @cached_property
    def _text(self) -> str:
        return "\n".join(self._texts)

    @cached_property
    def _prose(self) -> str:
        """A word that starts a line may be the rest of another, so `_has` does not find it."""
        return "\n".join(map(_as_prose, self._texts))

    @cached_property
    def _hyphenates(self) -> bool:
        cuts = _HYPHENATED.findall(self._prose) if "-\n" in self._prose else []
        return len(cuts) > _HYPHENATION_RATE * self._prose.count("\n") or any(
            self._has(head + tail) for head, tail in cuts
        )

    @cached_property
    def _spaces_cjk_from_latin(self) -> bool:
        spaces = _CJK_THEN_LATIN.findall(self._text)
        return 2 * spaces.count(" ") >= len(spaces)

    @cached_property
    def _draws_korean_wraps(self) -> bool:
        """Whether a wrap at a space shows that space, as Word's does."""
        wraps = _KOREAN_WRAP.findall(self._text)
        return 5 * sum(bool(space) for _, space in wraps) > len(wraps)

    @cached_property
    def _keeps_korean_words_whole(self) -> bool:
        """Half of all words end in one of the endings, and a quarter of all syllables are one."""
        wraps = _KOREAN_WRAP.findall(self._text)
        endings = sum(last in _KOREAN_ENDINGS for last, _ in wraps)
        return len(wraps) > _FEW_WRAPS and endings > 0.37 * len(wraps)

    @cached_property
    def _pads_lines(self) -> bool:
        """Whether CJK lines end in a space as a rule, which then says nothing."""
        spaces = _CJK_WRAP.findall(self._text)
        return len(spaces) > _FEW_WRAPS and 3 * spaces.count("") < len(spaces)


@lru_cache(maxsize=8)
def _as_prose(page: str) -> str:
    """Each page is asked about by all its neighbours."""
    return page.lower().replace("\u2010", "-").replace(", ", " ").replace(". ", " ").replace("(", " ")


def _match(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.search(text)
    return found[0] if found else ""
