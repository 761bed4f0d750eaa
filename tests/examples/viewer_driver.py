"""Works the example viewer with clicks and keys, and looks at what it paints.

As a program it takes a reader's whole journey, in a process that has imported nothing else.
"""

import sys
import time
from pathlib import Path

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QDesktopServices, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QToolBar

import midashi
from examples.viewer.find_bar import CURRENT_HIT, HIT
from examples.viewer.layout import Place
from examples.viewer.pdf_view import SELECTED
from examples.viewer.window import Window
from fixtures.pdf import Pdf

ADDRESS = "https://example.org/<b>tides</b>"
PARSERS = {"lxml", "msoffcrypto", "olefile", "pikepdf", "pymupdf", "pypdfium2", "pypdfium2_raw"}


def until(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        QApplication.processEvents()
        time.sleep(0.002)
    return value


class Driver:
    def __init__(self, broker):
        self.window = Window(broker)
        self.view, self.sidebar = self.window.pdf_view, self.window.sidebar
        self.window.show()
        self.window.activateWindow()
        until(self.window.isActiveWindow)

    def load(self, path):
        self.window.source.open(path)
        until(lambda: "The outline is" in self.window.status.text())
        until(lambda: self.view.column.pages or self.window.view() is not self.view)

    def entries(self):
        return self.sidebar.findItems("", Qt.MatchContains | Qt.MatchRecursive)

    def titles(self):
        return [item.text(0) for item in self.entries()]

    def current_title(self):
        return self.sidebar.currentItem() and self.sidebar.currentItem().text(0)

    def choose(self, index):
        self.sidebar.scrollToItem(item := self.entries()[index])
        QTest.mouseClick(
            self.sidebar.viewport(), Qt.LeftButton, pos=self.sidebar.visualItemRect(item).center()
        )

    def press(self, name, times=1):
        for bar in self.window.findChildren(QToolBar):
            for action in [action for action in bar.actions() if action.text() == name] * times:
                QTest.mouseClick(bar.widgetForAction(action), Qt.LeftButton)

    def key(self, key, modifier=Qt.NoModifier):
        QTest.keyClick(self.window.focusWidget(), key, modifier)

    def find(self, query):
        self.key(Qt.Key_F, Qt.ControlModifier)
        QTest.keyClicks(self.window.focusWidget(), query)
        self.key(Qt.Key_Return)
        return until(lambda: (tally := self.window.find_bar.tally.text()) and "…" not in tally and tally)

    def position(self, *place):
        return (self.view.column.point_of(Place(*place)) - self.view.area().topLeft()).toPoint()

    def click(self, *place):
        QTest.mouseClick(self.view.viewport(), Qt.LeftButton, pos=self.position(*place))

    def drag(self, start, end):
        QTest.mousePress(self.view.viewport(), Qt.LeftButton, pos=self.position(*start))
        QTest.mouseMove(self.view.viewport(), self.position(*end))
        QTest.mouseRelease(self.view.viewport(), Qt.LeftButton, pos=self.position(*end))

    def copy(self):
        QApplication.clipboard().setText("")
        self.key(Qt.Key_C, Qt.ControlModifier)
        return until(QApplication.clipboard().text)

    def corner(self):
        """Where the view stands. Its height changes with the lines that the status bar takes."""
        return self.view.area().topLeft()

    def page_index(self):
        return self.view.reading_place().page_index

    def screen(self):
        """The view, once all its tiles have come."""
        until(lambda: self.view.viewport().grab() and not self.view.tiles.is_waiting)
        return self.view.viewport().grab().toImage().convertToFormat(QImage.Format_RGB32)

    def colour(self, *place):
        image = self.screen()
        return image.pixelColor((QPointF(self.position(*place)) * image.devicePixelRatio()).toPoint())


def write_book(path, pages=30, word="Chapter"):
    pdf = Pdf()
    for number in range(1, pages + 1):
        page = pdf.page()
        page.add("H1", f"{word} {number}", at=(72, 700))
        page.add(
            "P",
            "The spring tide follows the moon." if number in (12, 20) else "Nothing to report.",
            at=(72, 660),
        )
    pdf.pages[11]["Annots"] = [
        {"Subtype": "/Link", "Rect": [72, 600, 200, 620], "Dest": pdf.pages[24].at(72, 712)},
        {"Subtype": "/Link", "Rect": [300, 600, 400, 620], "A": {"S": "/URI", "URI": ADDRESS}},
    ]
    pdf.save(path)
    return path


def assert_sharp(driver, document):
    """The screen shows the very pixels of a picture at its own density."""
    image, view = driver.screen(), driver.view
    density, page_index = image.devicePixelRatio(), driver.page_index()
    left, top = ((view.area().topLeft() - view.column.page_rect(page_index).topLeft()) * density).toTuple()
    clip = left, top, left + image.width(), top + image.height()
    picture = document.render(page_index, view.column.zoom * density, view.column.rotation, clip)
    expected = QImage(picture.pixels, picture.width, picture.height, 3 * picture.width, QImage.Format_RGB888)
    assert len(set(picture.pixels)) > 1
    assert expected.convertToFormat(QImage.Format_RGB32) == image


def take_the_journey(broker, folder):
    driver = Driver(broker)
    driver.load(book := write_book(folder / "book.pdf"))
    assert len(driver.titles()) == 30

    for _ in range(5):
        driver.key(Qt.Key_PageDown)
    assert driver.page_index() == 3
    assert driver.current_title() == "Chapter 4"

    assert driver.find("SPRING  tide") == "1 of 2"
    assert driver.colour(11, 147, 663) == CURRENT_HIT
    driver.key(Qt.Key_Return)
    assert driver.colour(19, 147, 663) == CURRENT_HIT
    driver.choose(11)
    assert driver.colour(11, 147, 663) == HIT

    driver.drag((11, 300, 664), (11, 200, 664))
    assert driver.copy() == "follows the moon."
    until(lambda: driver.colour(11, 241, 663) == SELECTED)

    opened = []
    QDesktopServices.openUrl = opened.append
    for answer, count in (QMessageBox.Cancel, 0), (QMessageBox.Open, 1):
        driver.click(11, 350, 610)
        (dialog,) = until(lambda: [box for box in driver.window.findChildren(QMessageBox) if box.isVisible()])
        assert (ADDRESS in dialog.text(), dialog.textFormat(), opened) == (True, Qt.PlainText, [])
        QTest.mouseClick(dialog.button(answer), Qt.LeftButton)
        assert [url.host() for url in opened] == ["example.org"] * count

    driver.click(11, 100, 610)
    until(lambda: driver.current_title() == "Chapter 25")
    driver.press("Back")
    assert driver.current_title() == "Chapter 12"

    driver.press("Zoom in", 20)
    driver.choose(4)
    driver.click(4, 75, 705)
    assert driver.window.position.text() == "Page 5 of 30, 1600%"
    assert_sharp(driver, broker.open(book))
    driver.window.close()


if __name__ == "__main__":
    application, raised = QApplication([]), []
    sys.excepthook = lambda *error: raised.append(sys.__excepthook__(*error))  # as Qt reports them
    with midashi.Broker() as shared:
        take_the_journey(shared, Path(sys.argv[1]))
    assert not raised
    assert PARSERS.isdisjoint(name.partition(".")[0] for name in sys.modules)
    assert "PySide6.QtPdf" not in sys.modules
    print(application.platformName(), application.devicePixelRatio())
