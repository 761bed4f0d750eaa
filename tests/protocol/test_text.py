import pytest

from midashi.protocol.text import collapse, cut_to_units, join_lines


def test_every_run_of_white_space_becomes_one_space():
    assert collapse("\t one \r\n two\xa0\u3000三\u2028") == "one two 三"


@pytest.mark.parametrize(
    ("lines", "joined"),
    [
        (["one ", " two"], "one two"),
        (["港の", "灯台"], "港の灯台"),
        (["港の", "", "灯台"], "港の灯台"),
        (["第1章 ", "灯台"], "第1章 灯台"),  # a space that was drawn is no wrap's
        (["フェリ", "ー。", "「次」"], "フェリー。「次」"),
        (["𠮷", "野家"], "𠮷野家"),
        (["港の", "PDF", "です"], "港の PDF です"),
        (["항구의", "등대"], "항구의 등대"),
        ([], ""),
    ],
)
def test_a_wrap_is_a_space_except_between_cjk_characters(lines, joined):
    assert join_lines(lines) == joined


@pytest.mark.parametrize(
    ("text", "units", "cut"),
    [
        ("abc", 3, "abc"),
        ("abcd", 3, "abc"),
        ("a𠮷", 3, "a𠮷"),
        ("ab𠮷", 3, "ab"),
        ("𠮷𠮷", 3, "𠮷"),
        ("𠮷", 1, ""),
    ],
)
def test_a_cut_counts_utf_16_units_and_ends_at_a_code_point(text, units, cut):
    assert cut_to_units(text, units) == cut
