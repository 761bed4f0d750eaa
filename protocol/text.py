"""The rules for white space in a title."""

from collections.abc import Iterable

from .patterns import compile_lazily

# Scripts that put no space between words: Han, kana, Bopomofo and their punctuation. Hangul has spaces.
UNSPACED = (
    "[\u2e80-\u2fff\u3001-\u312f\u3190-\u31ff\u3220-\u325f\u3280-\u9fff"
    "\uf900-\ufaff\ufe10-\ufe1f\ufe30-\ufe4f\uff01-\uff9f\U00020000-\U0003ffff]"
)
_UNSPACED = compile_lazily(UNSPACED)


def is_unspaced(character: str) -> bool:
    return character >= "\u2e80" and _UNSPACED.match(character) is not None


def collapse(text: str) -> str:
    """Trim, and turn each run of white space into one space."""
    return " ".join(text.split())


def join_lines(lines: Iterable[str]) -> str:
    return collapse(unwrap(lines))


def unwrap(lines: Iterable[str]) -> str:
    """Undo line wraps: each becomes a space, except between two CJK characters."""
    parts: list[str] = []
    for line in filter(None, lines):
        if parts and not (is_unspaced(parts[-1][-1]) and is_unspaced(line[0])):
            parts.append(" ")
        parts.append(line)
    return "".join(parts)


def cut_to_units(text: str, units: int) -> str:
    """The longest start of `text` that has at most this many UTF-16 units, ending at a code point."""
    if len(text) * 2 <= units:
        return text
    return text[:units].encode("utf-16-le", "replace")[: units * 2].decode("utf-16-le", "ignore")
