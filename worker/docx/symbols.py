"""The character that a `w:sym` shows (ECMA-376 Part 1, 17.3.3.30)."""

import re

# Word stores the codes of a symbol font this far into the private use area.
_PRIVATE_OFFSET = 0xF000
_SYMBOL_FONT = {
    **dict(enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?", 0x20)),
    **dict(enumerate("≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_", 0x40)),
    **dict(enumerate("‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼", 0x60)),
    **dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵", 0xA0)),
    **dict(enumerate("ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓", 0xC0)),
    **dict(enumerate("◊〈®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪", 0xE0)),
    **dict(enumerate("〉∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭", 0xF1)),
}


def symbol(font: str | None, code: str | None) -> str:
    """Symbol has Unicode equivalents. A picture font such as Wingdings keeps its private code."""
    if not code or not re.fullmatch("[0-9A-Fa-f]{1,8}", code):
        return ""
    point = int(code, 16)
    if font and font.lower() == "symbol":
        known = _SYMBOL_FONT.get(point) or _SYMBOL_FONT.get(point - _PRIVATE_OFFSET)
        if known:
            return known
    return chr(point) if 0x20 <= point < 0xD800 or 0xE000 <= point <= 0x10FFFF else ""
