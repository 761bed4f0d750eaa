"""The one place that tracks graphics state and marked content (ISO 32000-2, 8.4.2, 8.10 and 14.6)."""

import re
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from msgspec import Struct
from msgspec.structs import replace
from pikepdf import Dictionary, Object

from ..excerpt.cutter import Cutter, TextState
from ..excerpt.skimmer import Skimmer, count_tokens
from ..objects import Ref, integer, is_form, numbers
from .resources import Resources, parse
from .syntax import Operation, Tokenizer

Matrix = tuple[float, ...]
IDENTITY: Matrix = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)

_PAINTING = frozenset(b"""Tj TJ ' " f F f* B B* b b* S s sh BI Do""".split())
_OPERATORS = _PAINTING | frozenset(
    b"""q Q cm BDC BMC EMC MP DP BX EX BT ET Tc Tw Tz TL Tf Tr Ts Td TD Tm T* d0 d1 w J j M d ri i gs
    m l c v y h re n W W* CS cs SC SCN sc scn G g RG rg K k""".split()
)
_BEGIN_MARK = (b"BDC", b"BMC")
_ONLY_AN_MCID = re.compile(rb"<<\s*/MCID\s+(\d{1,9})\s*>>")
# Among MCIDs, this stands for any marked content that has `ActualText`.
STANDS_FOR_TEXT = -1
# A shorter stretch of artwork is not worth cutting out.
_LONG_ARTWORK_BYTES = 4096


class Stretch(NamedTuple):
    start: int
    end: int
    paints: bool


class Drawn(Struct):
    """The page or a Form. In `forms`, one drawing of a Form."""

    obj: Object
    ref: Ref
    matrix: Matrix = IDENTITY
    """The caller's matrix at the `Do`."""
    forms: list["Drawn"] = []
    """Known only to an exact scan, and without the Forms that hold nothing but artwork."""
    opened: set[int] = set()
    """The MCIDs that it holds. After skimming, at least the wanted ones."""
    painted: set[int] = set()
    """Those of them in which something is drawn."""
    illustrated: set[int] = set()
    """Those of them that hold an XObject or long artwork."""
    artwork: list[Stretch] = []
    """The long stretches that draw nothing but paths."""
    unknown_operator: bool = False
    restored_nothing: bool = False


class Forms(Protocol):
    """The Forms that a stream draws."""

    def is_artwork(self, xobject: Object) -> bool:
        """Whether it is a Form that draws nothing but paths."""

    def draw(self, form: Object, times: int, is_cut_out: bool = False) -> Drawn:
        """`is_cut_out` says that the drawings are within a long stretch of artwork."""


class Care(Struct, frozen=True):
    """How closely a stream is read."""

    exact: bool
    """Every operation is followed but for artwork, as pairing needs."""
    counts_tokens: bool
    """Skimmed tokens are counted too. That is needed only where there are more bytes than tokens allowed."""


class Scanner:
    """Reads one stream into `drawn`, and shows a cutter what it passes."""

    def __init__(
        self, drawn: Drawn, resources: Resources, forms: Forms, care: Care, cutter: Cutter | None
    ) -> None:
        self._drawn = drawn
        self._resources = resources
        self._matrix = (
            tuple(numbers(drawn.obj.get("/Matrix"), 6) or IDENTITY) if is_form(drawn.obj) else IDENTITY
        )
        self._forms = forms
        self._care = care
        self._cutter = cutter
        self._xobjects: dict[bytes, Any] = {}
        self._saved: list[tuple[Matrix, TextState]] = []
        self._marks: list[int | None] = []
        self._unpainted: list[int] = []
        self._unillustrated: list[tuple[int, int]] = []
        """Each MCID comes after the depth of its mark."""
        self._compatibility = 0
        self._steps_through_xobjects_until = 0

    def scan(self, data: bytes, tokenizer: Tokenizer, skimmer: Skimmer | None) -> None:
        position = 0
        while True:
            end = self._skim(skimmer, position) if skimmer else position
            operation = skimmer.operation(end) if skimmer else None
            if self._care.counts_tokens:
                tokenizer.tokens.charge(count_tokens(data[position : operation.end if operation else end]))
            if operation:
                tokenizer.steps.charge()
            elif not (operation := tokenizer.read(data, end)):
                return
            if skimmer and operation.operator in _BEGIN_MARK and self._cutter and self._cutter.in_text:
                skimmer.expect_marks_in_text()
            self._apply(operation)
            position = operation.end

    def _skim(self, skimmer: Skimmer, start: int) -> int:
        """State matters only to pairing, and to a cutter until the last wanted mark has ended."""
        if self._care.exact:
            return self._skim_artwork(skimmer, start)
        cutter = self._cutter
        if cutter and not (cutter.is_keeping or skimmer.has_stop_after(start) or self._has_named_marks):
            cutter.finish()
        if cutter is None or cutter.finished:
            start = skimmer.over_inert(start)
            return self._draw_all(skimmer, start, skimmer.over_textless(start))
        if cutter.in_text:
            end = skimmer.over_lines(start)
            return end if end > start and cutter.take_lines(start, end) else start
        end = skimmer.over_neutral(start) if cutter.takes_groups else start
        start = end if end > start and cutter.take_groups(start, end) else start
        return (
            start if cutter.is_keeping else self._draw_all(skimmer, start, skimmer.over_artwork(start, True))
        )

    def _skim_artwork(self, skimmer: Skimmer, start: int) -> int:
        end = skimmer.over_artwork(start, with_xobjects=start >= self._steps_through_xobjects_until)
        if end == start:
            return start
        names = skimmer.xobjects(start, end)
        if not all(self._forms.is_artwork(self._xobject(name)) for name in names):
            self._steps_through_xobjects_until = end
            return self._skim_artwork(skimmer, start)
        paints, is_long = skimmer.paints(start, end), end - start >= _LONG_ARTWORK_BYTES
        if paints:
            self._note_painting(is_illustration=is_long or bool(names))
        if is_long:
            self._drawn.artwork.append(Stretch(start, end, paints))
        for name, times in names.items():
            self._forms.draw(self._xobject(name), times, is_cut_out=is_long)
        return end

    def _draw_all(self, skimmer: Skimmer, start: int, end: int) -> int:
        if end > start:
            for name, times in skimmer.xobjects(start, end).items():
                if is_form(form := self._xobject(name)):
                    self._forms.draw(form, times)
        return end

    def _xobject(self, name: bytes) -> Any:
        if name not in self._xobjects:
            self._xobjects[name] = self._resources.find("/XObject", name)
        return self._xobjects[name]

    @cached_property
    def _has_named_marks(self) -> bool:
        named = self._resources.category("/Properties")
        return named is not None and any(
            isinstance(each, Dictionary) and "/MCID" in each for each in named.values()
        )

    def _apply(self, operation: Operation) -> None:
        operator, operands, cutter = operation.operator, operation.operands, self._cutter
        if operator == b"BDC":
            self._begin_mark(operation)
            return
        if operator == b"BMC":
            self._marks.append(None)
        elif operator == b"EMC":
            self._end_mark()
        elif operator == b"q":
            self._saved.append((self._matrix, cutter.text if cutter else TextState()))
        elif operator == b"Q":
            self._restore()
        elif operator == b"cm":
            self._matrix = multiply(_numbers(operands), self._matrix)
        elif operator in _PAINTING:
            self._paint(operation)
        elif operator in (b"BX", b"EX"):
            self._compatibility = max(0, self._compatibility + (1 if operator == b"BX" else -1))
        elif operator not in _OPERATORS:
            self._drawn.unknown_operator |= not self._compatibility
            if cutter and not cutter.finished:
                cutter.decline()
        if cutter and not cutter.finished:
            cutter.take(operation)

    def _begin_mark(self, operation: Operation) -> None:
        written = operation.operands[-1] if operation.operands else b""
        mcid, properties = self._read_properties(written)
        self._marks.append(mcid)
        if mcid is not None:
            self._drawn.opened.add(mcid)
            self._unpainted.append(mcid)
            self._unillustrated.append((len(self._marks), mcid))
        if properties and b"/ActualText" in properties:
            self._unillustrated.append((len(self._marks), STANDS_FOR_TEXT))
        if self._cutter:
            self._cutter.begin_mark(operation, mcid, properties)

    def _read_properties(self, written: bytes) -> tuple[int | None, bytes | None]:
        """The MCID, and the dictionary written out in place. None where there is no dictionary."""
        if only := _ONLY_AN_MCID.fullmatch(written):
            return int(only[1]), written
        named = written[:1] == b"/"
        properties: Any = self._resources.find("/Properties", written) if named else parse(written)
        if not isinstance(properties, Dictionary):
            return None, None
        if named:
            entries = ((key, properties.get_raw(key)) for key in ("/MCID", "/ActualText"))
            written = b"<<%b>>" % b"".join(
                b"%b %b" % (key.encode(), value.unparse(True)) for key, value in entries if value is not None
            )
        return integer(properties, "/MCID"), written

    def _end_mark(self) -> None:
        if self._marks and self._marks.pop() is not None:
            del self._unpainted[-1:]
        while self._unillustrated and self._unillustrated[-1][0] > len(self._marks):
            self._unillustrated.pop()

    def _restore(self) -> None:
        if not self._saved:
            self._drawn.restored_nothing = True
            return
        self._matrix, text = self._saved.pop()
        if self._cutter:
            self._cutter.text = text

    def _paint(self, operation: Operation) -> None:
        draws = operation.operator == b"Do" and bool(operation.operands)
        self._note_painting(is_illustration=draws)
        if draws and is_form(form := self._xobject(operation.operands[-1])):
            drawn = self._forms.draw(form, 1)
            if self._care.exact and not self._forms.is_artwork(form):
                self._drawn.forms.append(replace(drawn, matrix=self._matrix))

    def _note_painting(self, is_illustration: bool) -> None:
        self._drawn.painted.update(self._unpainted)
        self._unpainted.clear()
        if is_illustration:
            self._drawn.illustrated.update(mcid for _, mcid in self._unillustrated)
            self._unillustrated.clear()


def multiply(first: Matrix, then: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    g, h, i, j, k, m = then
    return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m


def _numbers(operands: list[bytes]) -> Matrix:
    """A matrix as PDFium reads it: the last six operands, and 0 for any that is missing or no number."""
    return tuple(map(_number, ([b"0"] * 6 + operands)[-6:]))


def _number(written: bytes) -> float:
    try:
        return float(written)
    except ValueError:
        return 0.0
