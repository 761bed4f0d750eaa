"""A worker's life: confine itself, say so, then answer one command at a time until the broker hangs up."""

import gc
import os
from typing import NoReturn

from ..protocol import frames
from ..protocol.messages import OUT_OF_MEMORY_STATUS, Answer, Question, Ready, Reply, Setup
from . import system
from .service import Service


class Line:
    """The worker's end of the conversation."""

    def __init__(self) -> None:
        self.channel = system.Channel()
        self.frame_bytes = frames.LONGEST_FRAME

    def listen(self) -> Question:
        return frames.decode(self.channel.receive, Question, frames.LONGEST_FRAME, frames.LONGEST_FRAME)

    def answer(self, question: Question, reply: Reply) -> None:
        for frame in frames.encode(Answer(question.serial, reply), self.frame_bytes):
            self.channel.send(frame)


def main() -> NoReturn:
    """Serve the broker that is on standard input and output. This ends the process."""
    # A document's objects mostly live until it is closed, so frequent collections would find nothing.
    gc.set_threshold(50_000, 20, 20)
    try:
        line = Line()
        service = shake_hands(line)
        while True:
            question = line.listen()
            line.answer(question, service.perform(question.command))
    except (EOFError, ConnectionError):
        os._exit(0)
    except MemoryError:
        os._exit(OUT_OF_MEMORY_STATUS)


def shake_hands(line: Line) -> Service:
    question = line.listen()
    setup = question.command
    assert isinstance(setup, Setup)
    lifeline = None if setup.lifeline is None else line.channel.claim(setup.lifeline)
    protections = system.confine(setup.limits.worker.kernel_memory_bytes, lifeline)
    line.frame_bytes = setup.limits.response.frame_bytes
    line.answer(question, Ready(os.getpid(), frozenset(protections)))
    return Service(setup.limits, line.channel.claim)
