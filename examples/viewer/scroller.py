"""A window onto the column of pages: scrolling, zooming and turning, without losing the reader's place."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtWidgets import QAbstractScrollArea

from .layout import Layout

LEAST_ZOOM, MOST_ZOOM = 0.1, 16
# What is jumped to stands so far from the view's edge.
MARGIN = 24


class Scroller(QAbstractScrollArea):
    moved = Signal()

    def __init__(self):
        super().__init__()
        self.column = Layout()
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()):
            bar.setSingleStep(30)

    def area(self):
        """The part of the column that is in sight. A narrow column is centred."""
        size = self.viewport().size()
        spare = size.width() - self.column.width
        left = -(spare // 2) if spare > 0 else self.horizontalScrollBar().value()
        return QRectF(QPointF(left, self.verticalScrollBar().value()), size)

    def place_at(self, position):
        return self.column.place_at(self.area().topLeft() + position)

    def reading_place(self):
        return self.place_at(QPointF(self.viewport().width() / 4, 2 * MARGIN))

    def go_to(self, rect):
        """Scroll a rectangle of the column to the top, and sideways only if it is out of sight."""
        area = self.area()
        is_in_sight = (
            area.left() <= rect.left() and min(rect.right(), rect.left() + area.width() / 2) <= area.right()
        )
        self.scroll_to(QPointF(area.left() if is_in_sight else rect.left() - MARGIN, rect.top() - MARGIN))

    def scroll_to(self, point):
        for bar, value in ((self.horizontalScrollBar(), point.x()), (self.verticalScrollBar(), point.y())):
            bar.setValue(round(min(max(value, 0), bar.maximum())))

    def zoom_by(self, factor, around=None):
        zoom = min(max(self.column.zoom * factor, LEAST_ZOOM), MOST_ZOOM)
        self.lay_out(Layout(self.column.pages, zoom, self.column.rotation), around)

    def rotate(self):
        self.lay_out(Layout(self.column.pages, self.column.zoom, (self.column.rotation + 90) % 360))

    def lay_out(self, column, around=None):
        """What is at the position `around` stays there. By default that is the middle of the view."""
        around = QRectF(self.viewport().rect()).center() if around is None else around
        place = self.place_at(around) if self.column.pages and column.pages else None
        self.column = column
        self._fit_bars()
        if place:
            last = len(column.pages) - 1
            self.scroll_to(column.point_of(place._replace(page_index=min(place.page_index, last))) - around)
        self.scrollContentsBy(0, 0)

    def scrollContentsBy(self, dx, dy):
        self.viewport().update()
        self.moved.emit()

    def resizeEvent(self, event):
        self._fit_bars()

    def wheelEvent(self, event):
        if event.modifiers() & Qt.ControlModifier:
            self.zoom_by(1.2 ** (event.angleDelta().y() / 120), event.position())
        else:
            super().wheelEvent(event)

    def keyPressEvent(self, event):
        if event.key() in (Qt.Key_Home, Qt.Key_End):
            self.verticalScrollBar().setValue(0 if event.key() == Qt.Key_Home else self.column.height)
        else:
            super().keyPressEvent(event)

    def _fit_bars(self):
        for bar, whole, seen in (
            (self.horizontalScrollBar(), self.column.width, self.viewport().width()),
            (self.verticalScrollBar(), self.column.height, self.viewport().height()),
        ):
            bar.setRange(0, max(0, whole - seen))
            bar.setPageStep(seen)
