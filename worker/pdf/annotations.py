"""Text in annotations: filled fields and typed-on notes (ISO 32000-2, 12.5.6.6 and 12.7)."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace
from pikepdf import Array, Dictionary, Name, Object, Stream, String

from ...protocol.text import collapse
from ...protocol.values import Rect
from ..normalization import clean
from .context import Context
from .limitation import Quota
from .objects import array, decode_text, dictionary, integer, numbers, text
from .pages import Page
from .text.line import Line

_HIDDEN, _NO_VIEW = 1 << 1, 1 << 5
_PASSWORD = 1 << 13
_WIDGET, _FREE_TEXT, _TEXT_FIELD, _CHOICE = Name.Widget, Name.FreeText, Name.Tx, Name.Ch


def page_annotations(context: Context, page: Page) -> Iterator[Dictionary]:
    annotations = array(page.obj, "/Annots") or ()
    Quota(context.limits, "objects_per_page").check(len(annotations))
    return (annotation for annotation in annotations if isinstance(annotation, Dictionary))


def visible_rect(annotation: Dictionary) -> Rect | None:
    sides = numbers(annotation.get("/Rect"), 4)
    if not sides or (integer(annotation, "/F") or 0) & (_HIDDEN | _NO_VIEW):
        return None
    (left, right), (bottom, top) = sorted(sides[::2]), sorted(sides[1::2])
    return left, bottom, right, top


def read_annotations(context: Context, page: Page) -> Iterator[Line]:
    characters = Quota(context.limits, "characters_per_page")
    for annotation in page_annotations(context, page):
        if shown := _shown_text(context, annotation):
            characters.charge(len(shown))
            if rect := visible_rect(annotation):
                yield replace(Line.filling(rect, collapse(clean(shown))), is_annotation=True)


def _shown_text(context: Context, annotation: Dictionary) -> str | None:
    kind = annotation.get("/Subtype")
    if kind == _FREE_TEXT:
        return text(annotation, "/Contents")
    if kind != _WIDGET:
        return None
    field = _Field(annotation, context.limits.structure_depth)
    flags, value = field.get("/Ff"), field.get("/V")
    if field.get("/FT") == _CHOICE:
        return _chosen(value, field.get("/Opt"))
    if field.get("/FT") != _TEXT_FIELD or (type(flags) is int and flags & _PASSWORD):
        return None
    if isinstance(value, Stream):
        return decode_text(context.streams.decode(value))
    return decode_text(bytes(value)) if isinstance(value, String) else None


class _Field:
    """A widget and its parents, from which it inherits."""

    def __init__(self, widget: Dictionary, depth: int) -> None:
        self._chain = [widget]
        while len(self._chain) <= depth and (parent := dictionary(self._chain[-1], "/Parent")) is not None:
            self._chain.append(parent)

    def get(self, key: str) -> Any:
        return next((value for field in self._chain if (value := field.get(key)) is not None), None)


def _chosen(value: Object | None, options: Object | None) -> str:
    """An option may be a pair: the value that is stored, and the text that is shown."""
    pairs = (pair for pair in options if isinstance(pair, Array)) if isinstance(options, Array) else ()
    shown = {
        bytes(pair[0]): bytes(pair[1])
        for pair in pairs
        if len(pair) == 2 and all(isinstance(each, String) for each in pair)
    }
    stored = (
        bytes(each) for each in (value if isinstance(value, Array) else [value]) if isinstance(each, String)
    )
    return ", ".join(decode_text(shown.get(each, each)) for each in stored)
