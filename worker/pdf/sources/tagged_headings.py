"""Tagged headings for one request. A whole document's are what its pages give, in the tree's order."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from msgspec.structs import replace

from ....protocol.results import Heading
from ...reader import Item
from ..limitation import Limitation, Quota
from ..objects import Ref
from ..tags.faults import fault
from ..tags.heading_walk import find_headings
from ..tags.shares import Span
from ..tags.structure import Structure
from ..tags.verify import Element
from .tagged_page import Findings, TaggedPage


class TaggedHeadings:
    def __init__(self, structure: Structure, excerpts: bool) -> None:
        self.structure = structure
        self._context = structure.context
        self._excerpts = excerpts
        self._span: Span | None = None
        self._findings: dict[int, Findings] = {}
        self._announced: set[int] = set()
        self.reported: dict[Ref, dict[int, Heading]] = {}
        """The fragments given so far, by element and page."""

    def afresh(self) -> "TaggedHeadings":
        """One that has reported nothing."""
        return TaggedHeadings(self.structure, self._excerpts)

    def pages(self, places: Iterable[int]) -> Iterator[Item]:
        return chain.from_iterable(map(self._page, places))

    def document(self, span: Span) -> Iterator[Item]:
        self._span = span
        steps = Quota(self._context.limits, "structure_steps_per_walk")
        steps.limit //= span.sharers
        unverified: dict[Ref, Limitation] = {}
        try:
            for found in self._context.guarded(find_headings(self.structure.tree, span.trimmed, steps)):
                if isinstance(found, str):
                    yield from self._fragments(found, unverified)
                else:
                    yield found.notice() if found else None
        except Limitation as limitation:
            yield limitation.notice()
        # The ParentTree may lead to headings that the root does not.
        try:
            for page in self._context.guarded(self._context.pages.within(span.pages)):
                yield from self._page(page.place)
                for ref in self._read(page.place).candidates or ():
                    unverified.pop(ref, None)
        except Limitation as limitation:
            yield self._context.pages.notice(limitation)
        yield from (limitation.notice() for limitation in unverified.values())

    def is_untagged(self, place: int) -> bool:
        return self._read(place).is_untagged

    def count_on(self, place: int) -> int:
        return len(self._read(place).headings)

    def _page(self, place: int) -> Iterator[Item]:
        """Whatever the page has that this request has not yet given."""
        yield from self._announce(place)
        for ref in self._read(place).headings:
            if place not in self.reported.get(ref, ()) and self._is_ours(self.structure.element(ref)):
                yield self._report(ref, place)

    def _fragments(self, ref: Ref, unverified: dict[Ref, Limitation]) -> Iterator[Item]:
        """A heading that fails goes into `unverified`, in case no page comes upon it and says so."""
        try:
            element = self.structure.element(ref)
        except Limitation as limitation:
            unverified[ref] = limitation
            return
        if not self._is_ours(element):
            return
        if not element.content and element.stated_title:
            unverified[ref] = fault("parent_tree_mismatch")
        for page_ref in element.content:
            try:
                with self._context.reading():
                    page = self._context.pages.find(page_ref)
            except Limitation:
                continue  # said once, after the last page that can be read
            if page is None:
                yield fault("page_unverified").notice()
                continue
            yield from self._announce(page.place)
            findings = self._read(page.place)
            if ref in findings.headings:
                yield self._report(ref, page.place)
            elif findings.candidates is not None and ref not in findings.candidates:
                yield fault("parent_tree_mismatch").notice(page.place)

    def _is_ours(self, element: Element) -> bool:
        return self._span is None or self._span.holds(element.position)

    def _announce(self, place: int) -> Iterator[Item]:
        if place not in self._announced:
            self._announced.add(place)
            yield from (limitation.notice(place) for limitation in self._read(place).limitations)
            yield None

    def _read(self, place: int) -> Findings:
        if place not in self._findings:
            try:
                with self._context.reading():
                    page = TaggedPage(self.structure, self._context.pages[place], self._excerpts)
                    self._findings[place] = page.read()
            except Limitation as limitation:
                self._context.diagnostics.check()  # that ends the request, and not just the page
                self._findings[place] = Findings(limitations=[limitation.with_traceback(None)])
        return self._findings[place]

    def _report(self, ref: Ref, place: int) -> Heading:
        heading = self._read(place).headings[ref]
        if self._has_earlier_fragment(ref, place):
            heading = replace(heading, continued=True)
        self.reported.setdefault(ref, {})[place] = heading
        return heading

    def _has_earlier_fragment(self, ref: Ref, place: int) -> bool:
        """Word starts a heading that follows a page break with a space on the page before. That is none."""
        own = self._context.pages[place].ref
        for page_ref in self.structure.element(ref).content:
            if page_ref == own:
                return False
            with suppress(Limitation), self._context.reading():
                page = self._context.pages.find(page_ref)
                if page is None or ref in self._read(page.place).blank:
                    continue
            break
        return True
