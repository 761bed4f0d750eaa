"""An open Word document."""

from collections.abc import Generator, Iterable, Iterator
from functools import partial
from typing import Any, NoReturn

from ...protocol.codes import NoticeCode
from ...protocol.limits import Limits
from ...protocol.messages import Share
from ...protocol.parsers import COMPOUND_SIGNATURE
from ...protocol.replies import Memo
from ...protocol.requests import Query, ReadRequest, Search, StructureRequest
from ...protocol.results import About, Notice, Source
from ..input import Bytes, Input
from ..reader import Item, Reached
from .archive import Archive, InflationBudget, Part
from .counters import Counters
from .markup import Element
from .notes import Notes
from .numbering import Numbering
from .outline import Outliner, TextOutliner
from .outline_levels import OutlineLevels
from .package import find_parts
from .part_faults import PartError, PartFault
from .search import DocxSearcher
from .story import read_body
from .styles import Styles
from .titles import as_title
from .walk import Scope, TextScope, walk

_STYLES_CODES: dict[PartFault, NoticeCode] = {
    PartFault.UNDECODABLE: "styles_undecodable",
    PartFault.MALFORMED: "styles_malformed",
    PartFault.DOCTYPE: "styles_malformed",
    PartFault.TOO_DEEP: "styles_malformed",
    PartFault.CUT_SHORT: "styles_cut_short",
    PartFault.NO_ROOT: "styles_no_root",
    PartFault.WRONG_ROOT: "styles_wrong_root",
    PartFault.TOO_LARGE: "styles_too_large",
    PartFault.OVER_BUDGET: "styles_over_budget",
}

# Word files have no headings from these sources.
_PDF_ONLY = ("bookmarks", "contents")


class DocxReader:
    def __init__(self, input: Input, password: str | None, limits: Limits) -> None:
        self._limits = limits
        self._depth = limits.docx.depth
        self._archive = Archive(_unwrap(input, password, limits), limits.docx.directory_bytes)
        self._parts = find_parts(self._archive, limits.docx)
        self._notices: list[Notice] = []
        self.about = About(format="docx", title=self._read_title(), page_count=None)

    def headings(self, source: Source, pages: Iterable[int] | None) -> Iterator[Item]:
        return iter(()) if source in _PDF_ONLY else self._read(source, with_text=False)

    def sections(self, source: Source) -> Iterator[Item]:
        return self._read(source, with_text=True)

    def count_shares(self, request: ReadRequest[Any]) -> int:
        return 1

    def share(self, request: StructureRequest[Any], share: Share) -> NoReturn:
        raise ValueError("A DOCX has no pages.")

    def search(self, request: Search, share: Share, memos: Iterable[Memo]) -> Iterator[Item]:
        return self._read("tags", with_text=True, query=request.query)

    def read(self, request: ReadRequest[Any]) -> NoReturn:
        raise ValueError("A DOCX has no pages.")

    def answer(self, query: Query[Any]) -> NoReturn:
        raise ValueError("A DOCX has no pages.")

    def close(self) -> None:
        self._archive.close()

    def _read(self, source: Source, *, with_text: bool, query: str | None = None) -> Iterator[Item]:
        """The one way through a document, for headings, sections and search alike."""
        budget = InflationBudget(self._archive, self._limits.docx.decompressed_bytes)
        try:
            chunks = yield from budget.charge(self._parts.main)
            yield from self._charge_properties(budget)
            yield from self._notices
            styles, numbering, has_all_styles = yield from self._definitions(budget)
            notes = (yield from self._read_notes(styles, numbering, budget)) if with_text else None
            counters = Counters(numbering, styles.language)
            levels = self._outline_levels(styles) if source == "auto" and has_all_styles else None
            kind = TextOutliner if source in _PDF_ONLY else Outliner
            reader = (
                DocxSearcher(query, counters, notes)
                if query and notes
                else kind(counters, self._limits.response.title_units, notes, levels)
            )
            main = _Metered(chunks, self._parts.main.file_size)
            for blocks in read_body(main, styles, self._depth, with_text=with_text):
                yield from reader.read(blocks)
                yield main.reached()
            yield from reader.notices()
        except PartError as error:
            raise error.fault.error("main") from None

    def _outline_levels(self, styles: Styles) -> OutlineLevels:
        main_part = partial(self._archive.chunks, self._parts.main, self._limits.docx.decompressed_bytes)
        return OutlineLevels(main_part, styles, self._depth)

    def _charge_properties(self, budget: InflationBudget) -> Iterator[None]:
        """The properties were read at the open, but the budget pays for the main part first."""
        try:
            if self._parts.core:
                yield from budget.charge(self._parts.core)
        except PartError as error:
            if error.fault.is_size:
                raise error.fault.error("properties") from None

    def _definitions(self, budget: InflationBudget) -> Generator[Item, None, tuple[Styles, Numbering, bool]]:
        """The styles, the lists, and whether the styles are all that the document has."""
        styles = Styles()
        if fault := (yield from self._read_optional(self._parts.styles, "styles", styles, budget)):
            cost = "headings are told by style ID alone, and have no numbers"
            yield fault.notice(_STYLES_CODES[fault], "styles", cost)
            # Styles number paragraphs too, so any count without them could be wrong.
            return Styles(), Numbering(Styles()), False
        numbering = Numbering(styles)
        if fault := (yield from self._read_optional(self._parts.numbering, "numbering", numbering, budget)):
            code: NoticeCode = "numbering_too_large" if fault.is_size else "numbering_broken"
            yield fault.notice(code, "numbering", "headings and list items have no numbers")
            return styles, Numbering(styles), True
        return styles, numbering, True

    def _read_notes(
        self, styles: Styles, numbering: Numbering, budget: InflationBudget
    ) -> Generator[None, None, Notes]:
        notes = Notes(styles, Counters(numbering, styles.language))
        for root_name, part in self._parts.notes.items():
            try:
                if part:
                    chunks = yield from budget.charge(part)
                    yield from notes.read(chunks, root_name, self._depth)
            except PartError as error:
                notes.note_fault(root_name, error.fault)
        return notes

    def _read_optional(
        self, part: Part | None, root_name: str, scope: Scope, budget: InflationBudget
    ) -> Generator[None, None, PartFault | None]:
        try:
            if part:
                chunks = yield from budget.charge(part)
                yield from walk(chunks, root_name, scope, self._depth)
        except PartError as error:
            return error.fault
        return None

    def _read_title(self) -> str | None:
        core = _CoreProperties()
        budget = InflationBudget(self._archive, self._limits.docx.decompressed_bytes)
        fault = _finish(self._read_optional(self._parts.core, "coreProperties", core, budget))
        if fault and fault.is_size:
            raise fault.error("properties")
        if fault:
            self._notices.append(fault.notice("properties_broken", "properties", "there is no title"))
            return None
        return as_title("".join(core.titles), self._limits.response.title_units) or None


class _Metered:
    """A part's chunks, and how much of its declared size they have come to."""

    def __init__(self, chunks: Iterable[bytes], size: int) -> None:
        self._chunks = chunks
        self._size = max(size, 1)
        self._taken = 0

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._chunks:
            self._taken += len(chunk)
            yield chunk

    def reached(self) -> Reached:
        return Reached(min(self._taken / self._size, 1))


class _CoreProperties(Scope):
    def __init__(self) -> None:
        self.titles: list[str] = []

    def enter(self, name: str, child: Element) -> Scope | None:
        return TextScope(self.titles.append) if name == "title" and not self.titles else None


def _unwrap(data: Input, password: str | None, limits: Limits) -> Bytes:
    if data[: len(COMPOUND_SIGNATURE)] != COMPOUND_SIGNATURE:
        return data
    from .encryption import decrypt  # loaded ahead only for such a file, since few need its libraries

    return decrypt(data, password, limits.docx)


def _finish(work: Generator[None, None, PartFault | None]) -> PartFault | None:
    try:
        while True:
            next(work)
    except StopIteration as end:
        fault: PartFault | None = end.value
        return fault
