"""Futures finish on the broker's threads. A queued signal carries their results to the window's own."""

from functools import partial

from PySide6.QtCore import QObject, Qt, Signal

import midashi


class Requests(QObject):
    """A group of requests that are cancelled together. Give each of them `cancel=requests.token`."""

    failed = Signal(object)
    _finished = Signal(object)

    def __init__(self, parent):
        super().__init__(parent)
        self.token = midashi.CancelToken()
        self._finished.connect(self._run, Qt.QueuedConnection)

    def cancel(self):
        """No answer to an earlier request is delivered after this, even one that is on its way."""
        self.token.set()
        self.token = midashi.CancelToken()

    def then(self, future, use, otherwise=None):
        deliver = partial(self._deliver, future, use, otherwise or self.failed.emit, self.token)
        future.add_done_callback(lambda _: future.cancelled() or self._finished.emit(deliver))
        return future

    def each(self, stream, use):
        """Use each part of a stream. The last one has a `progress` of 1."""

        def use_and_go_on(part):
            if part.progress < 1:
                self.each(stream, use)
            use(part)

        self.then(stream.submit_next(), use_and_go_on)

    def _run(self, function):
        function()

    def _deliver(self, future, use, otherwise, token):
        if token.is_set():
            return
        if error := future.exception():
            otherwise(error)
        else:
            use(future.result())


class PerPage:
    """What one call gives for each page, asked for at its first use."""

    def __init__(self, requests, submit):
        self._requests, self._submit = requests, submit
        self._futures, self._results = {}, {}

    def get(self, page_index):
        """None until it has come."""
        if page_index not in self._futures:
            future = self._futures[page_index] = self._submit(page_index, cancel=self._requests.token)
            self._requests.then(future, partial(self._results.__setitem__, page_index))
        return self._results.get(page_index)

    def then(self, page_index, use):
        self.get(page_index)
        self._requests.then(self._futures[page_index], use)
