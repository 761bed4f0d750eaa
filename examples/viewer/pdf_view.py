"""A PDF's pages, with hits and selected words marked on them."""

from functools import partial

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QApplication

from .find_bar import CURRENT_HIT, HIT
from .layout import Layout
from .links import Links, ask_to_open
from .requests import Requests
from .scroller import Scroller
from .selection import Selection
from .tiles import Tiles

BACKGROUND, SELECTED, HEADING = QColor("#5b6068"), QColor("#a8cdff"), QColor("#d3f0d0")


class PdfView(Scroller):
    found = Signal(int, bool, bool)  # the hits so far, whether the search is over, and whether it is complete
    said = Signal(str)

    def __init__(self):
        super().__init__()
        self.viewport().setMouseTracking(True)
        self._requests, self._search = Requests(self), Requests(self)
        for requests in (self._requests, self._search):
            requests.failed.connect(lambda error: self.said.emit(str(error)))
        self.clear()

    def clear(self):
        self._forget()
        self.lay_out(Layout(zoom=self.column.zoom))

    def show_document(self, document):
        """Whatever is shown keeps its place, which suits a new version of the same file."""
        self._forget()
        future = document.submit_pages(cancel=self._requests.token)
        self._requests.then(future, partial(self._show, document), lambda _: self._measure(document, []))

    def heading_in_sight(self, outline):
        return outline.at(*self.reading_place()) if self._document else None

    def show_heading(self, heading):
        if self._document:
            self._heading = heading
            self.go_to(
                self.column.rect_of(heading.page_index, heading.rect)
                if heading.rect
                else self.column.area_of(heading)
            )
            self.viewport().update()

    def find(self, query):
        self._search.cancel()
        self._query, self._hits, self._hits_by_page, self._hit, self._is_complete = query, [], {}, None, True
        self.viewport().update()
        if self._document and query.strip():
            start = self.reading_place().page_index
            self._search.each(
                self._document.stream_search(query, start, cancel=self._search.token), self._add_hits
            )

    def show_hit(self, index, scroll=True):
        hit = self._hit = self._hits[index]
        rect = self.column.rect_of(hit.page_index, hit.rects[0])
        if scroll and not self.area().contains(rect):
            self.go_to(rect.translated(0, -self.area().height() / 3))
        self.viewport().update()

    def copy(self):
        if self._document:
            self._selection.copy()

    def go_back(self):
        if self._history:
            self.scroll_to(self.column.point_of(self._history.pop()))

    def paintEvent(self, event):
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), BACKGROUND)
            if not self._document:
                return
            area = self.area()
            painter.translate(-area.topLeft())
            self.tiles.paint(painter, self.column, area)
            painter.setCompositionMode(QPainter.CompositionMode_Darken)  # ink stays, and overlaps do not show
            for page_index in self.column.pages_in(area):
                for rect, colour in self._marks(page_index):
                    painter.fillRect(
                        self.column.rect_of(page_index, rect).adjusted(-1, -1, 1, 1) & area, colour
                    )

    def mousePressEvent(self, event):
        if self._document and event.button() == Qt.LeftButton:
            self._pressed_at, self._is_dragging, self._heading = event.position(), False, None
            self._selection.start(self.place_at(event.position()))
            self.viewport().update()

    def mouseDoubleClickEvent(self, event):
        self.mousePressEvent(event)
        if self._pressed_at is not None:
            self._is_dragging = True
            self._selection.extend(self.place_at(event.position()))

    def mouseMoveEvent(self, event):
        if self._pressed_at is not None:
            self._drag(event.position())
        elif self._document:
            self._hover(self.place_at(event.position()))

    def mouseReleaseEvent(self, event):
        if self._pressed_at is not None and not self._is_dragging:
            self._links.click(self.place_at(event.position()), self._follow)
        self._pressed_at = None

    def _forget(self):
        self._requests.cancel()
        self._document = self._heading = self._pressed_at = None
        self._history = []
        self.find("")

    def _measure(self, document, pages):
        """Where the list of pages is damaged, those before the damage can still be shown."""

        def add(page):
            pages.append(page)
            self._measure(document, pages)

        def stop(error):
            self.said.emit(str(error))
            self._show(document, pages)

        if len(pages) < document.page_count:
            self._requests.then(document.submit_geometry(len(pages), cancel=self._requests.token), add, stop)
        else:
            self._show(document, pages)

    def _show(self, document, pages):
        repaint = self.viewport().update
        self.tiles = Tiles(self._requests, document, repaint)
        self._selection = Selection(self._requests, document, repaint)
        self._links = Links(self._requests, document)
        self._document = document if pages else None
        self.lay_out(Layout(pages, self.column.zoom, self.column.rotation), around=QPointF())
        self.find(self._query)

    def _add_hits(self, part):
        self._hits += part.hits
        self._is_complete &= part.complete
        for hit in part.hits:
            self._hits_by_page.setdefault(hit.page_index, []).append(hit)
        self.found.emit(len(self._hits), part.progress == 1, self._is_complete)
        self.viewport().update()

    def _marks(self, page_index):
        if self._heading and self._heading.rect and self._heading.page_index == page_index:
            yield self._heading.rect, HEADING
        for hit in self._hits_by_page.get(page_index, ()):
            yield from ((rect, CURRENT_HIT if hit is self._hit else HIT) for rect in hit.rects)
        yield from ((rect, SELECTED) for rect in self._selection.rects(page_index))

    def _drag(self, position):
        self._is_dragging |= (
            position - self._pressed_at
        ).manhattanLength() >= QApplication.startDragDistance()
        if self._is_dragging:
            beyond = min(position.y(), 0) + max(position.y() - self.viewport().height(), 0)
            self.scroll_to(self.area().topLeft() + QPointF(0, beyond))
            self._selection.extend(self.place_at(position))

    def _hover(self, place):
        is_on_word = self._selection.is_on_word(place)
        shape = (
            Qt.PointingHandCursor
            if self._links.at(place)
            else Qt.IBeamCursor
            if is_on_word
            else Qt.ArrowCursor
        )
        self.viewport().setCursor(shape)

    def _follow(self, link):
        if link.uri:
            ask_to_open(link.uri, self)
        else:
            self._history.append(self.place_at(QPointF()))
            self.go_to(self.column.area_of(link))
