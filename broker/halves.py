"""A long PDF's tagged headings, read by two workers at once when a second one has nothing to do.

Only two flawless halves are put together. At the first notice the document is read whole, so that what a
fault or a quota costs never depends on how many workers were free.
"""

import io
import os
from contextlib import suppress

from ..protocol.errors import Error
from ..protocol.messages import Batch, Half, Read, Step
from ..protocol.results import About
from .cancel import Cancel
from .collect import HeadingCollector
from .pool import Pool
from .readings import Reading, Replay, Selection
from .session import Session

# A shorter document is read sooner than another worker has opened it.
_FEWEST_PAGES = 200


def reading(
    pool: Pool, session: Session, selection: Selection, timeout: float | None, cancel: Cancel | None
) -> Reading:
    """The job for a result that is wanted in one piece."""
    if selection in (Selection("auto"), Selection("tags")):
        return _InHalves(pool, session, selection, timeout, cancel)
    return Reading(selection, pool.limits, timeout, cancel)


class _InHalves(Reading):
    """This job reads the front half. Another, on a second session of the same file, reads the back."""

    def __init__(
        self, pool: Pool, session: Session, selection: Selection, timeout: float | None, cancel: Cancel | None
    ) -> None:
        super().__init__(selection, pool.limits, timeout, cancel)
        self._pool = pool
        self._session = session
        self._back: Reading | None = None

    def begin(self, about: About) -> Read:
        is_long = (about.page_count or 0) >= _FEWEST_PAGES
        if self.about is None and is_long and not self._session.needs_password and self._pool.has_room():
            with suppress(OSError, ValueError):  # no descriptor to spare, or the broker is closing
                self._back = self._start_back()
                self._turn_to("front")
        return super().begin(about)

    def accept(self, reply: Batch) -> Read | Step | None:
        assert self.about
        back = self._back
        if back and reply.notices:
            back.future.cancel()
            self._turn_to(None)
            return self.begin(self.about)
        if not (back and reply.last and self._selection.half == "front"):
            return super().accept(reply)
        self._collect(reply)
        if back.about is None and back.future.cancel():  # no worker has come to it in all this time
            self._turn_to("back")
            return self.begin(self.about)
        self.paused = True
        back.future.on_done(lambda _: self._join(back))
        return None

    def _start_back(self) -> Reading:
        assert self._session.handle
        back = Reading(self._selection._replace(half="back"), self._limits, self._timeout, self._cancel)
        with self._session.handle.borrowed() as descriptor:
            file = io.FileIO(os.dup(descriptor))
        back.future.on_done(lambda _: file.close())
        self.future.on_done(lambda _: back.future.cancel())
        self._pool.open_once(file, Session(None, self._session.repair), back)
        return back

    def _join(self, back: Reading) -> None:
        if back.future.cancelled():
            self.future.cancel()
            return
        try:
            outline = back.future.result()
            if outline.notices or back.about != self.about:
                self._turn_to(None)
                self.resume()
                self._pool.notify(self._session)
            else:
                self._collector.add(Batch(outline.headings, (), last=True))
                self._deliver(outline, last=True)
        except Error as error:
            self.future.reject(error)

    def _turn_to(self, half: Half | None) -> None:
        """The back half adds to what has been read. The whole document replaces it."""
        self._selection = self._selection._replace(half=half)
        self._replay = Replay()
        if half is None:
            self._back = None
            self._collector = HeadingCollector(self._limits, None)
