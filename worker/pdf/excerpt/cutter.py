"""Cuts an excerpt from a page's operations.

The cutter declines whatever it does not fully understand, and the whole page is read instead.
"""

import re
from collections.abc import Collection

from msgspec import Struct

from ..content.syntax import Operation
from .skimmer import font_left_by, without_shows

_SHOWING = frozenset((b"Tj", b"TJ", b"'", b'"'))
_NEEDS_LEADING = frozenset((b"T*", b"'", b'"'))
_NEW_LINE = frozenset((b"Td", b"TD", b"Tm", b"T*", b"'", b'"', b"BT", b"ET"))
_STATE = frozenset(b"BMC EMC BT ET Td TD Tm T* TL Tc Tw Tz Ts Tr".split())
_NOT_IN_AN_EXCERPT = frozenset((b"Do", b"BI", b"sh"))

SETS_FONT = re.compile(rb"(/[^\0\t\n\f\r ()<>\[\]{}/%]*+)\s++[-+.\d]++\s++Tf")
# A text object that does not begin by setting a font, or that moves by the leading.
_RELIES_ON_EARLIER_STATE = re.compile(rb"BT(?>[^(<\[T]++|T(?!f[\s(<\[])|(?<!\s)T){0,40}+(?!Tf)|T\*")


class _SkimmedFont:
    """The font after some skimmed groups. It is looked up only if text relies on it, which is rare."""

    def __init__(self, groups: slice, before: "_Font") -> None:
        self._groups: slice | None = groups
        self._font = before

    def find(self, data: bytes) -> bytes | None:
        font: _Font = self
        passed = []
        while isinstance(font, _SkimmedFont):
            passed.append(font)
            font = (font._groups and font_left_by(data[font._groups])) or font._font
        for each in passed:
            each._groups, each._font = None, font
        return font


# The `Tf` operation in force, or None where it is not understood.
_Font = bytes | _SkimmedFont | None


class TextState(Struct, frozen=True):
    """What `q` saves of the text state, as far as the excerpt does not carry it by itself."""

    font: _Font = b""
    knows_leading: bool = True


class Cutter:
    def __init__(self, data: bytes, wanted: Collection[int]) -> None:
        self._data = data
        self._wanted = wanted
        self._parts: list[bytes] = []
        self._declined = False
        self.finished = False
        self.text = TextState()
        self._keeping: list[bool] = [False]
        self.in_text = False
        self._knows_position = False
        # Other text on the current line: a heading that follows it starts where it ends.
        self._carriers: list[int] = []
        self._steps_through_kept = False
        # Each open `q`: its place among the parts, and how many parts that are no `cm` came before it.
        self._groups: list[tuple[int, int]] = []
        self._moves = 0

    @property
    def excerpt(self) -> bytes | None:
        return None if self._declined else b"\n".join(self._parts)

    @property
    def takes_groups(self) -> bool:
        return not (self._steps_through_kept and self._keeping[-1])

    @property
    def is_keeping(self) -> bool:
        return self._keeping[-1]

    def finish(self) -> None:
        """Nothing more is wanted, as far as can be seen."""
        self.finished = True

    def decline(self) -> None:
        self._declined = self.finished = True

    def take_groups(self, start: int, end: int) -> bool:
        """Accept what skimming passed over, or ask for it one operation at a time."""
        if self._keeping[-1]:
            if _RELIES_ON_EARLIER_STATE.search(self._data, start, end):
                self._steps_through_kept = True
                return False
            self._parts.append(self._data[start:end])
        if self._data.find(b"BT", start, end) >= 0:
            self.text = TextState(_SkimmedFont(slice(start, end), self.text.font), knows_leading=False)
            self._knows_position = False
        return True

    def take_lines(self, start: int, end: int) -> bool:
        """The same, within a text object."""
        lines = self._data[start:end]
        moves = without_shows(lines)
        if not self._keeping[-1]:
            self._follow_position(b"Td")
            self._parts.append(moves)
        elif self._knows_position and self._font() is not None:
            self._show(b"Tj", lines)
        else:
            return False
        for operator in (b"Tm", b"TD"):
            if operator in moves:
                self._follow_position(operator)
        return True

    def begin_mark(self, operation: Operation, mcid: int | None, properties: bytes | None) -> None:
        if self.finished:
            self._declined |= mcid in self._wanted
            return
        self._keeping.append(self._keeping[-1] or mcid in self._wanted)
        if properties is None or len(operation.operands) != 2:
            self.decline()
        else:
            self._parts.append(b"%b %b BDC" % (operation.operands[0], properties))

    def take(self, operation: Operation) -> None:
        operator = operation.operator
        written = self._data[operation.start : operation.end]
        self._follow_position(operator)
        if operator in _SHOWING:
            self._show(operator, written)
        elif operator == b"Tf":
            font = b" ".join([*operation.operands, operator])
            self.text = TextState(font if SETS_FONT.fullmatch(font) else None, self.text.knows_leading)
        elif operator in _NOT_IN_AN_EXCERPT:
            if self._keeping[-1]:
                self.decline()
        elif operator in (b"q", b"Q", b"cm"):
            self._place(operator, written)
        elif operator in _STATE or self._keeping[-1]:
            self._parts.append(written)
        if operator == b"BMC":
            self._keeping.append(self._keeping[-1])
        elif operator == b"EMC" and len(self._keeping) > 1:
            self._keeping.pop()

    def _place(self, operator: bytes, written: bytes) -> None:
        """A group that holds nothing but `cm`, as is left of a plot's markers, is taken out again."""
        if operator == b"q":
            self._groups.append((len(self._parts), len(self._parts) - self._moves))
        elif operator == b"cm":
            self._moves += 1
        elif self._groups:
            start, others = self._groups.pop()
            if len(self._parts) - self._moves == others + 1:
                del self._parts[start:]
                self._moves = start - others
                return
        self._parts.append(written)

    def _follow_position(self, operator: bytes) -> None:
        if operator in _NEW_LINE:
            while self._carriers:
                self._parts[self._carriers.pop()] = b""
        if operator in (b"BT", b"ET"):
            self.in_text = self._knows_position = operator == b"BT"
        elif operator == b"Tm":
            self._knows_position = self.in_text
        elif operator in (b"TL", b"TD"):
            self.text = TextState(self.text.font, knows_leading=True)
        elif operator in _NEEDS_LEADING:
            self._knows_position &= self.text.knows_leading
        elif operator in (b"q", b"Q"):  # PDFium saves and restores the text position too
            self._knows_position = False

    def _show(self, operator: bytes, written: bytes) -> None:
        if (font := self._font()) is None:
            self._knows_position = False
        if self._keeping[-1] and not self._knows_position:
            self.decline()
        if self._keeping[-1] or operator in _NEEDS_LEADING:
            self._carriers.clear()
        else:
            self._carriers.append(len(self._parts))
        self._parts.append(b"%b\n%b" % (font or b"", written))

    def _font(self) -> bytes | None:
        font = self.text.font
        return font.find(self._data) if isinstance(font, _SkimmedFont) else font
