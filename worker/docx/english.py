"""Counts in English, as Word writes them: "Twenty-one", "Twenty-first", "21st"."""

_SMALL = (
    "", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_TENS = ("", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ORDINAL_ENDINGS = {
    "one": "first", "two": "second", "three": "third", "ve": "fth", "eight": "eighth", "nine": "ninth",
    "ty": "tieth", "": "th",
}  # fmt: skip


def cardinal(count: int) -> str:
    tens, ones = divmod(count, 10) if count >= len(_SMALL) else (0, count)
    return "-".join(filter(None, (_TENS[tens], _SMALL[ones]))).capitalize()


def ordinal(count: int) -> str:
    word = cardinal(count).lower()
    ending = next(filter(word.endswith, _ORDINAL_ENDINGS))
    return (word.removesuffix(ending) + _ORDINAL_ENDINGS[ending]).capitalize()


def short_ordinal(count: int) -> str:
    return f"{count}{ordinal(count % 100)[-2:].lower()}"
