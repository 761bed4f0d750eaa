"""A file's answer as lines of output: a tree, JSON or Markdown."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from ...protocol.errors import Error
from ...protocol.results import Heading, Node, Outline, Sections
from .console import UNSAFE, encode_output, output_is_utf8, printable, spell_out

Answer = Outline | Sections | Error

# A file chooses its own levels, and with no bound the indentation would grow as their square.
_DEEPEST_INDENT = 32

_MARKDOWN_SYNTAX = re.compile(
    r"""[\\`*_\[\]<>&|~\#$^{}@]  # anywhere, with the extensions for tables, maths and attributes
    | ^[-+=:]                    # lists, underlines and definitions
    | :(?=//) | (?<=www)\.       # bare links""",
    re.VERBOSE | re.IGNORECASE,
)


def prepare(name: str, *, several: bool) -> Callable[[str, Answer], Iterable[str]]:
    """Set stdout up for this format, and give the function that writes it."""
    if name == "markdown":
        # Markdown files are UTF-8 everywhere. A terminal gets character references for what it lacks.
        encode_output(errors="xmlcharrefreplace", encoding=None if sys.stdout.isatty() else "utf-8")
        return partial(_markdown, named=several)
    return _json if name == "json" else _tree


def _json(file: str, answer: Answer) -> Iterator[str]:
    record: dict[str, object]
    if isinstance(answer, Error):
        record = {"file": file, "error": {"code": answer.code, "message": answer.message}}
    else:
        record = {"file": file, **answer.to_dict(), "error": None}
    line = json.dumps(record, ensure_ascii=not output_is_utf8())
    yield UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line)


def _tree(file: str, answer: Answer) -> Iterator[str]:
    if isinstance(answer, Error):
        return
    yield printable(f"{file}  ({', '.join(_summary(answer))})")
    yield from _branches(answer) if isinstance(answer, Outline) else _indented(answer)


def _indented(result: Sections) -> Iterator[str]:
    for section in result.sections:
        indent = "  " * min(len(section.path), _DEEPEST_INDENT)
        if section.heading:
            yield indent + _entry(section.heading)
        yield from (f"{indent}    {spell_out(line)}" for line in _lines(section.text))


def _summary(result: Outline | Sections) -> Iterator[str]:
    if result.title:
        yield f'"{result.title}"'
    yield result.format.upper()
    if result.page_count is not None:
        yield "1 page" if result.page_count == 1 else f"{result.page_count} pages"
    if isinstance(result, Outline) and not result.headings:
        yield "no headings" if result.complete else "no heading could be verified"
    elif isinstance(result, Outline) and result.headings[0].source == "pdf-bookmark":
        yield "from bookmarks"
    if not result.complete:
        yield "incomplete"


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


def _lines(text: str) -> Iterator[str]:
    return filter(None, text.split("\n"))


def _markdown(file: str, answer: Answer, *, named: bool) -> Iterator[str]:
    if isinstance(answer, Error):
        return
    if named:
        yield from ("---", "", f"File: {escape_markdown(file)}", "")
    yield from _nested_list(answer) if isinstance(answer, Outline) else _paragraphs(answer)


def _nested_list(outline: Outline) -> Iterator[str]:
    for heading, lasts in _walk(outline):
        yield f"{'  ' * (len(lasts) - 1)}- {escape_markdown(_title(heading) + _page(heading))}"
    yield ""


def _paragraphs(result: Sections) -> Iterator[str]:
    for section in result.sections:
        if heading := section.heading:
            yield from (f"{'#' * min(heading.level, 6)} {escape_markdown(_title(heading))}", "")
        for line in _lines(section.text):
            yield from (escape_markdown(line), "")


def escape_markdown(text: str) -> str:
    """One line that a CommonMark or GitHub renderer shows as the text that it is."""
    escaped = _MARKDOWN_SYNTAX.sub(r"\\\g<0>", spell_out(text))
    escaped = re.sub(r"^(\d+)([.)])(?!\S)", r"\1\\\2", escaped)  # a numbered list
    return re.sub(r"^[ \t]", lambda space: f"&#{ord(space[0])};", escaped)  # indented code
