"""The characters that people type, for both formats."""

import pytest

from midashi.worker.normalization import clean


@pytest.mark.parametrize(
    ("held", "typed"),
    [
        ("a\x02b\x1bc\x9f", "abc"),
        ("cell\tcell\nline\rend", "cell\tcell\nline end"),
        ("Sep\xadtem\u200bber\ufeff", "September"),
        ("\u202bשלום\u202c\u200f", "שלום"),
        ("marche\u0301", "marché"),
        ("o\ufb03ce", "office"),
        ("\u2f47本の\u2f45針", "日本の方針"),
        ("\u2ed1崎の\u2edd文化と\u2ef2", "長崎の食文化と亀"),
        ("\ufe8d\ufefb", "الا"),
        ("\ufe41港\ufe35灯\ufe36\ufe12\ufe42", "「港（灯）。」"),
    ],
)
def test_text_is_spelled_as_people_type_it(held, typed):
    assert clean(held) == typed


@pytest.mark.parametrize("text", ["第１章（ｶﾅ）", "x² ½ ™ ①", "𝑡 𠮷", "می\u200cرود"])
def test_what_people_type_on_purpose_stays(text):
    assert clean(text) == text
