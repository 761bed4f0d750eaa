"""A stream's parts, passed on as they come and then put together for the answer."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from ...protocol.results import Result
from ..api.stream import Stream
from ..jobs.outcome import Outcome


class Relay:
    def __init__(
        self, stream: Stream[Any], whole: type[Result], send_part: Callable[[Result], object]
    ) -> None:
        self.outcome: Outcome[Result] = Outcome()
        self._stream = stream
        self._whole = whole
        self._send_part = send_part
        self._parts: list[Result] = []
        self.outcome.on_done(stream.close)

    def start(self) -> None:
        self._stream.submit_next().add_done_callback(self._pass_on)

    def _pass_on(self, future: Future[Result | None]) -> None:
        try:
            while (part := future.result()) is not None and not self.outcome.done:
                self._send_part(part)
                self._parts.append(part)
                if not (future := self._stream.submit_next()).done():
                    future.add_done_callback(self._pass_on)
                    return
            self.outcome.resolve(self._whole.join(self._parts))
        except Exception as error:
            self.outcome.reject(error)
