"""How text is set, as far as its font's name tells."""

import re
from typing import NamedTuple, Self

# With the names of TeX's fonts, and the weights of Japanese ones.
_BOLD = re.compile(rb"(?i:bold|black|heavy|demi)|BX|W[6-9]")
_ITALIC = re.compile(rb"(?i:italic|oblique)|TI\d")


class Face(NamedTuple):
    size: float
    is_bold: bool = False
    is_italic: bool = False

    @classmethod
    def named(cls, size: float, font_name: bytes) -> Self:
        name = font_name.rpartition(b"+")[2]  # a subset's name starts with random letters
        return cls(size, bool(_BOLD.search(name)), bool(_ITALIC.search(name)))
