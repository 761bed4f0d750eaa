"""What the names in a content stream stand for (ISO 32000-2, 7.8.3)."""

from typing import Any

from msgspec import Struct
from pikepdf import Dictionary, Object, PdfError

from ..objects import Ref, dictionary, ref_of


class Resources(Struct, frozen=True):
    """As in PDFium, a Form without resources uses its caller's, and a missing category is the page's."""

    own: Dictionary | None
    page: Dictionary | None
    holder: Ref = ""
    """The Form that `own` belongs to, if it is not the page's."""

    def inside(self, form: Object) -> "Resources":
        own = dictionary(form, "/Resources")
        return self if own is None else Resources(own, self.page, ref_of(form))

    def category(self, key: str) -> Dictionary | None:
        found = dictionary(self.own, key)
        return dictionary(self.page, key) if found is None else found

    def sets_fonts_with_gs(self) -> bool:
        states = self.category("/ExtGState")
        return states is not None and any(
            isinstance(state, Dictionary) and "/Font" in state for state in states.values()
        )

    def find(self, key: str, written: bytes) -> Any:
        """What a name, as it is written in the stream, stands for in a category such as "/Font"."""
        category, name = self.category(key), parse(written) if written[:1] == b"/" else None
        return None if category is None or name is None else category.get(name)


def parse(written: bytes) -> Any:
    try:
        return Object.parse(written)
    except (PdfError, RuntimeError, ValueError):
        return None
