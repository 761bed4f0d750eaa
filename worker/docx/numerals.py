"""Writes a count in one of Word's number formats (ECMA-376 Part 1, 17.18.59).

Past the range in which a format is known there is no numeral, since a wrong one would be worse.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from . import english

_LARGEST = 2**31 - 1
_HAN = "〇一二三四五六七八九"
_HEBREW = "אבגדהוזחטיכלמנסעפצקרשת"
_ROMAN = {
    1000: "M", 900: "CM", 500: "D", 400: "CD", 100: "C", 90: "XC", 50: "L", 40: "XL",
    10: "X", 9: "IX", 5: "V", 4: "IV", 1: "I",
}  # fmt: skip


class _Format(NamedTuple):
    write: Callable[[int], str]
    first: int
    last: int


def numeral(format: str, count: int, language: str) -> str | None:
    known = _FORMATS.get(format) or (_ENGLISH.get(format) if language.lower().startswith("en-") else None)
    return known.write(count) if known and known.first <= count <= known.last else None


def _digits(digits: str = "0123456789", width: int = 1) -> _Format:
    table = str.maketrans("0123456789", digits)
    return _Format(lambda count: f"{count:0{width}}".translate(table), 0, _LARGEST)


def _series(signs: Sequence[str]) -> _Format:
    return _Format(lambda count: signs[count - 1], 1, len(signs))


def _then_decimal(signs: Sequence[str]) -> _Format:
    return _Format(lambda count: signs[count - 1] if count <= len(signs) else str(count), 1, _LARGEST)


def _code_points(first: str, length: int) -> list[str]:
    return [chr(ord(first) + step) for step in range(length)]


def _letters(alphabet: str) -> _Format:
    """After z come aa, bb and so on, up to thirty letters."""

    def write(count: int) -> str:
        rounds, place = divmod(count - 1, len(alphabet))
        return alphabet[place] * (rounds + 1)

    return _Format(write, 1, 30 * len(alphabet))


def _roman(count: int) -> str:
    written = ""
    for value, signs in _ROMAN.items():
        times, count = divmod(count, value)
        written += signs * times
    return written


def _hebrew(count: int) -> str:
    """The first nine letters are the units, and the next nine the tens. 15 and 16 are 9 + 6 and 9 + 7."""
    tens, units = divmod(count, 10)
    if count in (15, 16):
        return _HEBREW[8] + _HEBREW[units]
    return ("", *_HEBREW[9:])[tens] + ("", *_HEBREW)[units]


def _counting(digits: str, units: str, last: int, *, bare_below: int, gap: str = "") -> _Format:
    """Counting in tens, hundreds and thousands, as in 二十三.

    In counts under `bare_below` a unit stands without its "one". `gap` marks zeros between two digits.
    """

    def write(count: int) -> str:
        written, skipped = "", False
        for power, digit in reversed(list(enumerate(map(int, reversed(str(count)))))):
            if digit:
                bare = digit == 1 and power > 0 and count < bare_below
                written += gap * skipped + ("" if bare else digits[digit]) + ("", *units)[power]
            skipped = not digit
        return written

    return _Format(write, 1, last)


# The usual spelling, which LibreOffice shows. From 100 on Word writes the same counts as 一○一 or 一百〇一.
_CHINESE = _counting(_HAN, "十百千", 9999, bare_below=20, gap="零")
_ALPHABET = "abcdefghijklmnopqrstuvwxyz"
_RUSSIAN = "абвгдежзиклмнопрстуфхцчшщыэюя"

# Word writes these in the language of the paragraph.
_ENGLISH = {
    "cardinalText": _Format(english.cardinal, 1, 99),
    "ordinalText": _Format(english.ordinal, 1, 99),
    "ordinal": _Format(english.short_ordinal, 1, _LARGEST),
}

_FORMATS = {
    "none": _Format(lambda count: "", 0, _LARGEST),
    "decimal": _digits(),
    "decimalHalfWidth": _digits(),
    "decimalZero": _digits(width=2),
    "001, 002, 003, ...": _digits(width=3),
    "0001, 0002, 0003, ...": _digits(width=4),
    "00001, 00002, 00003, ...": _digits(width=5),
    "decimalFullWidth": _digits("０１２３４５６７８９"),
    "decimalFullWidth2": _digits("０１２３４５６７８９"),
    "hindiNumbers": _digits("०१२३४५६७८९"),
    "thaiNumbers": _digits("๐๑๒๓๔๕๖๗๘๙"),
    "numberInDash": _Format("- {} -".format, 0, _LARGEST),
    "upperRoman": _Format(_roman, 1, 3999),
    "lowerRoman": _Format(lambda count: _roman(count).lower(), 1, 3999),
    "upperLetter": _letters(_ALPHABET.upper()),
    "lowerLetter": _letters(_ALPHABET),
    "russianUpper": _series(_RUSSIAN.upper()),
    "russianLower": _series(_RUSSIAN),
    "hebrew1": _Format(_hebrew, 1, 99),
    "hebrew2": _series(_HEBREW),
    "decimalEnclosedCircle": _then_decimal(_code_points("①", 20)),
    "decimalEnclosedCircleChinese": _series(_code_points("①", 10)),
    "decimalEnclosedParen": _then_decimal(_code_points("⑴", 20)),
    "decimalEnclosedFullstop": _then_decimal(_code_points("⒈", 20)),
    "ideographEnclosedCircle": _series(_code_points("㈠", 10)),  # not circles, in Word
    "ideographDigital": _digits(_HAN),
    "ideographTraditional": _then_decimal("甲乙丙丁戊己庚辛壬癸"),
    "ideographZodiac": _then_decimal("子丑寅卯辰巳午未申酉戌亥"),
    "ideographLegalTraditional": _counting("零壹貳參肆伍陸柒捌玖", "拾佰仟", 9999, bare_below=0, gap="零"),
    "japaneseCounting": _counting(_HAN, "十百千", 9999, bare_below=10_000),
    "japaneseDigitalTenThousand": _digits(_HAN)._replace(last=9999),
    "japaneseLegal": _counting("〇壱弐参四伍六七八九", "拾百阡", 9999, bare_below=0),
    "aiueo": _series("ｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾅﾆﾇﾈﾉﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓﾔﾕﾖﾗﾘﾙﾚﾛﾜｦﾝ"),
    "aiueoFullWidth": _series(
        "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン"
    ),
    "iroha": _series("ｲﾛﾊﾆﾎﾍﾄﾁﾘﾇﾙｦﾜｶﾖﾀﾚｿﾂﾈﾅﾗﾑｳヰﾉｵｸﾔﾏｹﾌｺｴﾃｱｻｷﾕﾒﾐｼヱﾋﾓｾｽﾝ"),
    "irohaFullWidth": _series(
        "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセスン"
    ),
    "chineseCounting": _CHINESE,
    "chineseCountingThousand": _CHINESE,
    "chineseLegalSimplified": _counting("零壹贰叁肆伍陆柒捌玖", "拾佰仟", 9999, bare_below=0, gap="零"),
    "taiwaneseCounting": _CHINESE,
    "taiwaneseCountingThousand": _CHINESE,
    "taiwaneseDigital": _digits("○一二三四五六七八九"),
    "koreanDigital": _digits("영일이삼사오육칠팔구"),
    "koreanCounting": _counting("영일이삼사오육칠팔구", "십백천", 9999, bare_below=10_000),
    "ganada": _series("가나다라마바사아자차카타파하"),
    "chosung": _series("ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ"),
}
