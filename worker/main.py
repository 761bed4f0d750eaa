"""A worker's life: load the parsers, confine itself, then answer commands until the broker hangs up."""

import gc
import os
from typing import NoReturn

from ..protocol import frames
from ..protocol.messages import Answer, Confine, Question
from ..protocol.replies import OUT_OF_MEMORY_STATUS, Failure
from . import system
from .service import Service, describe
from .startup import Forked, Startup


class Pipe:
    """The worker's end of the conversation."""

    def __init__(self) -> None:
        self.channel = system.Channel()
        self.frame_bytes = frames.LONGEST_FRAME

    def listen(self) -> Question:
        question = frames.decode(self.channel.receive, Question, frames.LONGEST_FRAME, frames.LONGEST_FRAME)
        self.channel.send(frames.RECEIPT)
        return question

    def answer(self, question: Question, reply: object, failure: Failure | None = None) -> None:
        for frame in frames.encode(Answer(question.serial, reply, failure), self.frame_bytes):
            self.channel.send(frame)


def main() -> NoReturn:
    """Serve the broker that is on standard input and output. This ends the process."""
    # A document's objects mostly live until it is closed, so frequent collections would find nothing.
    gc.set_threshold(50_000, 20, 20)
    try:
        pipe = Pipe()
        _serve(pipe, _start(pipe))
    except (EOFError, ConnectionError):
        os._exit(0)
    except MemoryError:
        os._exit(OUT_OF_MEMORY_STATUS)


def _start(pipe: Pipe) -> Service:
    """A template never returns from here. Each of its forks does, once it is confined."""
    startup = Startup(pipe.channel)
    while True:
        question = pipe.listen()
        try:
            pipe.answer(question, startup.perform(question.command))
        except Forked:
            continue
        except ImportError as error:  # no document has been seen, so its text can be shown
            pipe.answer(question, None, Failure("worker_crashed", f"it cannot load a parser ({error})"))
        if isinstance(question.command, Confine):
            pipe.frame_bytes = question.command.limits.response.frame_bytes
            if question.command.has_free_core:
                startup.prepare_while_idle()
            return Service(question.command.limits, pipe.channel.claim)


def _serve(pipe: Pipe, service: Service) -> NoReturn:
    while True:
        question = pipe.listen()
        try:
            reply, failure = service.perform(question.command), None
        except Exception as error:
            reply, failure = None, describe(error)
        pipe.answer(question, reply, failure)
        del reply  # a picture must not stay in memory while the worker waits
