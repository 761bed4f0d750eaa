"""What is known of a stream once it is scanned. A Form is scanned once, however often it is drawn."""

import re
from collections import Counter
from functools import cached_property

from .resources import Resources
from .scanner import Care, Drawn
from .syntax import Tokenizer

# Every operator that makes an object has one of the letters of S s f F B b Tj TJ ' " Do.
_NOT_PAINTING = bytes(set(range(256)) - set(b"SsfFBbjJ'\"D"))
# One pattern for each kind, since a search is fastest for a pattern that begins with a literal.
_STRINGS = re.compile(rb"\((?>[^()\\]++|\\.|\([^()]*+\))*+", re.DOTALL), re.compile(rb"<(?<!<<)[^<>]*+")
_USES_OF_NAMES = (
    (re.compile(rb"Do"), "/XObject"),
    (re.compile(rb"BDC(?<!>>BDC)(?<!>>\sBDC)"), "/Properties"),
)
_SEGMENTS = (b" l", b" c", b" re")
# It has enough segments to count as a picture.
_STAND_IN = b" %bf " % (b"0 0 1 1 re " * 32)
# What a request keeps of Forms for its later pages.
_KEPT_BYTES = 32 * 2**20
_OVERHEAD_BYTES = 4096


class Scanned:
    def __init__(self, drawn: Drawn, data: bytes, resources: Resources, tokenizer: Tokenizer) -> None:
        self.drawn = drawn
        self.data = data
        self.resources = resources
        self.tokenizer = tokenizer
        """It holds what the scan has cost."""
        self.inner: Counter[Scanned] = Counter()
        """The Forms that it draws itself, and how often."""
        self.inner_lightened: Counter[Scanned] = Counter()
        """The same, outside its long stretches of artwork."""
        self.calls = 0
        """Drawings of Forms, at any depth."""
        self.depth = 0

    @cached_property
    def is_artwork(self) -> bool:
        """Whether it draws nothing but paths, so that no text and no heading can depend on it."""
        if "/StructParents" in self.drawn.obj or self.data.count(b"Do") > self.inner.total():
            return False
        has_more = any(sign in self.data for sign in (b"(", b"<", b"BDC", b"BI"))
        return not has_more and all(form.is_artwork for form in self.inner)

    @cached_property
    def is_alike_on_every_page(self) -> bool:
        """Whether no name in it is looked up in the resources of what draws it."""
        own = self.resources.own if self.resources.holder == self.drawn.ref else None
        for uses_name, category in _USES_OF_NAMES:
            if (own is None or category not in own) and uses_name.search(self.data):
                return False
        return all(form.is_alike_on_every_page for form in self.inner)

    @cached_property
    def most_objects(self) -> int:
        return len(self.data.translate(None, _NOT_PAINTING))

    @cached_property
    def most_texts(self) -> int:
        """Of its objects, those that show a string."""
        return self.data.count(b"(") + self.data.count(b"<")

    @cached_property
    def string_bytes(self) -> int:
        return sum(string.end() - string.start() for kind in _STRINGS for string in kind.finditer(self.data))

    @cached_property
    def segments(self) -> int:
        """About how many pieces its paths have."""
        return sum(map(self.data.count, _SEGMENTS))

    @cached_property
    def lightened(self) -> bytes:
        """The content with one small path in place of each long stretch of artwork."""
        parts: list[bytes] = []
        done = 0
        for start, end, paints in self.drawn.artwork:
            parts += self.data[done:start], _STAND_IN if paints else b" "
            done = end
        return b"".join([*parts, self.data[done:]])


class KeptForms:
    """The latest Forms that a request has scanned, so that a letterhead is read once for all its pages."""

    def __init__(self) -> None:
        self._forms: dict[tuple[str, Care], Scanned] = {}
        self._size = 0

    def find(self, ref: str, care: Care) -> Scanned | None:
        if form := self._forms.pop((ref, care), None):
            self._forms[ref, care] = form
        return form

    def keep(self, form: Scanned, care: Care) -> None:
        self._forms[form.drawn.ref, care] = form
        self._size += len(form.data) + _OVERHEAD_BYTES
        while self._size > _KEPT_BYTES:
            self._size -= len(self._forms.pop(next(iter(self._forms))).data) + _OVERHEAD_BYTES
