"""The bookmarks that a document's own table of contents leads to (ECMA-376 Part 1, 17.16.5.68)."""

import re
from collections.abc import Generator, Iterable
from dataclasses import dataclass

from .markup import Element, attribute
from .paragraph import NOT_SHOWN, wrapper
from .walk import Landmarks, Scope, TextScope, walk

_LANDMARKS = ("fldChar", "instrText", "fldSimple", "hyperlink")
# As in `TOC \o "1-3" \h`. With the switch `\a` or `\c` it lists figures or tables.
_CONTENTS = re.compile(r"\s*+TOC\b(?!.*\\[ac]\b)", re.IGNORECASE | re.DOTALL)
# As in `PAGEREF _Toc12 \h` or `HYPERLINK \l "_Toc12"`.
_REFERENCE = re.compile(r'\s*+(?:PAGEREF|HYPERLINK\s++\\l)\s++"?([^\s"]+)', re.IGNORECASE)
# Far longer than the code of either field.
_LONGEST_CODE = 4096


def listed_bookmarks(chunks: Iterable[bytes], depth: int) -> Generator[None, None, set[str]]:
    landmarks = Landmarks(_LANDMARKS)
    contents = _Contents(landmarks)
    yield from walk(chunks, "document", contents, depth, landmarks)
    return contents.bookmarks


@dataclass(slots=True)
class _FieldCode:
    in_contents: bool
    """Whether its result is a table of contents, or a part of one."""
    code: str = ""


class _Contents(Scope):
    """Follows the fields of the whole main part, since a table of contents spans many paragraphs."""

    def __init__(self, landmarks: Landmarks) -> None:
        self.bookmarks: set[str] = set()
        self._landmarks = landmarks
        self._open = [_FieldCode(in_contents=False)]  # the first stands for the document

    def enter(self, name: str, child: Element) -> Scope | None:
        if name in NOT_SHOWN or child not in self._landmarks.holders:
            return None
        if name == "instrText":
            return TextScope(self._add_code)
        if name == "fldChar":
            self._take_mark(attribute(child, "fldCharType"))
        elif name == "fldSimple":
            self._take_mark("begin")
            self._add_code(attribute(child, "instr") or "")
            self._take_mark("separate")
            return _SimpleField(self)
        elif name == "hyperlink" and self._open[-1].in_contents:
            self.bookmarks.add(attribute(child, "anchor") or "")
        return wrapper(name, self)

    def end_field(self) -> None:
        if len(self._open) > 1:
            self._open.pop()

    def _add_code(self, code: str) -> None:
        self._open[-1].code = (self._open[-1].code + code)[:_LONGEST_CODE]

    def _take_mark(self, kind: str | None) -> None:
        field = self._open[-1]
        if kind == "begin":
            self._open.append(_FieldCode(field.in_contents))
        elif len(self._open) > 1:
            if field.in_contents and (reference := _REFERENCE.match(field.code)):
                self.bookmarks.add(reference[1])
            field.in_contents |= _CONTENTS.match(field.code) is not None
            field.code = ""
            if kind == "end":
                self.end_field()


class _SimpleField(Scope):
    def __init__(self, contents: _Contents) -> None:
        self._contents = contents

    def enter(self, name: str, child: Element) -> Scope | None:
        return self._contents.enter(name, child)

    def leave(self, element: Element) -> None:
        self._contents.end_field()
