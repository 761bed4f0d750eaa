"""From the characters that a file holds to those that people type into a search box."""

import re
import unicodedata

UNKNOWN = "\ufffd"
SOFT_HYPHEN = "\xad"

# The ideographs that U+2E80 to U+2EF3 look like (Unicode's Equivalent_Unified_Ideograph). NFKC has only two.
_RADICALS = (
    "⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑𫜹忄心扌攵⺚旡日月歺母"
    "民氵氺灬爫爫丬牛犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹"
    "艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑钅長镸长门𨸏阝雨青韦页风飞食𩙿飠"
    "饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟"
)
# Kangxi radicals, and the ligatures and shapes of Latin, Hebrew and Arabic letters.
_PRESENTATION_FORMS = (range(0x2F00, 0x2FD6), range(0xFB00, 0xFDFC), range(0xFE70, 0xFEFD))
_VERTICAL_FORMS = (range(0xFE10, 0xFE1A), range(0xFE30, 0xFE49))
# Zero-width spaces, the marks that steer right-to-left text, and the byte order mark.
_INVISIBLE = (0x200B, 0x200E, 0x200F, 0x061C, *range(0x202A, 0x202F), 0x2060, *range(0x2066, 0x206A), 0xFEFF)
_CONTROLS = (*range(0x20), *range(0x7F, 0xA0))
_TO_FULL_WIDTH = 0xFEE0
# NFC sorts a run of accents in quadratic time, so it gets short stretches.
# A stretch goes on to the end of its last word, and takes the accents after that.
_STRETCH = re.compile(r".{1,512}\S{0,64}\W{0,32}", re.DOTALL)


def _upright(code: int) -> str:
    """The mark that a vertical form stands for. In CJK text that is the full-width one."""
    plain = int(unicodedata.decomposition(chr(code)).removeprefix("<vertical> ") or f"{code:x}", 16)
    return chr(plain + _TO_FULL_WIDTH if plain < 0x7F else plain)


_TYPED: dict[int, str] = {
    **dict.fromkeys((*_CONTROLS, *_INVISIBLE), ""),
    **dict.fromkeys(b"\v\f\r\x85", " "),
    **{code: chr(code) for code in b"\t\n"},
    **dict(enumerate(_RADICALS, 0x2E80)),
    **{at: unicodedata.normalize("NFKC", chr(at)).strip() for forms in _PRESENTATION_FORMS for at in forms},
    **{at: _upright(at) for forms in _VERTICAL_FORMS for at in forms},
    0xFFFE: UNKNOWN,
}


def clean(text: str) -> str:
    """Without control characters, soft hyphens and presentation forms. Tabs and line feeds stay."""
    return compose(respell(text))


def respell(text: str) -> str:
    """The first half of `clean`, which keeps soft hyphens: at a line's end they say how it goes on."""
    return text if text.isascii() and text.isprintable() else text.translate(_TYPED)


def compose(text: str) -> str:
    """The second half: soft hyphens go, and accents join their letters."""
    if text.isascii():
        return text
    stretches = _STRETCH.findall(text.replace(SOFT_HYPHEN, ""))
    return "".join([unicodedata.normalize("NFC", stretch) for stretch in stretches])
