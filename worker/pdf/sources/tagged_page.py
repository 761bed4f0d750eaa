"""One page's tagged headings: candidates, verified content, glyphs."""

from msgspec import Struct

from ....protocol.results import Heading
from ..content.survey import Content, Survey
from ..glyphs.loader import PageLoader
from ..glyphs.titles import Title, read_titles
from ..limitation import Limitation, too_many_headings
from ..objects import Key, Ref
from ..pages import Page
from ..tags.candidates import Candidates
from ..tags.expansion import Marked
from ..tags.structure import Structure
from ..tags.verify import Element, verify_fragment
from ..text.marked import Listed, StandIn


class Findings(Struct):
    headings: dict[Ref, Heading] = {}
    """In logical order, by element."""
    limitations: list[Limitation] = []
    candidates: frozenset[Ref] | None = None
    """None where the page failed as a whole."""
    blank: set[Ref] = set()
    is_untagged: bool = False
    """Whether neither the page nor a Form on it is in the ParentTree."""


class TaggedPage:
    def __init__(self, structure: Structure, page: Page, excerpts: bool) -> None:
        self._structure = structure
        self._page = page
        self._excerpts = excerpts
        self._content = Content(structure.context, page)
        self._candidates = Candidates(structure.tree, structure.parent_tree)
        self._findings = Findings(limitations=self._candidates.faults)

    def read(self) -> Findings:
        """Raises a `Limitation` that costs the whole page. One that costs a heading is in the findings."""
        self._candidates.add(self._page.obj)
        if self._candidates.claims or self._structure.offers_owner(self._content.resources.own):
            survey, excerpt = self._survey()
            present = survey.present()
            if elements := self._verify(survey, present):
                titles = read_titles(
                    PageLoader(self._content, survey, excerpt), [self._pieces(each) for each in elements]
                )
                for element, drawn in zip(elements, titles, strict=True):
                    self._report(element, drawn, present)
        self._findings.candidates = frozenset(self._candidates.claims)
        self._findings.is_untagged = not self._candidates.has_slots
        return self._findings

    def _survey(self) -> tuple[Survey, bytes | None]:
        """Read the content, and add the candidates of the Forms that it really draws."""
        claims = self._candidates.claims.values()
        survey = self._content.survey(
            exact=not self._excerpts, wanted={mcid for keys in claims for _, mcid in keys}
        )
        for form in {drawn.ref: drawn.obj for drawn in survey.drawings[1:]}.values():
            self._candidates.add(form)
        if all(owner == self._page.ref for keys in claims for owner, _ in keys):
            return survey, survey.excerpt() if self._excerpts else None
        survey = survey if survey.is_exact else self._content.survey(exact=True)
        if any(drawn.restored_nothing for drawn in survey.drawings):
            message = "The page restores a graphics state that it never saved, so its Forms cannot be placed."
            raise Limitation("graphics_stack_broken", f"{message} Export the PDF again.")
        return survey, None

    def _verify(self, survey: Survey, present: set[Key]) -> list[Element]:
        owners = {drawn.ref for drawn in survey.drawings}
        elements = []
        for ref, claimed in self._candidates.claims.items():
            try:
                element = self._structure.element(ref)
                self._candidates.steps.visit(element.visited)
                verify_fragment(element, self._page.ref, claimed, owners, present)
                elements.append(element)
            except Limitation as limitation:
                if limitation.is_quota:
                    raise
                self._findings.limitations.append(limitation)
        elements.sort(key=lambda element: element.position)
        most = self._structure.context.response.headings_per_page
        if len(elements) > most:
            self._findings.limitations.append(too_many_headings(most))
        return elements[:most]

    def _pieces(self, element: Element) -> list[Listed]:
        return [as_listed(marked, self._structure) for marked in element.content[self._page.ref]]

    def _report(self, element: Element, drawn: Title, present: set[Key]) -> None:
        rect = None if drawn.doubt else drawn.rect
        # With a Form in doubt, the verified text may be only a part of the title.
        whole_text = drawn.text if drawn.doubt in (None, "form_drawn_twice") else ""
        title = whole_text or element.stated_title or drawn.text
        is_there = any(marked.key in present for marked in element.content[self._page.ref])
        if is_there and not (title or drawn.rect or drawn.doubt or drawn.pictured):
            self._findings.blank.add(element.ref)
            return
        self._findings.headings[element.ref] = Heading(
            id=_heading_id(element.ref),
            level=element.level,
            title=title,
            source="pdf-tag",
            precision="exact" if rect else "page",
            reason=None if rect else drawn.doubt or "no_glyphs",
            page_index=self._page.place,
            rect=rect,
            x=rect[0] if rect else None,
            y=rect[3] if rect else None,
        )


def _heading_id(element: Ref) -> str:
    number, generation, _ = element.split()
    return f"t{number}" if generation == "0" else f"t{number}-{generation}"


def as_listed(marked: Marked, structure: Structure) -> Listed:
    nodes = structure.tree.nodes
    text = nodes.text(nodes[marked.stand_in].ActualText) if marked.stand_in else None
    return Listed(marked.key, StandIn(marked.stand_in, text) if text else None)
