"""Selecting words with the mouse, also over several pages, and copying them."""

from functools import partial
from math import hypot

from PySide6.QtGui import QGuiApplication

from .requests import PerPage


class Selection:
    def __init__(self, requests, document, repaint):
        self._layers = PerPage(requests, document.submit_text)
        self._repaint = repaint
        self._ends = []  # the places where the drag began and where it is now

    def start(self, place):
        self._ends = [place]

    def extend(self, place):
        self._ends[1:] = [place]
        for end in self._ends:
            self._layers.then(end.page_index, lambda _: self._repaint())

    def is_on_word(self, place):
        layer = self._layers.get(place.page_index)
        return bool(layer) and any(distance(word.rect, place) == 0 for word in layer.words)

    def rects(self, page_index):
        if page_index not in self._pages():
            return ()
        if not (layer := self._layers.get(page_index)):
            self._layers.then(page_index, lambda _: self._repaint())
            return ()
        return bands(word.rect for word in selected_words(layer, self._ends))

    def copy(self):
        if pages := self._pages():
            self._layers.then(pages[0], partial(self._copy_from, pages, list(self._ends), []))

    def _copy_from(self, pages, ends, texts, layer):
        if words := selected_words(layer, ends):
            texts.append(layer.text[words[0].start : words[-1].start + len(words[-1].text)])
        if layer.page_index == pages[-1]:
            QGuiApplication.clipboard().setText("\n".join(texts))
        else:
            self._layers.then(layer.page_index + 1, partial(self._copy_from, pages, ends, texts))

    def _pages(self):
        indexes = [end.page_index for end in self._ends]
        return range(min(indexes), max(indexes) + 1) if len(indexes) == 2 else ()


def selected_words(layer, ends):
    """From the word nearest to one end to that nearest to the other. An end may be on another page."""

    def index_of(end):
        if end.page_index != layer.page_index:
            return 0 if end.page_index < layer.page_index else len(layer.words)
        return min(range(len(layer.words)), key=lambda at: distance(layer.words[at].rect, end), default=0)

    first, last = sorted(map(index_of, ends))
    return layer.words[first : last + 1]


def bands(rects):
    """Words that follow each other on a line become one rectangle, with the spaces between them."""
    joined = []
    for rect in rects:
        if joined and is_beside(joined[-1], rect):
            joined[-1] = (*map(min, joined[-1][:2], rect[:2]), *map(max, joined[-1][2:], rect[2:]))
        else:
            joined.append(rect)
    return joined


def is_beside(one, other):
    left, bottom, right, top = one
    gap = max(other[0] - right, left - other[2])
    return bottom < (other[1] + other[3]) / 2 < top and -1 < gap < top - bottom


def distance(rect, place):
    left, bottom, right, top = rect
    return hypot(max(left - place.x, 0, place.x - right), max(bottom - place.y, 0, place.y - top))
