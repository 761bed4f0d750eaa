"""A file's answer as lines of output: a tree, JSON or Markdown."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from ...protocol.errors import Error
from ...protocol.results import PASSAGE_CHARS, Heading, Node, Outline, Passage, Sections, Source
from . import markdown
from .console import UNSAFE, encode_output, output_is_utf8, printable, spell_out

Answer = Outline | Sections | Error

# A file chooses its own levels, and with no bound the indentation would grow as their square.
_DEEPEST_INDENT = 32

_ORIGINS = {"pdf-bookmark": "from bookmarks", "pdf-contents": "from printed contents"}
_IN_PDF = {
    "auto": "looked for tags, bookmarks and printed contents",
    "tags": "looked for tags",
    "bookmarks": "looked for bookmarks",
    "contents": "looked for printed contents",
}
_IN_WORD = {"auto": "looked for heading styles and outline levels", "tags": "looked for heading styles"}


def prepare(options: Namespace, *, several: bool) -> Callable[[str, Answer], Iterable[str]]:
    """Set stdout up for this format, and give the function that writes it."""
    if options.command == "passages":
        return partial(_passages, max_chars=options.max_chars or PASSAGE_CHARS, pages=options.pages)
    if options.format == "markdown":
        # Markdown files are UTF-8 everywhere. A terminal gets character references for what it lacks.
        encode_output(errors="xmlcharrefreplace", encoding=None if sys.stdout.isatty() else "utf-8")
        return partial(_markdown, named=several)
    return (
        _json
        if options.format == "json"
        else partial(_tree, source=options.source, paged=bool(options.pages))
    )


def _json(file: str, answer: Answer) -> Iterator[str]:
    if isinstance(answer, Error):
        yield _json_line({"file": file, "error": {"code": answer.code, "message": answer.message}})
    else:
        yield _json_line({"file": file, **answer.to_dict(), "error": None})


def _passages(file: str, answer: Answer, *, max_chars: int, pages: list[range] | None) -> Iterator[str]:
    if not isinstance(answer, Sections):
        yield from _json(file, answer)
        return
    for passage in answer.passages(max_chars):
        if pages is None or _touches(passage, pages):
            yield _json_line({"file": file, **passage.to_dict()})


def _touches(passage: Passage, pages: list[range]) -> bool:
    own = {block.page_index for block in passage.blocks}
    return any(page is None or page in wanted for page in own for wanted in pages)


def _json_line(record: dict[str, object]) -> str:
    line = json.dumps(record, ensure_ascii=not output_is_utf8())
    return UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line)


def _tree(file: str, answer: Answer, *, source: Source, paged: bool) -> Iterator[str]:
    if isinstance(answer, Error):
        return
    yield printable(f"{file}  ({', '.join(_summary(answer, source, paged))})")
    yield from _branches(answer) if isinstance(answer, Outline) else _indented(answer)


def _indented(result: Sections) -> Iterator[str]:
    for section in result.sections:
        indent = "  " * min(len(section.path), _DEEPEST_INDENT)
        if section.heading:
            yield indent + _entry(section.heading)
        yield from (f"{indent}    {spell_out(line)}" for line in section.text.split("\n") if line)


def _summary(result: Outline | Sections, source: Source, paged: bool) -> Iterator[str]:
    if result.title:
        yield f'"{result.title}"'
    yield result.format.upper()
    if result.page_count is not None:
        yield "1 page" if result.page_count == 1 else f"{result.page_count} pages"
    if isinstance(result, Outline) and not result.headings:
        nothing = "no headings" if result.complete else "no heading could be verified"
        yield f"{nothing}: {_looked_for(result, source, paged)}"
    elif isinstance(result, Outline) and len(sources := {each.source for each in result.headings}) == 1:
        yield from filter(None, map(_ORIGINS.get, sources))
    if not result.complete:
        yield "incomplete"


def _looked_for(result: Outline, source: Source, paged: bool) -> str:
    if result.format == "docx":
        return _IN_WORD.get(source, f"--source {source} is for PDFs")
    return "looked for tags and bookmarks" if paged and source == "auto" else _IN_PDF[source]


def _branches(outline: Outline) -> Iterator[str]:
    fork, corner, stem = ("├─ ", "└─ ", "│  ") if output_is_utf8() else ("|- ", "`- ", "|  ")
    for heading, (*above, is_last) in _walk(outline):
        stems = "".join("   " if ended else stem for ended in above)
        yield stems + (corner if is_last else fork) + _entry(heading)


def _walk(outline: Outline) -> Iterator[tuple[Heading, tuple[bool, ...]]]:
    """Each heading, and for its ancestors and itself, whether it is the last of its siblings."""
    pending = _stack(outline.tree(), ())
    while pending:
        node, lasts = pending.pop()
        yield node.heading, lasts
        pending += _stack(node.children, lasts[: _DEEPEST_INDENT - 1])


def _stack(nodes: tuple[Node, ...], above: tuple[bool, ...]) -> list[tuple[Node, tuple[bool, ...]]]:
    return [(node, (*above, place == 0)) for place, node in enumerate(reversed(nodes))]


def _entry(heading: Heading) -> str:
    return printable(f"H{heading.level} {_title(heading)}{_page(heading)}")


def _title(heading: Heading) -> str:
    return " ".join(filter(None, (heading.number, heading.title))) or "(no title)"


def _page(heading: Heading) -> str:
    if heading.page_index is None:
        return ""
    number = str(heading.page_index + 1)
    printed = "" if heading.page_label in (None, "", number) else f", printed {heading.page_label}"
    return f" (p. {number}{printed})"


def _markdown(file: str, answer: Answer, *, named: bool) -> Iterator[str]:
    if isinstance(answer, Error):
        return
    if named:
        yield from ("---", "", f"File: {markdown.escape(file)}", "")
    yield from _nested_list(answer) if isinstance(answer, Outline) else _document(answer)


def _nested_list(outline: Outline) -> Iterator[str]:
    for heading, lasts in _walk(outline):
        yield f"{'  ' * (len(lasts) - 1)}- {markdown.escape(_title(heading) + _page(heading))}"
    yield ""


def _document(result: Sections) -> Iterator[str]:
    for section in result.sections:
        if heading := section.heading:
            yield from (f"{'#' * min(heading.level, 6)} {markdown.escape(_title(heading))}", "")
        yield from markdown.body(section)
