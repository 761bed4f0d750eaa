"""The text of a long book, drawn from a small vocabulary with a fixed seed."""

import random
from typing import NamedTuple


class Language(NamedTuple):
    font: str
    words: str
    space: str = " "
    stop: str = "."
    direction: str = "ltr"


class ManuscriptBlock(NamedTuple):
    level: int | None
    """None for a paragraph."""
    text: str


LANGUAGES = {
    "en": Language(
        "Liberation Serif",
        "the of and a to in office flood anchor tide ferry survey beacon channel pilot cargo quay "
        "offshore weather lighthouse chart current sounding traffic breakwater",
    ),
    "ja": Language(
        "Noto Serif CJK JP",
        "港の 灯台は 潮流を 調査と 航路に 気象の 記録が 貨物を 防波堤で 測量した フェリーの データを "
        "ゆるやかな 新しい 「海図」の 沿岸、 報告する および 水先案内 について",
        space="",
        stop="。",
    ),
    "zh": Language(
        "Noto Sans CJK SC",
        "港口 灯塔 潮汐 调查 航道 天气 记录 货物 防波堤 测量 渡轮 数据 的 和 在 沿海， 报告 引航员",
        space="",
        stop="。",
    ),
    "ko": Language(
        "Noto Sans CJK KR",
        "항구의 등대는 조류를 조사와 항로에 날씨 기록이 화물을 방파제 측량한 여객선 자료를 새로운 연안 보고",
    ),
    "ru": Language(
        "DejaVu Serif",
        "порт маяк прилив съёмка фарватер погода запись груз волнолом паром и в на лоцман течение берег",
    ),
    "hi": Language(
        "Noto Sans Devanagari",
        "बंदरगाह प्रकाश ज्वार सर्वेक्षण मार्ग मौसम माल नौका किनारा स्थिति और का में दिशा समुद्र रिपोर्ट",
        stop="।",
    ),
    "ar": Language(
        "Noto Naskh Arabic",
        "الميناء منارة المد مسح قناة الطقس سجل بضائع حاجز عبارة في من على الملاحة تيار ساحل تقرير",
        direction="rtl",
    ),
    "he": Language(
        "Noto Sans Hebrew",
        "נמל מגדלור גאות סקר תעלה אוויר רישום מטען שובר גלים מעבורת של על עם זרם חוף דיווח",
        direction="rtl",
    ),
}


def manuscript(language: Language, headings: int) -> list[ManuscriptBlock]:
    """Each heading ends in its own number, and some are long enough to wrap."""
    chance = random.Random(headings)
    vocabulary = language.words.split()

    def phrase(least: int, most: int) -> str:
        return language.space.join(chance.choices(vocabulary, k=chance.randint(least, most))).capitalize()

    blocks, level = [], 1
    for number in range(1, headings + 1):
        blocks.append(ManuscriptBlock(level, f"{phrase(1, 12)}{language.space}{number}"))
        blocks += (
            ManuscriptBlock(None, phrase(40, 130) + language.stop) for _ in range(chance.randint(2, 9))
        )
        level = min(level + 1, chance.choice((1, 2, 2, 3, 3, 3, 3)))
    return blocks
