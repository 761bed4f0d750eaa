"""What the broker keeps of a document, so that the document outlives any worker."""

from typing import Any

from ...protocol.results import About
from ..handle import Handle
from .memos import Memos
from .outcome import Outcome


class OpenFile:
    def __init__(self, password: str | None, repair: bool) -> None:
        if not isinstance(password, str | None):
            raise TypeError(f"password must be a str, not {type(password).__name__}")
        self.password = password
        self.needs_password = False
        """A worker has said so. Until then, none is given the password."""
        self.repair = bool(repair)
        self.handle: Handle | None = None
        self.about: About | None = None
        self.memos = Memos()
        self.closed = False
        self.outcomes: set[Outcome[Any]] = set()
        """Those of its jobs that have not ended."""
        self.loaded: Outcome[None] = Outcome()
        """Done once the caller's file is no longer needed."""
        self.released: Outcome[None] = Outcome()
        """Done once it is closed and no worker holds it."""

    def enlist(self, outcome: Outcome[Any]) -> None:
        self.outcomes.add(outcome)
        outcome.on_done(lambda: self.outcomes.discard(outcome))
        if self.closed:
            outcome.cancel()

    def attach(self, handle: Handle) -> None:
        self.handle = handle
        if self.closed:
            handle.close()

    def close(self) -> None:
        self.closed = True
        for outcome in self.outcomes.copy():
            outcome.cancel()
        self.password, self.memos = None, Memos()
        if self.handle:
            self.handle.close()
