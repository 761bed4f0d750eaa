"""A small PDF that exists only in memory, on which PDFium reads excerpts and lightened pages.

It holds the fonts that they use, under their own object numbers, and then blank slots. PDFium reads an
object only when it needs it, so a slot can be filled just before its page is loaded. That keeps one
document, and so its fonts, loaded from page to page and from request to request.
"""

import mmap

import pikepdf

from .. import pdfium
from ..writing import Id, references, write_object, write_stream
from .copies import MOST_BYTES, MOST_OBJECTS, Copy, copy_all

_ROOM_FOR_SLOTS = 4 * 2**20
_SMALLEST_SLOT = 16 * 2**10
# PDFium reads a little ahead, and must not see a slot before it is filled.
_MARGIN = 2048


class Stage:
    def __init__(self, qpdf: pikepdf.Pdf, without_pictures: bool = False) -> None:
        """`without_pictures` leaves a pixel of each image, and nothing of a large Form that is not given."""
        self._qpdf = qpdf
        self._without_pictures = without_pictures
        self._copies: dict[Id, Copy] = {}
        self._declined: set[bytes] = set()
        self._file: _File | None = None
        self._slot_bytes = _SMALLEST_SLOT

    def load(self, content: bytes, entries: bytes, forms: dict[Id, Copy]) -> pdfium.LoadedPage | None:
        """A page with this content and these written entries, valid until the next one is loaded.

        `forms` stand in for the file's own. None if the resources cannot be copied.
        """
        if entries in self._declined:
            return None
        needed, used = max(len(content), len(entries)) + _MARGIN, references(entries)
        has_all = self._copies.keys() >= set(used) and self._copies.items() >= forms.items()
        if not (self._file and self._file.has_room(needed) and has_all):
            if not self._gather([*used, *forms], forms):
                self._declined.add(entries)
                return None
            self.close()
            self._slot_bytes = max(min(self._slot_bytes, _ROOM_FOR_SLOTS // 8), needed * 2)
            self._file = _File(self._copies, self._slot_bytes)
        return self._file.load(content, entries)

    def close(self) -> None:
        if self._file:
            self._file.document.close()
        self._file = None

    def _gather(self, used: list[Id], forms: dict[Id, Copy]) -> bool:
        needed = copy_all(self._qpdf, used, self._copies | forms, self._without_pictures)
        if needed is not None:
            # Earlier fonts stay, or two that alternate would rebuild the stage for every page.
            both = self._copies | needed
            size = sum(len(copy.written) for copy in both.values())
            self._copies = both if len(both) <= MOST_OBJECTS and size <= MOST_BYTES else needed
        return needed is not None


class _File:
    """The fonts and the page tree, then two slots for each page, then the cross-reference table."""

    def __init__(self, copies: dict[Id, Copy], slot_bytes: int) -> None:
        self._slot_bytes = slot_bytes
        self._pages = max(1, _ROOM_FOR_SLOTS // (2 * slot_bytes))
        self._used = 0
        catalog = max((number for number, _ in copies), default=0) + 1
        self._numbers = range(catalog + 2, catalog + 2 + 2 * self._pages)
        head, table = self._write_head(copies, catalog)
        *self._offsets, end = range(len(head) + _MARGIN, 2**40, slot_bytes)[: len(self._numbers) + 1]
        table += b"%d %d\n" % (self._numbers.start, len(self._numbers))
        table += b"%010d 00000 n \n" * len(self._offsets) % tuple(self._offsets)
        table += b"trailer<</Size %d/Root %d 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (
            self._numbers.stop,
            catalog,
            end,
        )
        # Memory that is never touched costs nothing, and zeros are white space.
        self._memory = mmap.mmap(-1, end + len(table), access=mmap.ACCESS_COPY)
        self._memory[: len(head)], self._memory[end:] = head, table
        self.document = pdfium.LoadedDocument.in_memory(self._memory)

    def has_room(self, size: int) -> bool:
        return self._used < self._pages and size <= self._slot_bytes

    def load(self, content: bytes, entries: bytes) -> pdfium.LoadedPage:
        slot = 2 * self._used
        self._used += 1
        self._fill(slot, b"<</Type/Page%b/Contents %d 0 R>>" % (entries, self._numbers[slot + 1]))
        self._fill(slot + 1, write_stream(content))
        return self.document.load(slot // 2)

    def _fill(self, slot: int, body: bytes) -> None:
        self._memory.seek(self._offsets[slot])
        self._memory.write(write_object((self._numbers[slot], 0), body))

    def _write_head(self, copies: dict[Id, Copy], catalog: int) -> tuple[bytearray, bytearray]:
        kids = b"%d 0 R " * self._pages % tuple(self._numbers[::2])
        objects = {each: copy.written for each, copy in copies.items()}
        for number, body in (
            (catalog, b"<</Type/Catalog/Pages %d 0 R>>" % (catalog + 1)),
            (catalog + 1, b"<</Type/Pages/Count %d/Kids[%b]>>" % (self._pages, kids)),
        ):
            objects[number, 0] = write_object((number, 0), body)
        head, table = bytearray(b"%PDF-1.7\n"), bytearray(b"xref\n0 1\n0000000000 65535 f \n")
        for (number, generation), written in sorted(objects.items()):
            table += b"%d 1\n%010d %05d n \n" % (number, len(head), generation)
            head += written
        return head, table
