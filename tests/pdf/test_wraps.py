"""What stands for the end of a line, given what the pages around it show."""

import pytest

from midashi.worker.pdf.text.wraps import Wraps

UNHYPHENATED = "a line with no hyphen\n" * 60


@pytest.mark.parametrize(
    ("before", "after", "around", "joined"),
    [
        ("the", "tide", "", "the tide"),
        ("great dan-", "ger", "", "great danger"),
        ("great dan-", "ger", UNHYPHENATED, "great danger"),
        ("the light-", "house", "see the lighthouse", "the lighthouse"),
        ("the light-", "house", "see the light-house", "the light-house"),
        ("deep water-", "port", f"{UNHYPHENATED} the water is deep", "deep water-port"),
        ("well-", "known", "", "well-known"),
        ("Newton-", "Raphson", "", "Newton-Raphson"),
        ("ISO-", "9001", "", "ISO-9001"),
        ("an e-", "mail", "", "an e-mail"),
        ("peer-to-", "peer", "go to sea", "peer-to-peer"),
        ("Ein-", "und Ausgang", "", "Ein- und Ausgang"),
        ("the comm-", "and line", "one command only", "the command line"),
        ("Mac\xad", "Gregor", "", "MacGregor"),
        ("high -", "low", "", "high - low"),
        ("pages 3–", "7", "", "pages 3–7"),
        ("example.org/", "tides", "", "example.org/tides"),
        ("港の", "灯台", "", "港の灯台"),
        ("港の ", "灯台", "", "港の 灯台"),
        ("港の ", "灯台", "行の終わり \n" * 8, "港の灯台"),
        ("港の", "PDF", "海のWordと山のExcel", "港のPDF"),
        ("港の", "PDF", "海の Word と山の Excel", "港の PDF"),
        ("港、", "PDF", "海の Word と山の Excel", "港、PDF"),
        ("ท่าเรือ", "ประภาคาร", "", "ท่าเรือประภาคาร"),
        ("항구 ", "등대", "", "항구 등대"),
        ("항구의", "등대", "", "항구의 등대"),
        ("항구의", "등대", "바다 \n하늘", "항구의등대"),
        ("소프트", "웨어", "좋은 소프트웨어", "소프트웨어"),
        ("항구", "등대", "바다는\n하늘을\n" * 5, "항구 등대"),
    ],
)
def test_a_wrap_is_undone(before, after, around, joined):
    text, joint = Wraps([around]).mend(before, after)
    assert " ".join((text + joint + after).split()) == joined
