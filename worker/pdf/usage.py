"""What one request has read so far."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...protocol.limits import PdfLimits
from .content.scanned import KeptForms
from .limitation import Quota
from .objects import Ref
from .writing import Id


class Usage:
    def __init__(self, limits: PdfLimits) -> None:
        self.input = Quota(limits, "input_bytes_per_document")
        self.forms = KeptForms()
        self.fonts_found: set[Id] = set()
        """Fonts that need no CJK font of the system's."""
        self.expects_drawn_spaces = False
        """Whether the latest page needed its lone spaces, as the next mostly does. It only saves time."""
        self._charged: set[Ref] = set()
        self._record: dict[Ref, int] | None = None

    @contextmanager
    def recording(self) -> Iterator[dict[Ref, int]]:
        """Gives every stream that the block uses, with its size, also those that were charged before."""
        self._record = {}
        try:
            yield self._record
        finally:
            self._record = None

    def charge(self, stream: Ref, stored_bytes: int) -> None:
        """A stream is charged once, however many pages use it."""
        if self._record is not None:
            self._record[stream] = stored_bytes
        if stream not in self._charged:
            self.input.check(self.input.used + stored_bytes)
            self.input.charge(stored_bytes)
            self._charged.add(stream)
