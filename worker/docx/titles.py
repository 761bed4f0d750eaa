"""A paragraph's text as a title."""

import re

from ...protocol.text import join_lines


def as_title(text: str, units: int) -> str:
    # With more words than units a title is cut anyway, and splitting the rest could fill the memory.
    words = text.split(maxsplit=units + 1)
    if len(words) > units + 1:
        text = text.removesuffix(words[-1])
    return join_lines(re.split(r"\n\s*", text))
