"""The time that is held against a worker."""

from time import monotonic

# The supervisor looks every 10 ms while a worker is at work. A longer gap means that the host did not run.
_LONGEST_GAP_SECONDS = 0.05


class Clock:
    """It stands still while the host is suspended or held up, since no file is to blame for that."""

    def __init__(self) -> None:
        self.now = 0.0
        self._read_at = monotonic()

    def advance(self) -> None:
        earlier, self._read_at = self._read_at, monotonic()
        self.now += min(self._read_at - earlier, _LONGEST_GAP_SECONDS)
