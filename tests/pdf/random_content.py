"""Random page content, full of what a reader that skips most of it could get wrong."""

from contextlib import contextmanager
from itertools import pairwise

from fixtures.pdf import Pdf, shift
from fixtures.pdf_syntax import Object, Stream

STRINGS = [
    "(tide)",
    "(Quay side )",
    "( )",
    "()",
    "(a (nested (EMC) Q) b)",
    r"(\) EMC \( /H1 <</MCID 0>> BDC)",
    r"(back\\)",
    r"(\101\102 % q)",
    "(ET BT 9 9 Td)",
    "(split\\\nline)",
    "(hy-)",
    "<48 65 6>",
    "<004800690020>",
    "(0123456789)",
    r"(odd\\\) Tj)",
    "<82838420838482>",  # Hebrew
    "<858687>",  # Japanese
    "<ff>",  # no Unicode
]
# Each is allowed both inside and outside a text object.
STATE = [
    "/F1 {size} Tf",
    "/F2 {size} Tf",
    "/F3 {size} Tf",
    "/F4 {size} Tf",
    "/F#31 {size}.5 Tf",
    "/Missing {size} Tf",
    "/F1 0 Tf",
    "/F1 -{size} Tf",
    "/WithFont gs",
    "/Plain gs",
    "{size} TL",
    "{small} Tc",
    "{small} Tw",
    "{small} Ts",
    "{size}0 Tz",
    "0 Tr",
    "2 Tr {small} w",
    "3 Tr",
    "1 0 0 rg",
    "/DeviceGray cs .5 sc",
    "% EMC Q ( /H1 <</MCID 0>> BDC\n",
    "%) 2 0 0 2 0 0 cm\r",
    "/Q MP",
    "/EMC <</Tf (cm) /K [/q [1]]>> DP",
    "BX 1 2 mystery EX",
]
BEGINNINGS = [
    "BT",
    "BT {x} {y} Td",
    "BT 1 0 0 1 {x} {y} Tm",
    "BT /F1 {size} Tf {x} {y} Td",
    "BT /F4 {size} Tf {x} {y} TD",
    "BT {size} TL /F1 {size} Tf 1 0 0 1 {x} {y} Tm",
    "BT\n/F2 {size} Tf\n1 0 0 -1 {x} {y} Tm\n{size} 0 Td <0041> Tj\n{size} 0 Td <0042> Tj",
    "BT /F1 12 Tf 100 100 Td",  # where other text may stand already
    "BT {text} Tj /F2 {size} Tf",
]
MOVES = [
    "{small} -{size} Td",
    "{size} 0 Td",
    "+{small} -{size} TD",
    "T*",
    "1 0 0 1 {x} {y} Tm",
    "0 1.5 -1.5 0 {x} {y} Tm",
    "{x} % between operands\n{y} Td",
]
SHOWS = [
    "{text} Tj",
    "{text}Tj",
    "[{text} -{x} {text}{size}]TJ",
    "[{x}] TJ",
    "{text} '",
    '{small} {small} {text} "',
]
GRAPHICS = [
    "1 0 0 1 {small} -{small} cm",
    ".9 0 0 1.1 0 0 cm",
    "{x} {y} 20 20 re f",
    "0 0 m {x} {y} l S",
    "0 0 {x} {y} re W n",
    "/Picture Do",
    "/Missing Do",
    "BI /W 16 /H 1 /BPC 8 /CS /G ID EMC Q ( 9 TL q  \nEI",
    "BI /W 12 /H 1 /BPC 8 /CS /G ID a EI Q EMC (\nEI",
    "BI /W 2 /H 1 /BPC 8 /CS /G /F /AHx ID 5151> EI",
]
# Producers write these, although the standard forbids them.
MISTAKES = [
    "Q",
    "q",
    "EMC",
    "ET",
    "BT",
    "7 8",
    "Td",
    "12 Tf",
    "(loose) Tj",
    "1 0 0 1 5 5 cm",
    "mystery",
    "--3 Tc",
]
SEPARATORS = [" ", " ", "\n", "\r", "\r\n", "\t", "\0", "\f"]


class RandomContent:
    """A document of one page. `mistakes` is the share of steps that break the grammar."""

    def __init__(self, chance, mistakes):
        self.chance, self.mistakes, self.pdf = chance, mistakes, Pdf()
        self.page = self.pdf.page(Rotate=chance.choice((0, 0, 90)))
        self._choices = {}
        self._add_resources()
        self.page.add("H1", "Always here", at=(20, 20))
        self._emit(["", "/F1 12 Tf 14 TL"])
        for _ in range(chance.randint(2, 6)):
            self._page_step(depth=0)
            with self._marked():
                self._text_object(depth=chance.choice((1, 3)))
        if b"/WithFont" not in self.page.stream.data:
            del self.page["Resources"]["ExtGState"]["WithFont"]
        self._cut_into_streams()
        if chance.random() < 0.3:
            self.pdf.page_tree["Resources"] = self.page.pop("Resources")

    def _add_resources(self):
        font, fonts = self.pdf.font, self.pdf.fonts
        font.encode("אבג港の灯")
        fonts.update(F2=font.composite(), F3=font.composite("/Identity-V"))
        fonts["F4"] = Object(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")
        self.page["Resources"].update(
            ExtGState={"WithFont": {"Font": [fonts["F4"], 30]}, "Plain": {"LW": 3}},
            XObject={"Picture": Stream(b"\0", Subtype="/Image", Width=1, Height=1, ImageMask=True)},
            Properties={"Actual": {"ActualText": "named"}},
        )

    def _page_step(self, depth):
        match self.chance.randrange(12 if depth < 3 else 7):
            case 0 | 1:
                self._emit(STATE)
            case 2:
                self._emit(GRAPHICS)
            case 3 | 4 | 5 | 6:
                self._text_object(depth)
            case 7:
                self._emit(["q"])
                self._repeat(self._page_step, depth + 1)
                self._emit(["Q"])
            case 8 if self.chance.random() < 0.3:
                self._draw_form()
            case _:
                with self._marked():
                    self._repeat(self._page_step, depth + 1)

    def _text_object(self, depth):
        self._emit(BEGINNINGS)
        self._repeat(self._text_step, depth, most=7)
        self._emit(["ET"])

    def _text_step(self, depth):
        if depth < 3 and self.chance.random() < 0.35:
            with self._marked():
                self._repeat(self._text_step, depth + 1)
        else:
            self._emit(self.chance.choice((STATE, MOVES, SHOWS, SHOWS)))

    def _repeat(self, step, depth, most=4):
        for _ in range(self.chance.randint(1, most)):
            if self.chance.random() < self.mistakes:
                self._emit(MISTAKES)
            step(depth)

    @contextmanager
    def _marked(self):
        kind = self.chance.choice(("H1", "H2", "P", "P", "other"))
        if kind == "other":
            resumed = f"/Span<</Lang(>>)/MCID {self.chance.randrange(len(self.page.slots))}>>BDC"
            self._emit(["/Artifact BMC", "/Span <</ActualText (actual)>> BDC", "/Span /Actual BDC", resumed])
            yield
            self._emit(["EMC"])
        else:
            with self.page.marked(self.pdf.element(kind), named=self.chance.random() < 0.2):
                yield

    def _draw_form(self):
        form = self.page.form(shift(3, 4))
        if self.chance.random() < 0.5:
            form.add("H3", "Owned by a Form")
        else:
            form.write("BT 50 50 Td (in the caller's font) Tj ET 9 Tc")
        self.page.draw(form, shift(self.chance.randrange(3), 0))

    def _emit(self, templates):
        chance = self.chance
        content = self._pick(templates).format(
            text=self._pick(STRINGS),
            size=chance.randint(6, 18),
            small=round(chance.uniform(0, 3), 2),
            x=chance.randint(20, 500),
            y=chance.randint(20, 700),
        )
        self.page.stream.data += (content + chance.choice(SEPARATORS)).encode()

    def _pick(self, templates):
        """Each page keeps to a few of every kind, or one that rules out the fast path would hide the rest."""
        count = self.chance.randint(1, 1 + len(templates) // 3)
        few = self._choices.setdefault(tuple(templates), self.chance.choices(templates, k=count))
        return self.chance.choice(few)

    def _cut_into_streams(self):
        """At any space, so that an operator may be parted from its operands and a string cut in two."""
        data = self.page.stream.data
        spaces = [place for place, byte in enumerate(data) if byte == 32]
        cuts = [-1, *sorted(self.chance.sample(spaces, self.chance.choice((0, 0, 1, 4)))), len(data)]
        self.page["Contents"] = [Stream(data[start + 1 : end]) for start, end in pairwise(cuts)]
