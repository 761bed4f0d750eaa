"""The pages' pixels, in tiles at the screen's own density. Only what is in sight is drawn."""

from collections import OrderedDict
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter

SIDE = 1024
# A small picture of the whole page stands in while its tiles are drawn.
PREVIEW_SIDE = 400
KEPT_BYTES = 256 * 2**20
PREVIEW_PRIORITY, TILE_PRIORITY, AHEAD_PRIORITY = 3, 2, 1


class Tile(NamedTuple):
    page_index: int
    scale: float
    rotation: int
    clip: tuple | None


class Tiles:
    def __init__(self, requests, document, repaint):
        self._requests, self._document, self._repaint = requests, document, repaint
        self._images = OrderedDict()  # the one that was used last is at the end
        self._asked = {}  # a tile that failed stays here, so it is not asked for in a loop
        self._wanted = set()

    @property
    def is_waiting(self):
        return any(not (future.done() and future.exception()) for future in self._asked.values())

    def paint(self, painter, layout, area):
        """`painter` has the layout's coordinates. Requests for what has left `area` are cancelled."""
        self._wanted = set()
        density = painter.device().devicePixelRatioF()
        for page_index in layout.pages_in(area):
            self._paint_page(painter, layout, page_index, area, density)
        ahead = area.translated(0, area.height())
        for page_index in layout.pages_in(ahead):
            for tile in tiles_in(layout, page_index, ahead, density):
                self._image(tile, AHEAD_PRIORITY)
        for tile in self._asked.keys() - self._wanted:
            self._asked.pop(tile).cancel()

    def _paint_page(self, painter, layout, page_index, area, density):
        page = layout.page_rect(page_index)
        painter.fillRect(page, "white")
        images = {
            tile: self._image(tile, TILE_PRIORITY) for tile in tiles_in(layout, page_index, area, density)
        }
        small = Tile(page_index, PREVIEW_SIDE / max(layout.pages[page_index].size()), layout.rotation, None)
        if None in images.values() and (preview := self._image(small, PREVIEW_PRIORITY)):
            painter.setRenderHint(QPainter.SmoothPixmapTransform)
            painter.drawImage(page, preview)
        # A tile is sharp only if each of its pixels lands on one of the screen's.
        origin = painter.deviceTransform().map(page.topLeft()).toPoint()
        painter.save()
        painter.resetTransform()
        painter.scale(1 / density, 1 / density)
        painter.setRenderHint(QPainter.SmoothPixmapTransform, False)
        origin = painter.deviceTransform().inverted()[0].map(QPointF(origin))
        for tile, image in images.items():
            if image:
                painter.drawImage(origin + QPointF(*tile.clip[:2]), image)
        painter.restore()

    def _image(self, tile, priority):
        if tile in self._images:
            self._images.move_to_end(tile)
            return self._images[tile]
        self._wanted.add(tile)
        if tile not in self._asked:
            future = self._document.submit_render(*tile, priority=priority, cancel=self._requests.token)
            self._asked[tile] = self._requests.then(future, partial(self._keep, tile))
        return None

    def _keep(self, tile, picture):
        self._asked.pop(tile, None)
        image = QImage(picture.pixels, picture.width, picture.height, 3 * picture.width, QImage.Format_RGB888)
        self._images[tile] = image.convertToFormat(QImage.Format_RGB32)
        while sum(image.sizeInBytes() for image in self._images.values()) > KEPT_BYTES:
            self._images.popitem(last=False)
        self._repaint()


def tiles_in(layout, page_index, area, density):
    page = layout.page_rect(page_index)
    seen = area.intersected(page).translated(-page.topLeft())
    left, top, right, bottom = (int(side * density) for side in seen.getCoords())
    return [
        Tile(page_index, layout.zoom * density, layout.rotation, (x, y, x + SIDE, y + SIDE))
        for y in range(top - top % SIDE, bottom, SIDE)
        for x in range(left - left % SIDE, right, SIDE)
    ]
