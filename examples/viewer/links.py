"""The link under the mouse, and asking before one leaves the document."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMessageBox

from .requests import PerPage
from .selection import distance


class Links:
    def __init__(self, requests, document):
        self._links = PerPage(requests, document.submit_links)

    def at(self, place):
        """None also while the page's links have not come."""
        return topmost(self._links.get(place.page_index) or (), place)

    def click(self, place, follow):
        self._links.then(place.page_index, lambda links: (link := topmost(links, place)) and follow(link))


def topmost(links, place):
    return next((link for link in reversed(links) if distance(link.rect, place) == 0), None)


def ask_to_open(uri, parent):
    url = QUrl(uri)
    # An address can begin with one site's name and lead to another, so the real host is named.
    question = f"Open this link to {url.host(QUrl.FullyEncoded) or url.path()[:100]}?\n\n{uri[:500]}"
    dialog = QMessageBox(
        QMessageBox.Question, "Outside link", "", QMessageBox.Open | QMessageBox.Cancel, parent
    )
    dialog.setTextFormat(Qt.PlainText)
    dialog.setText(question)
    dialog.setDefaultButton(QMessageBox.Cancel)
    dialog.setAttribute(Qt.WA_DeleteOnClose)
    dialog.button(QMessageBox.Open).clicked.connect(lambda: QDesktopServices.openUrl(url))
    dialog.open()
