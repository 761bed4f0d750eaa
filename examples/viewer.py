"""A PySide6 viewer that never parses a file itself: python examples/viewer.py [FILE]"""

import sys
from functools import partial
from pathlib import Path

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

import midashi


class PageView(QtWidgets.QScrollArea):
    def __init__(self):
        super().__init__(alignment=Qt.AlignCenter, backgroundRole=QtGui.QPalette.Dark)
        self.setWidget(QtWidgets.QLabel())
        self.highlight = None

    def show_picture(self, picture, heading):
        width, height, geometry = picture.width, picture.height, picture.geometry
        image = QtGui.QImage(picture.pixels, width, height, 3 * width, QtGui.QImage.Format_RGB888)
        pixmap = QtGui.QPixmap.fromImage(image)
        self.highlight, (x, y) = None, (0, 0)
        if heading and heading.rect:
            x, y, right, bottom = geometry.rect_to_pixels(heading.rect, picture.scale, picture.rotation)
            self.highlight = QtCore.QRectF(x, y, right - x, bottom - y).adjusted(-3, -3, 3, 3)
            with QtGui.QPainter(pixmap) as painter:
                painter.fillRect(self.highlight, QtGui.QColor(255, 200, 0, 100))
        elif heading and heading.precision == "point":
            left, _, _, top = geometry.crop_box  # a bookmark may give only one of the two
            point = left if heading.x is None else heading.x, top if heading.y is None else heading.y
            x, y = geometry.to_pixels(*point, picture.scale, picture.rotation)
        self.widget().setPixmap(pixmap)
        self.widget().adjustSize()
        self.ensureVisible(*(round(max(0, min(at, 1e6))) for at in (x, y)), 150, 150)


class Viewer(QtWidgets.QMainWindow):
    # Futures finish on the broker's threads. A queued signal carries them to the window's own.
    finished = QtCore.Signal(object)

    def __init__(self, broker):
        super().__init__(windowTitle="midashi viewer")
        self.broker, self.cancel = broker, midashi.CancelToken()
        self.path = self.document = self.heading = self.drawing = None
        self.page_index, self.scale, self.rotation = 0, 1.0, 0
        self.finished.connect(self.call, Qt.QueuedConnection)
        self.watcher = QtCore.QFileSystemWatcher(fileChanged=self.open)

        self.sidebar = QtWidgets.QTreeWidget(headerHidden=True, currentItemChanged=self.jump)
        self.page, self.text = PageView(), QtWidgets.QPlainTextEdit(readOnly=True)
        # By default a label would take markup in a document's text for its own.
        self.status = QtWidgets.QLabel(textFormat=Qt.PlainText, wordWrap=True)
        self.statusBar().addWidget(self.status, 1)
        self.text.hide()
        splitter = QtWidgets.QSplitter()
        for widget in (self.sidebar, self.page, self.text):
            splitter.addWidget(widget)
        splitter.setSizes([260, 680, 680])
        self.setCentralWidget(splitter)
        self.resize(940, 620)

        tools = self.addToolBar("Tools")
        tools.addAction("Open", QtGui.QKeySequence.Open, self.choose)
        tools.addAction("Previous", "PgUp", lambda: self.turn(-1))
        tools.addAction("Next", "PgDown", lambda: self.turn(1))
        tools.addAction("Zoom in", QtGui.QKeySequence.ZoomIn, lambda: self.adjust(zoom=1.25))
        tools.addAction("Zoom out", QtGui.QKeySequence.ZoomOut, lambda: self.adjust(zoom=0.8))
        tools.addAction("Rotate", "Ctrl+R", lambda: self.adjust(degrees=90))

    def call(self, function):
        function()

    def then(self, future, handle, otherwise=""):
        deliver = partial(self.deliver, future, handle, otherwise, self.cancel)
        future.add_done_callback(lambda _: self.finished.emit(deliver))
        return future

    def deliver(self, future, handle, otherwise, token):
        if future.cancelled() or token.is_set():  # a late answer about an earlier file is dropped
            return
        error = future.exception()
        if isinstance(error, midashi.PasswordRequiredError | midashi.WrongPasswordError):
            self.ask_password(error)
        elif error:
            self.status.setText(f"{otherwise} {error}".strip())
        else:
            handle(future.result())

    def choose(self):
        path, _ = QtWidgets.QFileDialog.getOpenFileName(self, filter="Documents (*.pdf *.docx);;All (*)")
        if path:
            self.open(path)

    def ask_password(self, error):
        self.status.setText(error.message)
        dialog = QtWidgets.QInputDialog(self)
        dialog.setAttribute(Qt.WA_DeleteOnClose)
        dialog.setLabelText("Password:")
        dialog.setTextEchoMode(QtWidgets.QLineEdit.Password)
        dialog.textValueSelected.connect(lambda password, path=self.path: self.open(path, password))
        dialog.open()

    def open(self, path, password=None):
        self.release()
        self.path, self.cancel = str(path), midashi.CancelToken()
        self.watcher.addPath(self.path)
        self.setWindowTitle(Path(path).name)
        self.status.setText("Reading…")
        self.then(self.broker.submit_open(path, password, cancel=self.cancel), self.opened)

    def release(self):
        self.cancel.set()  # every request for the file carries this token
        if self.document:
            self.document.close()
        for watched in self.watcher.files():
            self.watcher.removePath(watched)
        self.document = self.heading = None
        self.page_index, self.ancestors, self.notices, self.complete = 0, [], {}, True
        for widget in (self.sidebar, self.page.widget(), self.text):
            widget.clear()

    def opened(self, document):
        self.document, is_pdf = document, document.format == "pdf"
        self.page.setVisible(is_pdf)
        self.text.setVisible(not is_pdf)
        self.draw()
        self.pull((document.stream if is_pdf else document.stream_sections)(cancel=self.cancel))

    def pull(self, stream):
        self.then(stream.submit_next(), partial(self.add_part, stream), "The outline is incomplete.")

    def add_part(self, stream, part):
        if part is None:
            state = "The outline is complete." if self.complete else "The outline is incomplete."
            self.status.setText(" ".join([state, *self.notices.values()]))
            return
        self.complete &= part.complete
        self.notices |= {notice.code: notice.message for notice in part.notices}
        if isinstance(part, midashi.Outline):
            entries = [(heading, None) for heading in part.headings if not heading.continued]
        else:
            entries = [(section.heading, section.text) for section in part.sections]
        for heading, text in entries:
            self.add_entry(heading, text)
        self.pull(stream)

    def add_entry(self, heading, text):
        while self.ancestors and self.ancestors[-1].heading.level >= heading.level:
            self.ancestors.pop()
        title = " ".join(filter(None, (heading.number, heading.title))) if heading else "(Start)"
        item = QtWidgets.QTreeWidgetItem(self.ancestors[-1] if self.ancestors else self.sidebar, [title])
        item.heading, item.body = heading, text
        item.setExpanded(True)
        if heading:
            self.ancestors.append(item)
        if text is not None and self.sidebar.currentItem() is None:
            self.sidebar.setCurrentItem(item)

    def jump(self, item):
        if item and item.body is not None:
            self.text.setPlainText(f"{item.text(0)}\n\n{item.body}")
        elif item:
            self.heading, self.page_index = item.heading, item.heading.page_index
            self.draw()

    def turn(self, pages):
        self.heading, self.page_index = None, self.page_index + pages
        self.draw()

    def adjust(self, zoom=1.0, degrees=0):
        self.scale, self.rotation = min(max(self.scale * zoom, 0.2), 6), (self.rotation + degrees) % 360
        self.draw()

    def draw(self):
        if not (self.document and self.document.page_count):
            return
        if self.drawing:
            self.drawing.cancel()
        self.page_index = min(max(self.page_index, 0), self.document.page_count - 1)
        future = self.document.submit_render(self.page_index, self.scale, self.rotation, cancel=self.cancel)
        self.drawing = self.then(future, lambda picture, at=self.heading: self.page.show_picture(picture, at))

    def closeEvent(self, event):
        self.release()


def main():
    application = QtWidgets.QApplication(sys.argv)
    with midashi.Broker() as broker:
        viewer = Viewer(broker)
        viewer.show()
        if len(sys.argv) > 1:
            viewer.open(sys.argv[1])
        return application.exec()


if __name__ == "__main__":
    sys.exit(main())
