"""Passing over content at the speed of one regular expression.

The pattern matches only what it fully understands, and only what is far inside the token quotas: whole
groups that leave the matrix, the spacing and the open marks as they found them. They may change the font
and the leading. Whatever it stops at goes to the tokenizer, one operation at a time.
"""

import re
from collections.abc import Collection
from functools import cache

from ....protocol.limits import PdfLimits

_S = rb"[ \n\r\t]*+"
_END = rb"(?=[ \n\r\t/<(\[])"
_NUMBERS = rb"[-\d. \n\r\t+]{0,250}+(?<![-\d.+])"
_NAME = rb"/[-\w.+,*]{1,127}+"
_HEX = rb"<[\dA-Fa-f]{0,9999}+>"
# Without nesting. A parenthesis after one backslash is escaped, and after none or two it is not.
_LITERAL = rb"\([^()]{0,999}+(?:(?<=\\)(?<!\\\\)[()][^()]{0,999}+){0,60}+(?:(?<!\\)|(?<=[^\\]\\\\))\)"
_STRING = rb"(?:%b|%b)" % (_HEX, _LITERAL)
_GAP = rb"[-\d. \n\r]{0,99}+"

_SHOW = rb"(?:\[%b(?:%b%b)*+\]%bTJ|%b%bTj)" % (_GAP, _STRING, _GAP, _S, _STRING, _S)
# Skia positions every glyph on its own, so this one line is most of a page from Chromium.
_GLYPHS = rb"(?:\n[-\d.]{1,20}+ 0 Td <[\dA-F]{2,4}+> Tj)++"
_STYLE = rb"rg|RG|scn?|SCN?|[gGkKwJjMi]|%b%b(?:gs|cs|CS|ri|scn|SCN)|\[%b\]%bd" % (_NAME, _S, _GAP, _NUMBERS)
_PATH = rb"re|[WfBb]\*?|[mlcvyhSsFn]"
_TEXT = rb"T[dmDL*]|%b%bTf|%b" % (_NAME, _NUMBERS, _SHOW)
_SPACING = rb"T[cwzsr]"

_PROPERTIES = rb"<<(?:%b/\w{1,99}+%b(?:[-\d.]{1,20}+|%b|%b|\[[-\w./ ]{0,250}+\])){0,9}+%b>>" % (
    (_S, _S, _NAME, _STRING, _S)
)
_BEGIN_MARK = rb"%b%b(?:(?<!\w)BMC|%b%bBDC)" % (_NAME, _S, _PROPERTIES, _S)


def _run(*operations: bytes, shortcut: bytes = b"") -> bytes:
    return rb"(?:(?:%b%b(?:%b))%b)*+" % (shortcut, _NUMBERS, b"|".join(operations), _END)


def _group(opening: bytes, inside: bytes, closing: bytes) -> bytes:
    return opening + _END + inside + _S + closing


def _text_object(mark_depth: int, *operations: bytes) -> bytes:
    inside = _run(*operations, shortcut=_GLYPHS + b"|")
    for _ in range(mark_depth):
        inside = _run(_group(_BEGIN_MARK, inside, b"EMC"), *operations, shortcut=_GLYPHS + b"|")
    return _group(b"BT", inside, b"ET")


@cache
def _groups(mark_depth: int) -> re.Pattern[bytes]:
    """`mark_depth` is for marks inside text objects. Each level makes the pattern slower to compile."""
    saved = _run(_text_object(mark_depth, _TEXT, _SPACING, _STYLE), b"cm", _STYLE, _PATH, _SPACING)
    unmarked = (_group(b"q", saved, b"Q"), _text_object(mark_depth, _TEXT, _STYLE), _STYLE, _PATH)
    return re.compile(_run(_group(_BEGIN_MARK, _run(*unmarked), b"EMC"), *unmarked))


_MCID = re.compile(rb"/MCID[ \n\r\t-]*+(\d{0,20})")


def is_safe(limits: PdfLimits) -> bool:
    """Whether all that the pattern passes over is within these limits, in a stream of `operand_bytes`."""
    return limits.token_bytes >= 65_536 and limits.operands >= 256 and limits.operand_nesting >= 2


class Skimmer:
    """Skims one stream, but never into or over the start of marked content that is wanted."""

    def __init__(self, data: bytes, wanted: Collection[int]) -> None:
        self._data = data
        self._match = _groups(2 if b"/ReversedChars" in data else 1 if b"/ActualText" in data else 0).match
        # A false stop, as in a string, costs only a few slow steps.
        found = _MCID.finditer(data) if wanted else ()
        self._stops = [len(data), *reversed([mcid.start() for mcid in found if int(mcid[1] or 0) in wanted])]

    def end_of_run(self, start: int) -> int:
        while self._stops[-1] < start:
            self._stops.pop()
        run = self._match(self._data, start, self._stops[-1] + 1)
        return run.end() if run else start
