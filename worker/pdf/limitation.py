"""What costs a heading or a page, but not the request."""

from ...protocol.codes import QUOTA_CODES, LimitationCode, QuotaCode
from ...protocol.errors import DamagedError, Error, TooLargeError
from ...protocol.limits import PdfLimits
from ...protocol.results import Notice


class Limitation(Exception):
    """Something could not be verified, or a quota was passed. It ends as a notice."""

    def __init__(self, code: LimitationCode, message: str) -> None:
        super().__init__(message)
        self.code: LimitationCode = code

    @property
    def is_quota(self) -> bool:
        return self.code in QUOTA_CODES

    def notice(self, page_index: int | None = None) -> Notice:
        return Notice(self.code, page_index, str(self))

    def error(self) -> Error:
        """The same, for a request that has no partial result to give."""
        return TooLargeError(str(self)) if self.is_quota else DamagedError(str(self))


# Each key of [pdf]: the code for passing it, and what it counts.
_QUOTAS: dict[str, tuple[QuotaCode, str]] = {
    "input_bytes_per_operation": ("input_limit", "bytes to read in one step"),
    "input_bytes_per_document": ("input_limit", "bytes to read from the document"),
    "warning_lines": ("warning_limit", "faults in the file's syntax"),
    "warning_bytes": ("warning_limit", "bytes of warnings about the file's syntax"),
    "page_tree_depth": ("page_tree_limit", "levels in the page tree"),
    "page_tree_nodes": ("page_tree_limit", "nodes in the page tree"),
    "page_tree_pending": ("page_tree_limit", "waiting nodes in the page tree"),
    "stream_bytes": ("content_limit", "bytes in a decoded stream"),
    "page_content_bytes": ("content_limit", "bytes of decoded content on the page"),
    "tokens_per_page": ("token_limit", "tokens on the page"),
    "parsing_steps_per_page": ("token_limit", "steps in parsing the page"),
    "token_bytes": ("token_limit", "bytes in one token"),
    "operand_bytes": ("token_limit", "bytes in one operand"),
    "operands": ("token_limit", "operands for one operator"),
    "operand_nesting": ("token_limit", "levels in one operand"),
    "form_calls_per_page": ("form_limit", "drawings of Forms on the page"),
    "form_depth": ("form_limit", "levels of Forms"),
    "objects_per_page": ("object_limit", "objects on the page"),
    "object_depth": ("object_limit", "levels of objects"),
    "characters_per_page": ("character_limit", "characters on the page"),
    "structure_steps_per_page": ("structure_limit", "structure elements and nodes for the page"),
    "structure_steps_per_walk": ("structure_limit", "nodes in one of the document's trees"),
    "parent_tree_pending": ("structure_limit", "waiting nodes in the ParentTree"),
    "structure_depth": ("structure_limit", "levels in one of the document's trees or role maps"),
    "contents_entries": ("contents_limit", "lines that look like entries of printed contents"),
    "contents_offsets_per_page": ("contents_limit", "page offsets to try for one page of printed contents"),
}


def too_many_headings(limit: int) -> Limitation:
    advice = "If you trust the file, raise response.headings_per_page in a limits file."
    return Limitation(
        "heading_limit", f"The page has more than {limit:,} headings. The rest are left out. {advice}"
    )


class Quota:
    """One limit of `[pdf]`, and how much of it is used."""

    __slots__ = ("_key", "limit", "used")

    def __init__(self, limits: PdfLimits, key: str) -> None:
        self._key = key
        self.limit: int = getattr(limits, key)
        self.used = 0

    def charge(self, amount: int = 1) -> None:
        """Add to a running total."""
        self.used += amount
        if self.used > self.limit:
            raise self.passed()

    def check(self, amount: int) -> None:
        """Test a size or a depth, which does not add up."""
        if amount > self.limit:
            raise self.passed()

    def passed(self) -> Limitation:
        code, counted = _QUOTAS[self._key]
        advice = f"If you trust the file, raise pdf.{self._key} in a limits file."
        return Limitation(code, f"There are more than {self.limit:,} {counted}. {advice}")
