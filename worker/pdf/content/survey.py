"""One page's content and Forms, read under the quotas."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from operator import attrgetter

from pikepdf import Array, Object, Stream

from ..context import Context
from ..excerpt.cutter import Cutter
from ..excerpt.skimmer import Skimmer, is_safe_to_skim
from ..limitation import Limitation, Quota
from ..objects import Key, Ref, is_form, ref_of
from ..pages import Page
from .resources import Resources
from .scanned import Scanned
from .scanner import Care, Drawn, Scanner
from .syntax import Tokenizer

# With so many pieces of paths, PDFium takes longer over them than we take to cut them out.
_HEAVY_SEGMENTS = 5_000
_BYTES_PER_SEGMENT = 6


class _TokensMustBeCounted(Exception):
    """Only counting can tell whether so many bytes are within the token quota."""


class Content:
    """A page's decoded streams. They live for one request."""

    def __init__(self, context: Context, page: Page) -> None:
        self.context = context
        self.page = page
        resources = page.resources()
        self.resources = Resources(resources, resources)
        self.measured: set[int] = set()
        """The page's MCIDs whose pictures may have to be measured, and so must reach PDFium whole."""
        self._decoded: dict[Ref, bytes] = {}
        self._input = Quota(context.limits, "input_bytes_per_operation")
        self._counts_tokens = False

    def survey(self, *, exact: bool = False, wanted: Collection[int] = ()) -> "Survey":
        """`exact` follows every operation, for pairing. `wanted` asks for an excerpt with these MCIDs."""
        self.measured.update(wanted)
        exact |= not is_safe_to_skim(self.context.limits)
        try:
            return Survey(self, Care(exact, self._counts_tokens), wanted)
        except _TokensMustBeCounted:
            self._counts_tokens = True
            return Survey(self, Care(exact, counts_tokens=True), wanted)

    def decode(self, stream: Object, room: Quota | None = None) -> bytes:
        """`room` is a quota that the stream must also fit into."""
        if (ref := ref_of(stream)) not in self._decoded:
            self._charge_input(stream)
            self._decoded[ref] = self.context.streams.decode(stream, room)
        return self._decoded[ref]

    def adopt(self, form: Scanned) -> None:
        """Charge for a Form that an earlier page has decoded."""
        if form.drawn.ref not in self._decoded:
            self._charge_input(form.drawn.obj)
            self._decoded[form.drawn.ref] = form.data

    def streams(self) -> Iterator[Object]:
        contents = self.page.obj.get("/Contents")
        for stream in contents if isinstance(contents, Array) else [contents]:
            if isinstance(stream, Stream):
                yield stream
            elif stream is not None:
                raise Limitation(
                    "content_undecodable", "The page's content is no stream. Get a new copy of the file."
                )

    def _charge_input(self, stream: Object) -> None:
        stored = self.context.streams.stored_size(stream)
        self._input.charge(stored)
        self.context.usage.charge(ref_of(stream), stored)


class Survey:
    """What a page draws. A Form's content is charged once, and each drawing of it as a call."""

    def __init__(self, content: Content, care: Care, wanted: Collection[int]) -> None:
        self._content = content
        self._limits = limits = content.context.limits
        self._care = care
        self._bytes = Quota(limits, "page_content_bytes")
        self._tokens = Quota(limits, "tokens_per_page")
        self._steps = Quota(limits, "parsing_steps_per_page")
        self._calls = Quota(limits, "form_calls_per_page")
        self._depth = Quota(limits, "form_depth")
        self._open: list[Scanned] = []
        self._known: dict[tuple[Ref, Ref], Scanned] = {}
        self._finished: dict[Scanned, None] = {}
        """Each stream after all that it draws, and so the page last."""
        self.page = Drawn(content.page.obj, content.page.ref)
        # An operation may go on in the next stream. PDFium joins them with a space.
        data = b" ".join([*map(self._load, content.streams()), b""])
        self._cutter = Cutter(data, wanted) if wanted and not (care.exact and self._skims) else None
        self.root = self._scan(self.page, data, content.resources, self._cutter, wanted)

    @cached_property
    def times_drawn(self) -> Counter[Scanned]:
        """The page, and then each Form."""
        return self._count_drawings(attrgetter("inner"))

    @property
    def times_drawn_lightened(self) -> Counter[Scanned]:
        return self._count_drawings(attrgetter("inner_lightened"))

    @cached_property
    def drawings(self) -> list[Drawn]:
        """The page, and then each Form once."""
        return [stream.drawn for stream in self.times_drawn]

    def is_drawn_twice(self, form: Ref) -> bool:
        return self._times_by_ref[form] > 1

    @property
    def is_exact(self) -> bool:
        return self._care.exact

    @property
    def trusted(self) -> bool:
        return not self._is_irregular and not any(drawn.unknown_operator for drawn in self.drawings)

    def present(self) -> set[Key]:
        return {(drawn.ref, mcid) for drawn in self.drawings for mcid in drawn.opened}

    @property
    def may_pass_object_quotas(self) -> bool:
        """Heavy artwork does not count, since PDFium is not given it."""
        limit = self._limits.objects_per_page
        if self.root.depth > self._limits.object_depth:
            return True
        if self.total(_size) <= limit:
            return False
        return self.total(attrgetter("most_texts" if self.has_heavy_artwork else "most_objects")) > limit

    @property
    def may_pass_character_quota(self) -> bool:
        limit = self._limits.characters_per_page
        return self.total(_size) > limit and self.total(attrgetter("string_bytes")) > limit

    @property
    def has_heavy_artwork(self) -> bool:
        return self.root.calls > _HEAVY_SEGMENTS or (
            self.total(_size) > _HEAVY_SEGMENTS * _BYTES_PER_SEGMENT
            and self.total(attrgetter("segments")) > _HEAVY_SEGMENTS
        )

    def total(self, measure: Callable[[Scanned], int]) -> int:
        """Over the page and each drawing of a Form, as PDFium reads them."""
        return sum(times * measure(stream) for stream, times in self.times_drawn.items())

    def excerpt(self) -> bytes | None:
        """None also where only the whole page can tell whether PDFium's quotas hold."""
        if self.may_pass_object_quotas or self.may_pass_character_quota or self._is_irregular:
            return None
        return self._cutter.excerpt if self._cutter else None

    def is_artwork(self, xobject: Object) -> bool:
        return is_form(xobject) and self._form(xobject).is_artwork

    def draw(self, form: Object, times: int, is_cut_out: bool = False) -> Drawn:
        caller, scanned = self._open[-1], self._form(form)
        caller.inner[scanned] += times
        caller.inner_lightened[scanned] += 0 if is_cut_out else times
        caller.calls += times * (1 + scanned.calls)
        caller.depth = max(caller.depth, 1 + scanned.depth)
        self._calls.check(caller.calls)
        self._depth.check(len(self._open) + scanned.depth)
        return scanned.drawn

    @property
    def _skims(self) -> bool:
        return is_safe_to_skim(self._limits)

    @property
    def _is_irregular(self) -> bool:
        return any(stream.tokenizer.irregular for stream in self._finished)

    @cached_property
    def _times_by_ref(self) -> Counter[Ref]:
        times: Counter[Ref] = Counter()
        for stream, count in self.times_drawn.items():
            times[stream.drawn.ref] += count
        return times

    def _count_drawings(self, inner: Callable[[Scanned], Counter[Scanned]]) -> Counter[Scanned]:
        times = Counter({self.root: 1})
        for stream in reversed(self._finished):
            for form, calls in inner(stream).items():
                times[form] += times[stream] * calls
        return +times

    def _load(self, stream: Object) -> bytes:
        data = self._content.decode(stream, self._bytes)
        self._charge_bytes(len(data))
        return data

    def _charge_bytes(self, size: int) -> None:
        self._bytes.charge(size)
        if self._bytes.used > self._tokens.limit and not self._care.counts_tokens:
            raise _TokensMustBeCounted

    def _form(self, form: Object) -> Scanned:
        ref, resources = ref_of(form), self._open[-1].resources.inside(form)
        if (ref, resources.holder) not in self._known:
            kept = self._content.context.usage.forms.find(ref, self._care)
            self._known[ref, resources.holder] = self._adopt(kept) if kept else self._read(form, resources)
        return self._known[ref, resources.holder]

    def _read(self, form: Object, resources: Resources) -> Scanned:
        drawn = Drawn(form, ref_of(form))
        if any(drawn.ref == caller.drawn.ref for caller in self._open):
            raise Limitation("form_cycle", "A Form on the page draws itself. Export the PDF again.")
        self._depth.check(len(self._open))
        scanned = self._scan(drawn, self._load(form), resources)
        if scanned.is_alike_on_every_page:
            self._content.context.usage.forms.keep(scanned, self._care)
        return scanned

    def _adopt(self, form: Scanned) -> Scanned:
        """A page is charged the same whether or not an earlier one has read the Form."""
        if form not in self._finished:
            self._content.adopt(form)
            self._charge_bytes(len(form.data))
            for inner in form.inner:
                self._adopt(inner)
            self._finish(form)
        return form

    def _scan(
        self,
        drawn: Drawn,
        data: bytes,
        resources: Resources,
        cutter: Cutter | None = None,
        wanted: Collection[int] = (),
    ) -> Scanned:
        scanned = Scanned(drawn, data, resources, Tokenizer(self._limits))
        skimmer = Skimmer(data, wanted, self._limits.operand_bytes) if self._skims else None
        self._open.append(scanned)
        Scanner(drawn, resources, self, self._care, cutter).scan(data, scanned.tokenizer, skimmer)
        self._finish(self._open.pop())
        return scanned

    def _finish(self, stream: Scanned) -> None:
        self._tokens.charge(stream.tokenizer.tokens.used)
        self._steps.charge(stream.tokenizer.steps.used)
        self._finished[stream] = None


def _size(stream: Scanned) -> int:
    return len(stream.data)
