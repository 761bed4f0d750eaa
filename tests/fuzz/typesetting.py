"""Pages whose text, layout and tags a fuzzer's input chooses."""

from contextlib import nullcontext

from fixtures.pdf import Pdf, literal
from fixtures.pdf_font import NO_UNICODE
from fixtures.pdf_syntax import Object, Raw, numbers

# fmt: off
WORDS = [
    "tide", "Harbour", "har-", "bour", "har\xad", "Café", "e\u0301", "´", "¨", "ﬁ", "ß", "İ", "ǆ",
    "a", "I", "T I D E",
    "1", "1.", "2.1", "iv", "(a)", "•", "-", "–", ".", ",", "’", "(", ")", "%", "²", "½", "𝑡", "😀",
    "灯台", "の", "。", "「", "ｶﾞ", "か\u3099", "⼀", "︵", "第1章", "한글", "\u1112\u1161", "น้ำ", "कि", "क्ष",
    "נמל", "שָׁ", "سلام", "ﻻ", "ﷺ", "ـ", "٣", "\u200f", "\u200d", "\u200b", "\ufeff", "\u2028", "\x85",
    " ", " ", " ", "  ", "\t", "\n", "\r", "\0", "\x02", "\xa0", "\u3000", "\xad", "\ufffe", NO_UNICODE,
    "the pilots of this port have kept a log of every tide ",
]
# fmt: on
_HUGE = 3e38
_MATRICES = [(1, 0, 0, 1)] * 8 + [(0, 1, -1, 0), (0, -1, 1, 0), (-1, 0, 0, -1), (-1, 0, 0, 1), (1, 0, 0.3, 1)]
_MATRICES += [(0.7, 0.7, -0.7, 0.7), (0, 0, 0, 0), (1, 1, 1, 1), (0.0001, 0, 0, 1), (_HUGE, 0, 0, _HUGE)]
_SIZES = [12] * 6 + [6, 24, 0.01, 0, -12, 5000]
_LEFTS = [72, 72, 72, 90, 320, 540, -50, 1e9]
_STATES = ["0 Tc 0 Tw 100 Tz 0 Ts 0 Tr", "4 Tc", "-7.2 Tc", "30 Tw", "0 Tz", "-100 Tz", "5 Ts", "3 Tr"]
_ROLES = ["P", "P", "H1", "H2", "Span", "Lbl", "LBody", "TD", "Note", "Figure", "Code", "RT", "TOCI"]
_GROUPS = ["Sect", "P", "L", "LI", "Table", "TR", "Ruby", "H1", "Note"]
_SHIFTS = [0, -100, -250, -600, -3000, 300, 600, 1200]


def phrase(choose, words=WORDS):
    return "".join(choose.PickValueInList(words) for _ in range(choose.ConsumeIntInRange(1, 4)))


def typeset(choose, leave=0):
    """A PDF made of all the input but `leave` bytes."""
    setter = _Typesetter(choose)
    while choose.remaining_bytes() > leave:
        choose.PickValueInList(setter.actions)()
    return setter.finish()


class _Typesetter:
    def __init__(self, choose):
        self._choose, self._pick = choose, choose.PickValueInList
        self._pdf = Pdf(tagged=choose.ConsumeBool())
        self._parent, self._element = self._pdf.document, None
        self._x, self._y, self._size, self._matrix, self._font = 72, 700, 12, _MATRICES[0], "F1"
        self._canvas = self._pdf.page()
        self.actions = [self._line] * 4 + [self._show] * 3
        self.actions += [self._move, self._style, self._state, self._tag, self._group, self._span]
        self.actions += [self._paragraph, self._page] * 2
        self.actions += [self._form, self._header, self._bookmark, self._note]

    def finish(self):
        self._pdf.fonts.update(F2=self._pdf.font.composite(), F3=self._pdf.font.composite("/Identity-V"))
        return self._pdf

    def _line(self):
        self._x, self._y = self._pick(_LEFTS), self._y - self._pick([14, 14, 28, 6])
        self._show()

    def _paragraph(self):
        text, left = phrase(self._choose), self._pick(_LEFTS)
        for _ in range(4):
            self._x, self._y = left, self._y - 14
            self._show(text)

    def _show(self, text=None):
        text = text or phrase(self._choose)
        codes, shift = self._pdf.font.encode(text), self._pick(_SHIFTS)
        pieces = [bytes([code]) for code in codes] if shift else [codes]
        shown = (literal(each) if self._font == "F1" else _two_bytes(each) for each in pieces)
        place = numbers((*self._matrix, self._x, self._y))
        with self._canvas.marked(self._element) if self._element else nullcontext():
            self._canvas.write(
                f"BT /{self._font} {self._size} Tf {place} Tm [{f' {shift} '.join(shown)}] TJ ET"
            )
        self._x += 0.6 * self._size * len(codes) + self._pick([0, 0, 3, 40, -7])

    def _move(self):
        self._x, self._y = self._pick(_LEFTS), self._pick([700, 770, 400, 30, self._y + 7, -1e9])

    def _style(self):
        self._size, self._matrix = self._pick(_SIZES), self._pick(_MATRICES)
        self._font = self._pick(["F1", "F2", "F3"])

    def _state(self):
        self._canvas.write(self._pick(_STATES))

    def _tag(self):
        role = self._pick([*_ROLES, None])
        self._element = role and self._pdf.element(role, self._parent)
        if self._element and self._pick([False, False, False, True]):
            self._element["ActualText"] = phrase(self._choose)

    def _group(self):
        self._parent = self._pdf.element(self._pick(_GROUPS), self._pick([self._pdf.document, self._parent]))

    def _span(self):
        actual = f"/Span <</ActualText <feff{phrase(self._choose).encode('utf-16-be').hex()}>>> BDC"
        self._canvas.write(self._pick([actual, "/Artifact BMC", "/ReversedChars BMC"]))
        self._show()
        self._canvas.write("EMC")

    def _page(self):
        if len(self._pdf.pages) < 10:
            self._canvas, self._y = self._pdf.page(Rotate=self._pick([0, 0, 90, 180, 270])), 700

    def _form(self):
        form = self._canvas.form([Raw(f"{each:.4f}") for each in (*self._pick(_MATRICES), 0, 0)])
        self._canvas.draw(form)
        self._canvas = form

    def _header(self):
        text = phrase(self._choose)
        for number, page in enumerate(self._pdf.pages, 1):
            page.text(f"{text} {number}", at=(72, 765))

    def _bookmark(self):
        title = phrase(self._choose)
        self._pdf.bookmark(title, self._canvas.page.at(72, self._pick([self._y + 12, None])))
        self._show(title)

    def _note(self):
        rect = [72, self._y, self._pick([200, 72, Raw("9" * 38 + ".0")]), self._y + self._pick([12, 0])]
        note = Object(Type="/Annot", Subtype="/FreeText", Rect=rect, Contents=phrase(self._choose))
        self._canvas.page.setdefault("Annots", []).append(note)


def _two_bytes(codes):
    return f"<{''.join(f'{code:04x}' for code in codes)}>"
