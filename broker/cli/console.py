"""What the command tells its user: lines that are safe on a terminal, and an exit status."""

import codecs
import io
import os
import re
import sys
from enum import IntEnum

# Controls but the tab, line separators, bidirectional overrides, and the stand-ins for undecodable bytes.
UNSAFE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Status(IntEnum):
    COMPLETE = 0
    FAILED = 1
    USAGE = 2
    INCOMPLETE = 3
    INTERRUPTED = 130
    PIPE_CLOSED = 141  # what a shell shows for other tools in `... | head`


class CommandError(Exception):
    """The command cannot go on. The message says why, and what to do."""

    def __init__(self, message: str, status: Status = Status.USAGE) -> None:
        super().__init__(message)
        self.status = status


def printable(text: str) -> str:
    """One line, in which whatever would steer a terminal is spelled out, as in `\\x1b`."""
    return spell_out(text).replace("\t", "\\t")


def spell_out(text: str) -> str:
    """The same, but with tabs kept, since they part the cells of a table row."""
    return UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def say(*parts: str) -> None:
    print(printable(": ".join(("midashi", *parts))), file=sys.stderr, flush=True)


def prepare_streams() -> None:
    # Python makes a closed stream None, and `print` would then send notices to stdout.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    encode_output(errors="backslashreplace")


def encode_output(*, errors: str, encoding: str | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=encoding, errors=errors)


def output_is_utf8() -> bool:
    return codecs.lookup(sys.stdout.encoding or "utf-8").name == "utf-8"
