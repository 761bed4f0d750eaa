"""The template reads a sample of its own making, so that its forks find every first-time cost paid.

Among those are PDFium's list of the system's fonts, its stock fonts, and the interpreter's own caches.
"""

import math
import os
import sys
from contextlib import suppress
from functools import cache
from typing import Any

from ..protocol import frames
from ..protocol import messages as m
from ..protocol.errors import Error
from ..protocol.limits import Limits
from ..protocol.parsers import Parser
from ..protocol.replies import Batch
from ..protocol.requests import ReadHeadings, ReadSections
from .samples import SAMPLES
from .service import Service

_REQUESTS = ReadHeadings(), ReadHeadings(source="bookmarks"), ReadSections()
_default_limits = cache(Limits.load)


def rehearse(parser: Parser) -> list[Batch[Any]]:
    """Gives what was read."""
    if sys.platform != "linux" or parser not in SAMPLES:
        return []
    service = Service(_default_limits(), os.dup)
    with suppress(OSError, Error), open(os.memfd_create("sample"), "wb", buffering=0) as file:
        file.write(SAMPLES[parser]())
        try:
            _ask(service, m.Open(file.fileno(), None, True))
            return [_ask(service, m.Read(0, math.inf, request, None, True)) for request in _REQUESTS]
        finally:
            _ask(service, m.Close())
    return []


def _ask(service: Service, command: m.Command) -> Any:
    """The command and its reply go through frames, as a worker's do."""
    sent = frames.encode(m.Question(0, command), frames.LONGEST_FRAME)
    question = frames.decode(sent.__next__, m.Question, frames.LONGEST_FRAME, frames.LONGEST_FRAME)
    reply = service.perform(question.command)
    next(frames.encode(m.Answer(0, reply), frames.LONGEST_FRAME))
    return reply
