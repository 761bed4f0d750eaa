"""The limits as typed values. Their numbers and reasons are in `limits.toml` alone."""

import codecs
import os
import tomllib
from collections.abc import Mapping
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta

from .errors import LimitsError
from .values import Value

Amount = Annotated[int, Meta(gt=0, lt=2**62)]
Seconds = Annotated[float, Meta(gt=0, le=1_000_000)]
# Nested Forms and elements are walked by recursion, which the interpreter bounds too.
Depth = Annotated[int, Meta(gt=0, le=200)]

_DEFAULTS = os.path.join(os.path.dirname(os.path.dirname(__file__)), "limits.toml")
# The lookup imports the codec now. During a first call, a fork would inherit that import's lock.
_ENCODING = codecs.lookup("utf-8-sig").name


class WorkerLimits(Value, frozen=True):
    # The interpreter and the parsers need this much before they see a file.
    memory_bytes: Annotated[int, Meta(ge=48 * 2**20, lt=2**62)]
    operation_seconds: Seconds
    request_seconds: Seconds
    cancel_grace_seconds: Seconds
    documents_per_worker: Amount
    start_seconds: Seconds
    idle_seconds: Seconds

    @property
    def kernel_memory_bytes(self) -> int:
        """The backstop. It leaves the broker's watch room to act first, since that can name the cause."""
        return self.memory_bytes * 9 // 8 + 48 * 2**20


class ResponseLimits(Value, frozen=True):
    headings_per_page: Amount
    hits_per_page: Amount
    title_units: Amount
    frame_bytes: Annotated[int, Meta(ge=4096, lt=2**31)]
    upload_bytes: Amount
    result_bytes: Amount
    render_pixels: Amount


class PdfLimits(Value, frozen=True):
    input_bytes_per_operation: Amount
    input_bytes_per_document: Amount
    warning_lines: Amount
    warning_bytes: Amount
    page_tree_depth: Depth
    page_tree_nodes: Amount
    page_tree_pending: Amount
    stream_bytes: Annotated[int, Meta(gt=0, lt=2**31)]
    page_content_bytes: Amount
    tokens_per_page: Amount
    parsing_steps_per_page: Amount
    token_bytes: Amount
    operand_bytes: Amount
    operands: Amount
    operand_nesting: Amount
    form_calls_per_page: Amount
    form_depth: Depth
    objects_per_page: Amount
    object_depth: Depth
    characters_per_page: Amount
    structure_steps_per_page: Amount
    structure_steps_per_walk: Amount
    parent_tree_pending: Amount
    structure_depth: Depth
    contents_pages: Amount
    contents_entries: Amount
    contents_offsets_per_page: Amount


class DocxLimits(Value, frozen=True):
    decompressed_bytes: Amount
    index_part_bytes: Amount
    directory_bytes: Amount
    depth: Depth
    encrypted_bytes: Amount
    key_rounds: Amount


class Limits(Value, frozen=True):
    """Every limit, by table. Get one from `Limits.load`."""

    worker: WorkerLimits
    response: ResponseLimits
    pdf: PdfLimits
    docx: DocxLimits

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None = None, **tables: Mapping[str, float]) -> Self:
        """The defaults, overridden by a TOML file, and then by tables such as `pdf={"form_depth": 8}`."""
        merged = _read(_DEFAULTS)
        origin = "the limits" if path is None else os.fspath(path)
        for overrides in ({} if path is None else _read(path), tables):
            _override(merged, overrides, origin)
        try:
            return msgspec.convert(merged, cls)
        except msgspec.ValidationError as error:
            expectation, _, key = str(error).partition(" - at `$.")
            raise LimitsError(f"{key.rstrip('`')} in {origin} makes no sense. {expectation}.") from None


def _read(path: str | os.PathLike[str]) -> dict[str, Any]:
    try:
        with open(path, encoding=_ENCODING) as file:
            return tomllib.loads(file.read())
    except OSError as error:
        raise LimitsError(f"Cannot read the limits file {path}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise LimitsError(f"The limits file {path} is not UTF-8. Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise LimitsError(f"The limits file {path} is not valid TOML: {error}. Correct it.") from None


def _override(merged: dict[str, Any], overrides: Mapping[str, Any], origin: str) -> None:
    for table, values in overrides.items():
        if table not in merged or not isinstance(values, Mapping):
            known = ", ".join(f"[{name}]" for name in merged)
            raise LimitsError(f"Unknown key {table} in {origin}. Put each limit under one of {known}.")
        for key in values:
            if key not in merged[table]:
                known = ", ".join(merged[table])
                raise LimitsError(f"Unknown key {table}.{key} in {origin}. [{table}] has {known}.")
        merged[table].update(values)
