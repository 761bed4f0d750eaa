"""A small PDF that exists only in memory, on which PDFium reads excerpts.

It holds the fonts that excerpts use, under their own object numbers, and then blank slots far apart.
PDFium reads an object only when it needs it, so a slot can be filled just before its page is loaded. That
keeps one document, and so its fonts, loaded from page to page and from request to request.
"""

import pikepdf

from . import pdfium
from .copies import MOST_BYTES, MOST_OBJECTS, Copy, Id, copy_all, references, write_object, write_stream

_PAGES = 128
_SLOTS = 2 * _PAGES  # a page and its content
_SLOT_BYTES = 2**20


class Stage:
    def __init__(self, qpdf: pikepdf.Pdf) -> None:
        self._qpdf = qpdf
        self._copies: dict[Id, Copy] = {}
        self._declined: set[bytes] = set()
        self._document: pdfium.Document | None = None
        self._head = self._tail = b""
        self._slots: list[bytes] = []
        self._first_slot = 0

    def load(self, content: bytes, fonts: bytes) -> pdfium.Page | None:
        """A page with this content and this written font dictionary, valid until the next one is loaded.

        None if it does not fit.
        """
        if len(content) + len(fonts) > _SLOT_BYTES // 2 or fonts in self._declined:
            return None
        used = references(fonts)
        if not self._document or len(self._slots) == _SLOTS or not self._copies.keys() >= set(used):
            if not self._gather(used):
                self._declined.add(fonts)
                return None
            self._document = self._build()
        number = self._first_slot + len(self._slots)
        page = b"<</Type/Page/Resources<</Font%b>>/Contents %d 0 R>>" % (fonts, number + 1)
        self._slots += write_object((number, 0), page), write_object((number + 1, 0), write_stream(content))
        return self._document.load(len(self._slots) // 2 - 1)

    def close(self) -> None:
        if self._document:
            self._document.close()
        self._document = None

    def _gather(self, used: list[Id]) -> bool:
        needed = copy_all(self._qpdf, used, self._copies)
        if needed is not None:
            # Earlier fonts stay, or two that alternate would rebuild the stage for every page.
            both = self._copies | needed
            fits = (
                len(both) <= MOST_OBJECTS and sum(len(copy.written) for copy in both.values()) <= MOST_BYTES
            )
            self._copies = both if fits else needed
        return needed is not None

    def _build(self) -> pdfium.Document:
        self.close()
        self._slots = []
        catalog = max((number for number, _ in self._copies), default=0) + 1
        first = self._first_slot = catalog + 2
        kids = b"".join(b"%d 0 R " % page for page in range(first, first + _SLOTS, 2))
        objects = {each: copy.written for each, copy in self._copies.items()}
        for number, body in (
            (catalog, b"<</Type/Catalog/Pages %d 0 R>>" % (catalog + 1)),
            (catalog + 1, b"<</Type/Pages/Count %d/Kids[%b]>>" % (_PAGES, kids)),
        ):
            objects[number, 0] = write_object((number, 0), body)

        head, table = bytearray(b"%PDF-1.7\n"), bytearray(b"xref\n0 1\n0000000000 65535 f \n")
        for (number, generation), written in sorted(objects.items()):
            table += b"%d 1\n%010d %05d n \n" % (number, len(head), generation)
            head += written
        # PDFium reads a little ahead, and must not see a slot before it is filled.
        self._head = bytes(head + b" " * 8192)
        *slots, tail = range(len(self._head), len(self._head) + (_SLOTS + 1) * _SLOT_BYTES, _SLOT_BYTES)
        table += b"%d %d\n" % (first, _SLOTS) + b"%010d 00000 n \n" * _SLOTS % tuple(slots)
        table += b"trailer<</Size %d/Root %d 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (
            first + _SLOTS,
            catalog,
            tail,
        )
        self._tail = bytes(table)
        return pdfium.Document(tail + len(table), self._read)

    def _read(self, offset: int, size: int) -> bytes:
        slot, start = divmod(offset - len(self._head), _SLOT_BYTES)
        if slot < 0:
            data, start, room = self._head, offset, len(self._head) - offset
        else:
            data = self._slots[slot] if slot < len(self._slots) else self._tail if slot == _SLOTS else b""
            room = _SLOT_BYTES - start
        block = data[start : start + size].ljust(min(size, room))
        return block if size <= room else block + self._read(offset + room, size - room)
