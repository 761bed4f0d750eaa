"""A progress bar that appears only on a terminal, and only once the work has proved long."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

_DELAY_SECONDS = 0.7
_REDRAW_SECONDS = 0.2


class Progress:
    """Counts finished files, and the pages of the file that is being waited for."""

    def __init__(self, files: int) -> None:
        self._files = files
        self._finished = 0
        self._share = 0.0
        self._bar: Any = None
        self._terminal = threading.RLock()
        self._stopped = threading.Event()
        self._drawer = threading.Thread(target=self._draw, daemon=True)

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            self._drawer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        if self._drawer.is_alive():
            self._drawer.join()

    def reach(self, _file: object, page_index: int | None, page_count: int | None) -> None:
        if page_index is not None and page_count:
            self._share = page_index / page_count

    def finish(self) -> None:
        self._share = 0.0
        self._finished += 1

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Give the terminal to other output, or to a prompt."""
        with self._terminal:
            if self._bar is not None:
                self._bar.clear()
            yield

    def _draw(self) -> None:
        if self._stopped.wait(_DELAY_SECONDS):
            return
        from tqdm import tqdm

        tqdm.set_lock(self._terminal)  # else it makes a lock with multiprocessing
        layout = "{percentage:3.0f}%|{bar}| {desc} [{elapsed}]"
        with tqdm(total=self._files, bar_format=layout, leave=False, dynamic_ncols=True) as bar:
            self._bar = bar
            while not self._stopped.is_set():
                bar.n = min(self._finished + self._share, self._files)
                bar.set_description_str(f"{self._finished}/{self._files} files")
                self._stopped.wait(_REDRAW_SECONDS)
