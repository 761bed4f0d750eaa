"""What single characters say about the text around them."""

from ....protocol.patterns import compile_lazily
from ....protocol.text import collapse, is_unspaced
from ...normalization import compose

BULLET = "•"
# What lists are marked with. Symbol and Wingdings give codes for private use.
BULLETS = "•‣⁃∙·●○◦▪▫■□◆◇❖►▶▸➢➤✓✔・\uf0a7\uf0a8\uf0b7\uf0d8\uf0fc\uf06c\uf06e\uf071\uf075\uf076"

# The mark, then any quotes and brackets that close, or the number of a footnote.
_SENTENCE_END = compile_lazily(r"""[.!?:。．！？：؟।…][\s"'”’»)\]」』）*†]*$|[^\W\d]{2}[.!?]\d{1,3}\s*$""")


def finish(text: str) -> str:
    """Joined lines as a result gives them."""
    if not text.isascii():
        text = compose(text)
    return text.strip() if text.isprintable() and "  " not in text else collapse(text)


def is_hangul(character: str) -> bool:
    return "\uac00" <= character <= "\ud7a3"


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-8:]) is not None


def is_mid_sentence(before: str, after: str) -> bool:
    return after.lstrip()[0].islower() and not ends_sentence(before)


def is_unfinished(before: str, after: str) -> bool:
    """Weaker than `is_mid_sentence`, but it also holds for scripts that have no capitals."""
    first = after.lstrip()[0]
    is_uncased = first.isalpha() and not first.isupper()
    return (is_uncased or is_unspaced(before.rstrip()[-1])) and not ends_sentence(before)
