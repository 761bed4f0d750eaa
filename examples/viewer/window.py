"""The window: a sidebar, a view for each format, and the actions on them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFileDialog, QLabel, QMainWindow, QSplitter, QStackedWidget

import midashi

from .find_bar import FindBar
from .pdf_view import PdfView
from .requests import Requests
from .sidebar import Sidebar
from .source import Source
from .word_view import WordView

ZOOM_STEP = 2 ** (1 / 3)


class Window(QMainWindow):
    def __init__(self, broker):
        super().__init__(windowTitle="midashi viewer")
        self.source, self._requests = Source(self, broker), Requests(self)
        self.sidebar, self.pdf_view, self.word_view = Sidebar(), PdfView(), WordView()
        self._views = QStackedWidget()
        self.find_bar = FindBar(self.view)
        # By default a label would take markup in a document's text for its own.
        self.status = QLabel(textFormat=Qt.PlainText, wordWrap=True, indent=4)
        # A page's failure has a place of its own, or it would hide whether the outline is complete.
        self.problem = QLabel(textFormat=Qt.PlainText, wordWrap=True)
        self.position = QLabel(textFormat=Qt.PlainText)
        self._parts, self._outline = [], None
        self._arrange()
        self._add_actions()
        self._connect()

    def view(self):
        return self._views.currentWidget()

    def closeEvent(self, event):
        self.source.close()

    def _arrange(self):
        self._views.addWidget(self.pdf_view)
        self._views.addWidget(self.word_view)
        splitter = QSplitter()
        splitter.addWidget(self.sidebar)
        splitter.addWidget(self._views)
        splitter.setSizes([260, 740])
        splitter.setStretchFactor(1, 1)
        self.setCentralWidget(splitter)
        self.statusBar().addWidget(self.status, 1)
        self.statusBar().addWidget(self.problem, 1)
        self.problem.hide()
        self.statusBar().addPermanentWidget(self.position)
        self.resize(1000, 680)

    def _add_actions(self):
        tools = self.addToolBar("Tools")
        tools.setMovable(False)
        tools.addAction("Open", QKeySequence.Open, self._choose)
        tools.addAction("Back", QKeySequence.Back, self.pdf_view.go_back)
        tools.addAction("Previous heading", "Ctrl+Up", lambda: self.sidebar.step(-1))
        tools.addAction("Next heading", "Ctrl+Down", lambda: self.sidebar.step(1))
        tools.addAction("Zoom out", QKeySequence.ZoomOut, lambda: self.view().zoom_by(1 / ZOOM_STEP))
        tools.addAction("Zoom in", QKeySequence.ZoomIn, lambda: self.view().zoom_by(ZOOM_STEP))
        tools.addAction("Rotate", "Ctrl+R", self.pdf_view.rotate)
        self.addToolBar(self.find_bar)
        self.addAction("Find", QKeySequence.Find).triggered.connect(self.find_bar.begin)
        self.addAction("Copy", QKeySequence.Copy).triggered.connect(lambda: self.view().copy())

    def _connect(self):
        self.source.closing.connect(self._clear)
        self.source.opened.connect(self._show)
        self.source.said.connect(self.status.setText)
        self.pdf_view.said.connect(self._show_problem)
        self._requests.failed.connect(
            lambda error: self.status.setText(f"The outline is incomplete. {error}")
        )
        self.sidebar.chosen.connect(self._show_heading)
        for view in (self.pdf_view, self.word_view):
            view.moved.connect(self._follow)
            view.found.connect(self.find_bar.count)

    def _choose(self):
        path, _ = QFileDialog.getOpenFileName(self, filter="Documents (*.pdf *.docx);;All (*)")
        if path:
            self.source.open(path)

    def _clear(self):
        self._forget_outline()
        self.pdf_view.clear()
        self.word_view.clear()

    def _forget_outline(self):
        self._requests.cancel()
        self._parts, self._outline = [], None
        self.sidebar.clear()
        self.find_bar.reset()
        self.problem.hide()

    def _show_problem(self, message):
        self.problem.setText(message)
        self.problem.show()

    def _show(self, document):
        self._forget_outline()
        self.setWindowTitle(document.title or self.source.path.name)
        if document.format == "pdf":
            self._views.setCurrentWidget(self.pdf_view)
            self.pdf_view.show_document(document)
            self.find_bar.find(may_scroll=False)
            self._requests.each(document.stream(cancel=self._requests.token), self._add_headings)
        else:
            self._views.setCurrentWidget(self.word_view)
            self.pdf_view.clear()
            self.word_view.start_again()
            self._requests.each(document.stream_sections(cancel=self._requests.token), self._add_sections)
        self.view().setFocus()

    def _add_headings(self, part):
        self._outline = midashi.Outline.join([*self._parts, part])
        self._add_part(part, part.headings)

    def _add_sections(self, part):
        self.word_view.add_part(part)
        self._add_part(part, [section.heading for section in part.sections if section.heading])
        if part.progress == 1:
            self.find_bar.find(may_scroll=False)

    def _add_part(self, part, headings):
        self._parts.append(part)
        for heading in headings:
            self.sidebar.add(heading)
        self.status.setText(describe(self._parts))
        if headings:
            self._follow()

    def _show_heading(self, heading):
        self.view().show_heading(heading)
        self.sidebar.follow(heading)  # near the end, it cannot be scrolled to the top

    def _follow(self):
        if self._parts:
            self.sidebar.follow(self.view().heading_in_sight(self._outline))
        self.position.setText(position_in(self.pdf_view) if self.pdf_view.column.pages else "")


def describe(parts):
    if parts[-1].progress < 1:
        return f"Reading… {parts[-1].progress:.0%}"
    state = "complete" if all(part.complete for part in parts) else "incomplete"
    notices = {notice.code: notice.message for part in parts for notice in part.notices}
    return " ".join([f"The outline is {state}.", *notices.values()])


def position_in(view):
    page = view.column.pages[view.reading_place().page_index]
    number = str(page.page_index + 1)
    label = f"{page.page_label} ({number})" if page.page_label not in (None, number) else number
    return f"Page {label} of {len(view.column.pages)}, {view.column.zoom:.0%}"
