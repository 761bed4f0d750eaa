"""Takes pure formatting out of a part before lxml sees it.

Fonts, sizes and borders can be two thirds of a document's XML, and building a tree of them is most of the
time. This only makes the one parser's input smaller: it takes nothing but complete empty elements that no
scope reads, spelled exactly as Word spells them, and lets whatever else it meets pass unchanged.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

FORMATTING = (
    "rFonts", "szCs", "sz", "top", "left", "right", "bottom", "color", "spacing", "ind", "jc", "tcW",
    "shd", "b", "bCs", "i", "iCs", "u", "noProof", "webHidden", "gridSpan", "gridCol", "vMerge", "vAlign",
    "trHeight", "tl2br", "tr2bl", "insideH", "insideV", "cnfStyle", "adjustRightInd", "autoSpaceDE",
    "autoSpaceDN", "widowControl", "contextualSpacing", "keepNext", "keepLines", "proofErr", "lsdException",
    "rsid", "uiPriority", "next", "link", "qFormat", "semiHidden", "unhideWhenUsed",
)  # fmt: skip

# Grouped by their first letter, since `re` tries alternatives one by one.
_NAME = "|".join(
    f"{initial}(?:{'|'.join(name[1:] for name in names)})"
    for initial, names in groupby(sorted(FORMATTING), key=lambda name: name[0])
)
_ELEMENT = f'<w:(?:{_NAME})(?: w:[a-zA-Z]++="[^"<&]*+")*+/>'
# The first is spelled out because a search is fastest for a pattern that begins with a literal.
_ELEMENTS = re.compile(f"{_ELEMENT}(?:{_ELEMENT})*+".encode())
_CDATA = b"<![CDATA["


def thin(chunks: Iterable[bytes]) -> Iterator[bytes]:
    safe, before = None, b""
    for chunk in chunks:
        if safe is None:
            safe = b' xmlns:w="' in chunk  # so the part is not UTF-16 either
        if b"[" in chunk and _CDATA in before + chunk:
            safe = False  # there, what looks like an element is text
        before = chunk[-len(_CDATA) :]
        yield _ELEMENTS.sub(b"", chunk) if safe else chunk
