"""The command's grammar."""

import re
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from typing import NoReturn

from ...protocol.protections import PROTECTIONS
from . import commands
from .console import printable

_LAST_PAGE = 2**31 - 1
_STATUSES = """Exit status: 0 all complete, 1 a file failed, 2 usage,
3 none failed but one is incomplete, 130 interrupted."""


class _ArgumentParser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))  # it may quote a file's name


def parse(argv: Sequence[str]) -> Namespace:
    parser = _grammar()
    options, rest = parser.parse_known_args(argv)
    if rest and "paths" in options and not any(word.startswith("-") for word in rest):
        options.paths += rest  # argparse stops collecting files at the first option
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    return options


def _grammar() -> ArgumentParser:
    about = "Verified headings of PDF and Word files that you cannot trust."
    parser = _ArgumentParser(prog="midashi", description=about, epilog=_STATUSES)
    parser.add_argument("--version", action="version", version=f"midashi {commands.version()}")
    subcommands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND", required=True)
    batch = (_batch, _reading, _pool, _confinement)
    for name, summary, run, groups in (
        ("headings", "print the headings of each file", commands.batch, (_formats, *batch)),
        ("sections", "print the text under each heading", commands.batch, (_formats, *batch)),
        ("passages", "print that text cut for an index, as JSON lines", commands.batch, (_cutting, *batch)),
        (
            "preview",
            "draw a PDF page with its headings boxed",
            commands.preview,
            (_drawing, _reading, _confinement),
        ),
        ("serve", "answer JSON-RPC 2.0 on stdin and stdout", commands.serve, (_pool, _confinement)),
        ("doctor", "test which protections hold on this machine", commands.doctor, (_report, _confinement)),
        ("schema", "print the JSON Schema of the results", commands.schema, ()),
    ):
        subcommand = subcommands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        subcommand.set_defaults(run=run)
        for add_options in groups:
            add_options(subcommand)
    return parser


def _batch(parser: ArgumentParser) -> None:
    parser.epilog = _STATUSES
    add = parser.add_argument
    add("paths", nargs="+", metavar="FILE|FOLDER", help="a folder is searched, with its subfolders")
    add("--pages", type=page_ranges, metavar="1-3,7", help="only these PDF pages, counted from 1")


def _formats(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--format", choices=("tree", "json", "markdown"), default="tree", help="default: tree")
    add("--json", dest="format", action="store_const", const="json", help="one JSON line per file")


def _cutting(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--max-chars", type=_count, metavar="N", help="the most characters in a passage; default: 1500")
    add("--format", choices=("json",), help="passages are always JSON")
    add("--json", dest="format", action="store_const", const="json", help="the same")


def _drawing(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE")
    add("-o", "--output", required=True, metavar="PNG", help="with several pages, each adds its number")
    add("--pages", type=page_ranges, default="1", metavar="N", help="counted from 1; default: 1")
    add("--scale", type=float, default=2, help="pixels per point; default: 2")
    add("--rotation", type=int, choices=(0, 90, 180, 270), default=0, help="degrees clockwise")


def _reading(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--source",
        choices=("auto", "tags", "bookmarks", "contents"),
        default="auto",
        help="default: tags, else bookmarks, else printed contents",
    )
    add("--repair", action=BooleanOptionalAction, default=True, help="repair a damaged PDF, in memory")
    add("--password-file", metavar="FILE", help="its first line; else MIDASHI_PASSWORD, else a prompt")
    add("--password", type=_refuse_password, help=SUPPRESS)


def _pool(parser: ArgumentParser) -> None:
    parser.add_argument("--workers", type=_count, metavar="N", help="how many files are read at once")


def _confinement(parser: ArgumentParser) -> None:
    parser.add_argument("--limits", metavar="FILE", help="a TOML file that overrides the default limits")
    parser.add_argument(
        "--require",
        type=_protections,
        action="extend",
        default=[],
        metavar="NAME,...",
        help=f"read no file unless workers are kept from these, or from all: {', '.join(PROTECTIONS)}",
    )


def _report(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")


def page_ranges(text: str) -> list[range]:
    """From `1-3,7,10-`, counted from 1, to ranges of page indexes."""
    return [_page_range(part) for part in text.split(",")]


def _page_range(text: str) -> range:
    if found := re.fullmatch(r"\s*(\d{1,9})\s*(-\s*(\d{1,9})?\s*)?", text):
        first, dash, last = found.groups()
        pages = range(int(first) - 1, int(last or (_LAST_PAGE if dash else first)))
        if pages and pages.start >= 0:
            return pages
    raise ArgumentTypeError(f"{text!r} is no page or rising range. Count from 1, as in 1-3,7,10-")


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _protections(text: str) -> list[str]:
    names: list[str] = [*PROTECTIONS] if text == "all" else [name.strip() for name in text.split(",")]
    for name in set(names).difference(PROTECTIONS):
        raise ArgumentTypeError(f"{name!r} is no protection. Choose all, or from {', '.join(PROTECTIONS)}")
    return names


def _refuse_password(_: str) -> NoReturn:
    raise ArgumentTypeError("other users can see arguments. Set MIDASHI_PASSWORD or use --password-file")
