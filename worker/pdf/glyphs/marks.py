"""The marked content around one of PDFium's objects."""

import ctypes
from collections.abc import Callable, Iterator

from msgspec import Struct

from .. import pdfium
from ..objects import Key, Ref, decode_text
from ..pdfium import Handle
from ..text.marked import StandIn

_ARTIFACT = "Artifact\0".encode("utf-16-le")

# Where PDFium writes its answers, and their addresses.
_integer, _length = ctypes.c_int(), ctypes.c_ulong()
_INTEGER, _LENGTH = ctypes.addressof(_integer), ctypes.addressof(_length)
_name, _NAME = pdfium.buffer(len(_ARTIFACT))


class Marking(Struct, frozen=True, gc=False):
    """What the marks around an object say of it."""

    keys: frozenset[Key] = frozenset()
    stand_in: StandIn | None = None
    artifact: bool = False
    pictures_before: int = 0
    """Pictures of text that were painted earlier. One parts the line that it stands in."""

    def is_like(self, other: "Marking") -> bool:
        """Whether two objects can be in one run."""
        return self is other or (
            self.keys == other.keys
            and self.artifact == other.artifact
            and self.pictures_before == other.pictures_before
        )


UNMARKED = Marking()


class Marks:
    """The marks of one page."""

    def __init__(self, page: pdfium.LoadedPage, may_have_actual_text: bool = True) -> None:
        self._may_have_actual_text = may_have_actual_text
        self._page = page
        self._actual_texts: dict[Handle, tuple[Handle, bytes]] = {}

    def marking_reader(self, owner: Ref | None, outer: Marking = UNMARKED) -> Callable[[Handle], Marking]:
        """For the objects of one page or Form. Those in one marked sequence share their innermost mark.

        `outer` is the marking of the Form. An MCID counts only with an owner.
        """
        known: dict[Handle, Marking] = {}

        def marking_of(obj: Handle) -> Marking:
            depth = pdfium.count_marks(obj)
            if depth <= 0:
                return outer
            innermost = pdfium.object_mark(obj, depth - 1)
            if marking := known.get(innermost):
                return marking
            marking = outer
            for mark in (*_marks(obj, depth - 1), innermost) if depth > 1 else (innermost,):
                marking = known[mark] = known.get(mark) or self._within(marking, mark, obj, owner)
            return marking

        return marking_of

    def _within(self, outer: Marking, mark: Handle, obj: Handle, owner: Ref | None) -> Marking:
        keys, stand_in = outer.keys, outer.stand_in
        if owner and (mcid := _mcid(mark)) is not None:
            keys |= {(owner, mcid)}
        if self._may_have_actual_text and (written := _actual_text(mark)) is not None:
            self._actual_texts[mark] = obj, written
            stand_in = stand_in or StandIn(mark, decode_text(written))
        return Marking(keys, stand_in, outer.artifact or _is_artifact(mark))

    @property
    def has_actual_text(self) -> bool:
        return bool(self._actual_texts)

    def hide_actual_text(self) -> None:
        """PDFium would put it in by itself, but with the boxes of other glyphs, and only in some fonts."""
        for mark, (obj, _) in self._actual_texts.items():
            pdfium.remove_mark_entry(obj, mark, b"ActualText")

    def restore_actual_text(self) -> None:
        """A named property list belongs to the document, and the next page may use it."""
        for mark, (obj, written) in self._actual_texts.items():
            pdfium.set_mark_string(self._page.document, obj, mark, b"ActualText", written, len(written))


def mcids(obj: Handle) -> Iterator[int]:
    return (mcid for mcid in map(_mcid, _marks(obj, pdfium.count_marks(obj))) if mcid is not None)


def _marks(obj: Handle, count: int) -> list[Handle]:
    return [pdfium.object_mark(obj, place) for place in range(count)]


def _mcid(mark: Handle) -> int | None:
    return _integer.value if pdfium.mark_integer(mark, b"MCID", _INTEGER) else None


def _actual_text(mark: Handle) -> bytes | None:
    if not pdfium.mark_string(mark, b"ActualText", None, 0, _LENGTH) or not _length.value:
        return None
    written, address = pdfium.buffer(_length.value)
    pdfium.mark_string(mark, b"ActualText", address, len(written), _LENGTH)
    return written.tobytes()


def _is_artifact(mark: Handle) -> bool:
    has_name: bool = pdfium.mark_name(mark, _NAME, len(_ARTIFACT), _LENGTH)
    return has_name and _length.value == len(_ARTIFACT) and _name.tobytes() == _ARTIFACT
