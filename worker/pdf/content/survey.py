"""One page's content and Forms, read under the quotas."""

from collections.abc import Collection, Iterator

from pikepdf import Array, Object, Stream

from ..context import Context
from ..limitation import Limitation, Quota
from ..objects import Key, Ref, numbers, ref_of
from ..pages import Page
from . import skim
from .excerpt import Cutter
from .resources import Resources
from .scanner import IDENTITY, Drawn, Matrix, Scanner
from .syntax import Tokenizer

# The shortest operations that draw something, such as "(a)'", take this many bytes.
_BYTES_PER_OBJECT = 4


class _TooLongToSkim(Exception):
    """Only counting can tell whether so many bytes are within the token quotas."""


class Content:
    """A page's decoded streams. They live for one request."""

    def __init__(self, context: Context, page: Page) -> None:
        self.context = context
        self.page = page
        resources = page.resources()
        self.resources = Resources(resources, resources)
        self._decoded: dict[Ref, bytes] = {}
        self._input = Quota(context.limits, "input_bytes_per_operation")

    def survey(self, *, exact: bool = False, wanted: Collection[int] = ()) -> "Survey":
        """`exact` reads every token, as pairing needs. `wanted` asks for an excerpt with these MCIDs."""
        if not exact and skim.is_safe(self.context.limits):
            try:
                return Survey(self, True, wanted)
            except _TooLongToSkim:
                pass
        return Survey(self, False, wanted)

    def decode(self, stream: Object) -> bytes:
        ref = ref_of(stream)
        if ref not in self._decoded:
            stored = self.context.streams.stored_size(stream)
            self._input.charge(stored)
            self.context.input_used.charge(ref, stored)
            self._decoded[ref] = self.context.streams.decode(stream)
        return self._decoded[ref]

    def streams(self) -> Iterator[Object]:
        contents = self.page.obj.get("/Contents")
        for stream in contents if isinstance(contents, Array) else [contents]:
            if isinstance(stream, Stream):
                yield stream
            elif stream is not None:
                raise Limitation(
                    "content_undecodable", "The page's content is no stream. Get a new copy of the file."
                )


class Survey:
    """What a page draws. A Form is charged for each drawing, since PDFium reads it for each."""

    def __init__(self, content: Content, skims: bool, wanted: Collection[int]) -> None:
        limits = content.context.limits
        self._content = content
        self._limits = limits
        self._skims = skims
        self._tokenizer = Tokenizer(limits)
        self._bytes = Quota(limits, "page_content_bytes")
        self._calls = Quota(limits, "form_calls_per_page")
        self._depth = Quota(limits, "form_depth")
        self._open_forms: list[Ref] = []
        self._deepest = 0
        self.page = Drawn(content.page.obj, content.page.ref)
        self.drawings = [self.page]
        # An operation may go on in the next stream. PDFium joins them with a space.
        data = b" ".join([*map(self._load, content.streams()), b""])
        self._cutter = Cutter(data, wanted) if wanted else None
        self._scan(self.page, data, content.resources, IDENTITY, self._cutter, wanted)

    @property
    def is_exact(self) -> bool:
        return not self._skims

    @property
    def _size(self) -> int:
        return self._bytes.used

    @property
    def trusted(self) -> bool:
        return not self._tokenizer.irregular and not any(drawn.unknown_operator for drawn in self.drawings)

    def present(self) -> set[Key]:
        return {(drawn.ref, mcid) for drawn in self.drawings for mcid in drawn.opened}

    @property
    def may_pass_object_quotas(self) -> bool:
        limits = self._limits
        return self._size > limits.objects_per_page * _BYTES_PER_OBJECT or self._deepest > limits.object_depth

    @property
    def may_pass_character_quota(self) -> bool:
        return self._size > self._limits.characters_per_page

    def excerpt(self) -> bytes | None:
        """None also where only the whole page can tell whether PDFium's quotas hold."""
        if self.may_pass_object_quotas or self.may_pass_character_quota or self._tokenizer.irregular:
            return None
        return self._cutter.excerpt if self._cutter else None

    def _load(self, stream: Object) -> bytes:
        data = self._content.decode(stream)
        self._bytes.charge(len(data))
        if self._skims and self._size > min(self._limits.tokens_per_page, self._limits.operand_bytes):
            raise _TooLongToSkim
        return data

    def _scan(
        self,
        drawn: Drawn,
        data: bytes,
        resources: Resources,
        matrix: Matrix,
        cutter: Cutter | None = None,
        wanted: Collection[int] = (),
    ) -> None:
        skimmer = skim.Skimmer(data, wanted) if self._skims else None
        Scanner(drawn, resources, matrix, self._draw_form, cutter).scan(data, self._tokenizer, skimmer)

    def _draw_form(self, form: Object, matrix: Matrix, resources: Resources) -> Drawn:
        drawn = Drawn(form, ref_of(form), matrix)
        if drawn.ref in self._open_forms:
            raise Limitation("form_cycle", "A Form on the page draws itself. Export the PDF again.")
        self._calls.charge()
        self._open_forms.append(drawn.ref)
        self._depth.check(len(self._open_forms))
        self._deepest = max(self._deepest, len(self._open_forms))
        self.drawings.append(drawn)
        own_matrix = tuple(numbers(form.get("/Matrix"), 6) or IDENTITY)
        self._scan(drawn, self._load(form), resources.inside(form), own_matrix)
        self._open_forms.pop()
        return drawn
