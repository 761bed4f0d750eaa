"""The file that is shown: opening it, its password, and opening it again when it changes."""

from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QInputDialog, QLineEdit

import midashi

from .requests import Requests

# A program that saves a file writes it in several steps.
SETTLE_MILLISECONDS = 200


class Source(QObject):
    closing = Signal()
    opened = Signal(object)  # with no `closing` before it, this is a new version of the same file
    said = Signal(str)

    def __init__(self, window, broker):
        super().__init__(window)
        self._broker = broker
        self.path = self._document = self._password = self._version = None
        self._requests = Requests(self)
        self._requests.failed.connect(self._fail)
        self._settled = QTimer(self, singleShot=True, interval=SETTLE_MILLISECONDS, timeout=self._reload)
        self._watcher = QFileSystemWatcher(self)
        for signal in (self._watcher.fileChanged, self._watcher.directoryChanged):
            signal.connect(lambda _: self._settled.start())

    def open(self, path, password=None):
        self.close()
        self.path, self._password = Path(path).absolute(), password
        # A file that is deleted and written again shows only in its folder.
        self._watcher.addPath(str(self.path.parent))
        self._load()

    def close(self):
        self._requests.cancel()
        self._settled.stop()
        self.closing.emit()
        if watched := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(watched)
        self._replace(None)

    def _load(self):
        self._requests.cancel()
        self._version = version_of(self.path)
        self._watcher.addPath(str(self.path))
        self.said.emit("Reading…")
        future = self._broker.submit_open(self.path, self._password, cancel=self._requests.token)
        self._requests.then(future, self._show)

    def _reload(self):
        if version_of(self.path) not in (None, self._version):
            self._load()

    def _show(self, document):
        self.opened.emit(document)
        self._replace(document)

    def _replace(self, document):
        if self._document:
            self._document.close()
        self._document = document

    def _fail(self, error):
        self.said.emit(str(error))
        if isinstance(error, midashi.PasswordRequiredError | midashi.WrongPasswordError):
            dialog = QInputDialog(self.parent())
            dialog.setAttribute(Qt.WA_DeleteOnClose)
            dialog.setLabelText("Password:")
            dialog.setTextEchoMode(QLineEdit.Password)
            dialog.textValueSelected.connect(lambda password, path=self.path: self.open(path, password))
            dialog.open()


def version_of(path):
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
