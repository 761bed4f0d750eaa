"""What one request has read so far."""

from ...protocol.limits import PdfLimits
from .content.scanned import KeptForms
from .limitation import Quota
from .objects import Ref


class Usage:
    def __init__(self, limits: PdfLimits) -> None:
        self.input = Quota(limits, "input_bytes_per_document")
        self.forms = KeptForms()
        self._charged: set[Ref] = set()

    def charge(self, stream: Ref, stored_bytes: int) -> None:
        """A stream is charged once, however many pages use it."""
        if stream not in self._charged:
            self.input.check(self.input.used + stored_bytes)
            self.input.charge(stored_bytes)
            self._charged.add(stream)
