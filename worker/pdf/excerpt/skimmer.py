"""Passing over content at the speed of a regular expression.

The patterns match only what they fully understand, and only what is far inside the token quotas. Whatever
they stop at goes to the tokenizer, one operation at a time.
"""

import re
from collections import Counter
from collections.abc import Collection

from ....protocol.limits import PdfLimits
from ....protocol.patterns import compile_lazily
from ..content.syntax import Operation

_S = rb"[ \n\r\t]*+"
_END = rb"(?=[ \n\r\t/<(\[])"
_NUMBERS = rb"[-0-9. \n\r\t+]{0,250}+(?<![-0-9.+])"
_GAP = rb"[-0-9. \n\r]{0,99}+"
_NAME_END = rb"(?=[ \n\r\t/<>(\[\]])"
_NAME = rb"/[-0-9A-Za-z_.+,*#]{1,127}+" + _NAME_END
_HEX = rb"<[0-9A-Fa-f]{0,9999}+>"
# A parenthesis after one backslash is escaped, and after none or two it is not. They may nest once.
_LITERAL = (
    rb"\([^()]{0,999}+(?>(?:(?<=\\)(?<!\\\\)[()]|(?<!\\)\([^()]{0,99}+(?<!\\)\))[^()]{0,999}+){0,50}+"
    rb"(?:(?<!\\)|(?<=[^\\]\\\\))\)"
)
_STRING = rb"(?:%b|%b)" % (_HEX, _LITERAL)
_ARRAY = rb"\[%b(?>%b%b)*+(?>%b%b)*+\]" % (_GAP, _HEX, _GAP, _LITERAL, _GAP)
_VALUE = rb"(?:[-0-9.]{1,20}+|%b|%b|\[%b(?>%b%b){0,9}+\])" % (_NAME, _STRING, _GAP, _NAME, _GAP)
_PROPERTIES = rb"<<(?>%b/[A-Za-z]{1,99}+%b%b%b){0,9}+%b>>" % (_S, _NAME_END, _S, _VALUE, _S)

_OPERATOR = rb"[A-Za-z*'\"]{1,3}+"
_SHOW = rb"%b%bTJ|%b%bTj" % (_ARRAY, _S, _STRING, _S)
# Skia positions every glyph on its own, so this one line is most of a page from Chromium.
_GLYPHS = rb"(?>\n[-0-9.]{1,20}+ 0 Td <[0-9A-F]{2,4}+> Tj)++"
_STYLE = rb"rg|RG|scn?|SCN?|[gGkKwJjMi]|%b%b(?:gs|cs|CS|ri|scn|SCN)|\[%b\]%bd" % (_NAME, _S, _GAP, _NUMBERS)
_PATH = rb"re|[WfBb]\*?|[mlcvyhSsFn]"
_FONT = rb"%b[ \n\r]++[-0-9.]{1,20}+[ \n\r]++Tf" % _NAME
_TEXT = rb"T[dmDL*]|%b|%b" % (_SHOW, _FONT)
_SPACING = rb"T[cwzsr]"
_DRAW = rb"%b%bDo" % (_NAME, _S)
_BEGIN_MARK = rb"%b%b(?:%b%bBDC|BMC)" % (_NAME, _S, _PROPERTIES, _S)


def _run(*operations: bytes, shortcut: bytes = b"") -> bytes:
    return rb"(?>(?:%b%b(?:%b))%b)*+" % (shortcut, _NUMBERS, b"|".join(operations), _END)


def _group(opening: bytes, inside: bytes, closing: bytes) -> bytes:
    return opening + _END + inside + _S + closing


def _text_object(mark_depth: int, *operations: bytes) -> bytes:
    inside = _run(*operations, shortcut=_GLYPHS + b"|")
    for _ in range(mark_depth):
        inside = _run(_group(_BEGIN_MARK, inside, b"EMC"), *operations, shortcut=_GLYPHS + b"|")
    return _group(b"BT", inside, b"ET")


def _neutral(mark_depth: int) -> bytes:
    """As in "/P <</MCID 3>> BDC q 1 0 0 1 9 9 cm BT /F1 9 Tf (Text) Tj ET Q EMC": whole groups."""
    saved = _run(_text_object(mark_depth, _TEXT, _SPACING, _STYLE), b"cm", _STYLE, _PATH, _SPACING)
    unmarked = (_group(b"q", saved, b"Q"), _text_object(mark_depth, _TEXT, _STYLE), _STYLE, _PATH)
    return _run(_group(_BEGIN_MARK, _run(*unmarked), b"EMC"), *unmarked)


def _inert() -> bytes:
    """Any operation but those that draw an XObject or an image, or open a mark by name."""
    operator = rb"(?!Do|BI|BDC)" + _OPERATOR
    named = rb"%b%b(?:%b%bBDC|%b)" % (_NAME, _NUMBERS, _PROPERTIES, _S, operator)
    shown = rb"(?:%b|%b)%b%b" % (_ARRAY, _STRING, _NUMBERS, operator)
    return _run(operator, named, shown, shortcut=_GLYPHS + b"|")


def _artwork(*plain: bytes) -> bytes:
    """As in "0 0 m 9 9 l S q 1 0 0 1 5 5 cm /Marker Do Q": no text, no marks, and each `cm` undone."""
    saved = _run(b"cm", *plain)
    for _ in range(2):
        saved = _run(b"cm", *plain, _group(b"q", saved, b"Q"))
    return _run(*plain, _group(b"q", saved, b"Q"))


def _lines() -> bytes:
    """As in "(One) Tj 0 -12 Td (Two) Tj 0 -12 Td".

    Both repeats are bounded: a match that fails or is refused is tried again at the next operation.
    """
    line = rb"(?>%b(?:%b|%b)%b){0,32}+%bT[dDm]%b" % (_NUMBERS, _SHOW, _SPACING, _END, _NUMBERS, _END)
    return rb"(?>%b){0,64}+" % line


def _operation() -> bytes:
    """As in "/F1 9 Tf". The groups are a name or text, numbers, a dictionary, and the operator."""
    first = rb"(%b|%b|%b)?" % (_NAME, _ARRAY, _STRING)
    return rb"%b%b(%b)(%b)?%b(?!BI)(%b)%b" % (_S, first, _NUMBERS, _PROPERTIES, _S, _OPERATOR, _END)


# By how deep marks lie inside text objects. Each level takes longer to compile, and fewer files need it.
_NEUTRAL = re.compile(_neutral(0)), compile_lazily(_neutral(1)), compile_lazily(_neutral(2))
_INERT = re.compile(_inert())
_ARTWORK = compile_lazily(_artwork(_PATH, _STYLE))
_ARTWORK_WITH_XOBJECTS = compile_lazily(_artwork(_PATH, _DRAW, _STYLE))
_TEXTLESS = compile_lazily(_run(rb"cm|[qQ]", _DRAW, _PATH, _STYLE))
_LINES = compile_lazily(_lines())
_OPERATION = re.compile(_operation())
_ANY_SHOW = compile_lazily(_SHOW)
_ANY_STRING = compile_lazily(_STRING)
# Once the strings are gone, a "q" or "Q" after white space is an operator. Neutral groups do not nest them.
_SAVED_OR_FONT = compile_lazily(rb"(?s)(?<!\S)q%b.*?\sQ(?![^ \n\r\t/<(\[])|(%b)" % (_END, _FONT))
_XOBJECT = re.compile(rb"(%b)%bDo" % (_NAME, _S))
_PAINTS = re.compile(rb"(?<!\S)(?:[fFSsBb]\*?|Do)(?![^\s/<(\[])")
# Each byte as what it is to the count of tokens. `<<` and `>>` are one token each.
_KINDS = {**dict.fromkeys(b" \n\r\t", b" "), **dict.fromkeys(b"[]", b"["), **dict.fromkeys(b"<>", b"<")}
_TO_KINDS = b"".join(b"/" if byte == ord("/") else _KINDS.get(byte, b"x") for byte in range(256))
_MCID = re.compile(rb"/MCID[ \n\r\t-]*+0*+(\d{0,20})")


def without_shows(lines: bytes) -> bytes:
    """What `over_lines` has passed, less the text."""
    return _ANY_SHOW.sub(b"", lines)


def font_left_by(groups: bytes) -> bytes | None:
    """The last `Tf` that no `Q` undoes, in what `over_neutral` has passed."""
    if b"Tf" not in groups:
        return None
    return next(filter(None, reversed(_SAVED_OR_FONT.findall(_ANY_STRING.sub(b"[", groups)))), None)


def count_tokens(skimmed: bytes) -> int:
    """In content that the patterns have passed over."""
    kinds = _ANY_STRING.sub(b"[", skimmed).translate(_TO_KINDS)
    words = kinds.startswith(b"x") + sum(map(kinds.count, (b" x", b"[x", b"<x")))
    return words + kinds.count(b"/") + kinds.count(b"[") + kinds.count(b"<<")


def is_safe_to_skim(limits: PdfLimits) -> bool:
    """Whether all that the patterns pass over is within these limits."""
    sizes = limits.token_bytes, limits.operand_bytes
    return min(sizes) >= 65_536 and limits.operands >= 256 and limits.operand_nesting >= 2


class Skimmer:
    """Skims one stream, but never into or over the start of marked content that is wanted."""

    def __init__(self, data: bytes, wanted: Collection[int], operand_bytes: int = 2**20) -> None:
        self._data = data
        # No pattern bounds an array of strings, so those that take one see no further than this.
        self._reach = operand_bytes
        # A false stop, as in a string, costs only a few slow steps.
        written = {b"%d" % mcid if mcid else b"" for mcid in wanted}
        stops = [mcid.start() for mcid in _MCID.finditer(data) if mcid[1] in written] if wanted else []
        self._last_stop = stops[-1] if stops else -1
        self._stops = [len(data), *reversed(stops)]
        self._mark_depth = 0

    def has_stop_after(self, position: int) -> bool:
        return self._last_stop >= position

    def over_neutral(self, start: int) -> int:
        """Over whole groups that leave the matrix, the spacing and the open marks as they found them.

        They may change the font and the leading.
        """
        return self._skim(_NEUTRAL[self._mark_depth], start)

    def expect_marks_in_text(self) -> None:
        """They are how producers write some scripts, and the pattern that knows them is slower to make."""
        self._mark_depth = self._mark_depth or (2 if b"/ReversedChars" in self._data else 1)

    def over_lines(self, start: int) -> int:
        """Within a text object, over text and spacing up to a move, after which that text places nothing."""
        return self._skim(_LINES, start)

    def operation(self, start: int) -> Operation | None:
        """The next operation, if it is a plain one. That is quicker than reading its tokens."""
        if not (found := _OPERATION.match(self._data, start, start + self._reach)):
            return None
        first, numbers, properties, operator = found.groups()
        operands = list(filter(None, (first, *numbers.split(), properties)))
        return Operation(operator, operands, start, found.end())

    def over_inert(self, start: int) -> int:
        """Over all that draws no Form or image and opens no wanted mark, whatever state it changes."""
        return self._skim(_INERT, start)

    def over_artwork(self, start: int, with_xobjects: bool) -> int:
        """Over drawing that leaves the matrix, the text state and the open marks as it found them."""
        return self._over(_ARTWORK_WITH_XOBJECTS if with_xobjects else _ARTWORK, start)

    def over_textless(self, start: int) -> int:
        """Over paths and XObjects, whatever becomes of the matrix."""
        return self._over(_TEXTLESS, start)

    def xobjects(self, start: int, end: int) -> Counter[bytes]:
        """How often each name is drawn in what one of those two has passed over."""
        if self._data.find(b"Do", start, end) < 0:
            return Counter()
        return Counter(found[1] for found in _XOBJECT.finditer(self._data, start, end))

    def paints(self, start: int, end: int) -> bool:
        return _PAINTS.search(self._data, start, end) is not None

    def _over(self, pattern: re.Pattern[bytes], start: int) -> int:
        run = pattern.match(self._data, start)
        return run.end() if run else start

    def _skim(self, pattern: re.Pattern[bytes], start: int) -> int:
        while self._stops[-1] < start:
            self._stops.pop()
        run = pattern.match(self._data, start, min(self._stops[-1] + 1, start + self._reach))
        return run.end() if run else start
