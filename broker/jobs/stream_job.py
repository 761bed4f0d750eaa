"""The job behind a stream: a reading that hands over each batch as a part."""

import itertools
from typing import Any, Unpack

from msgspec.structs import asdict

from ...protocol.limits import Limits
from ...protocol.requests import ReadRequest
from ...protocol.results import About
from .job import Options
from .open_file import OpenFile
from .outcome import Outcome
from .read_job import ReadJob

# A reading runs this far ahead of its consumer, so that a slow consumer seldom holds a worker.
_READ_AHEAD_BYTES = 8 * 2**20
_FIRST_STEP_SECONDS = 0.003
# A part that holds nothing but progress comes once for each such share of the document.
_PROGRESS_STEP = 0.05


class StreamJob(ReadJob[None]):
    """Its own outcome only says how it ended. Each part has one too, made by whoever needs it first."""

    def __init__(
        self, file: OpenFile, request: ReadRequest[Any], limits: Limits, **options: Unpack[Options]
    ) -> None:
        super().__init__(file, request, limits, **options)
        self._parts: dict[int, Outcome[Any]] = {}
        self._tickets = itertools.count()
        self._given = 0
        self._progress_given = 0.0
        self._spent_at_part: list[int] = [0]
        self._taken = 0
        self._read_ahead = _READ_AHEAD_BYTES
        self._discarded = False
        self._usual_step, self.step_seconds = self.step_seconds, min(self.step_seconds, _FIRST_STEP_SECONDS)
        self.outcome.on_done(self._end_unfilled_parts)

    def take(self) -> Outcome[Any]:
        """The next part, or None at the end."""
        number = next(self._tickets)
        part = self._part(number)
        if self._discarded or self.outcome.cancelled or (self.cancel is not None and self.cancel.is_set()):
            self.discard()
            part = Outcome()
            part.cancel()
        elif self.outcome.done:
            self._end_unfilled_parts()
        self._taken = max(self._taken, number + 1)
        part.on_done(lambda: self._forget(number))
        return part

    def discard(self) -> None:
        """Cancel the rest, and what has not been taken."""
        self._discarded = True
        self.outcome.cancel()
        self._end_unfilled_parts()
        self._parts.clear()

    def is_far_ahead(self) -> bool:
        spent = self._spent_at_part
        return spent[-1] - spent[min(self._taken, len(spent) - 1)] > self._read_ahead

    def note_restart(self) -> None:
        # If each pause costs the stream its worker, the repeats then add up to less than the whole.
        self._read_ahead *= 2

    def _deliver(self, about: About, last: bool) -> None:
        has_moved = self.request.has_empty_parts and self.progress >= self._progress_given + _PROGRESS_STEP
        if self._collector.has_news or has_moved or last:
            part = self.request.part(**asdict(self._collector.take(about)), progress=self.progress)
            self.step_seconds, self._progress_given = self._usual_step, self.progress
            self._spent_at_part.append(self._collector.budget.spent)
            self._given += 1
            self._part(self._given - 1).resolve(part)
        if last:
            self.outcome.resolve(None)

    def _part(self, number: int) -> Outcome[Any]:
        return self._parts.setdefault(number, Outcome())

    def _forget(self, number: int) -> None:
        self._parts.pop(number, None)

    def _end_unfilled_parts(self) -> None:
        error = self.outcome.error
        for part in self._parts.copy().values():
            if error:
                part.reject(error)
            else:
                part.resolve(None)
