"""The viewer, driven by clicks and keys: in a window where there is a display, else off screen."""

import os
import runpy
import sys
import time

import pytest

from fixtures.pdf import Pdf
from tests.hosts.support import REPORT_DOCX, REPORT_PDF, ROOT, chapters, incomplete_pdf, pdf_of

QtWidgets = pytest.importorskip(
    "PySide6.QtWidgets", reason="needs examples/requirements.txt", exc_type=ImportError
)

from PySide6.QtCore import Qt  # noqa: E402
from PySide6.QtTest import QTest  # noqa: E402


@pytest.fixture(scope="module")
def application():
    has_display = sys.platform != "linux" or "DISPLAY" in os.environ
    return QtWidgets.QApplication(["viewer", *([] if has_display else ["-platform", "offscreen"])])


@pytest.fixture
def viewer(application, broker, monkeypatch):
    raised = []
    monkeypatch.setattr(sys, "excepthook", lambda _, error, __: raised.append(error))  # as Qt reports them
    viewer = runpy.run_path(str(ROOT / "examples" / "viewer.py"))["Viewer"](broker)
    viewer.show()
    yield viewer
    viewer.close()
    assert raised == []


def until(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        QtWidgets.QApplication.processEvents()
        time.sleep(0.002)
    return value


def load(viewer, path):
    viewer.open(path)
    until(lambda: "The outline is" in viewer.status.text())


def entries(viewer):
    return viewer.sidebar.findItems("", Qt.MatchContains | Qt.MatchRecursive)


def titles(viewer):
    return [item.text(0) for item in entries(viewer)]


def click(viewer, item):
    place = viewer.sidebar.visualItemRect(item).center()
    QTest.mouseClick(viewer.sidebar.viewport(), Qt.LeftButton, pos=place)


def press(viewer, name):
    viewer.page.highlight = None
    (toolbar,) = viewer.findChildren(QtWidgets.QToolBar)
    (action,) = [action for action in toolbar.actions() if action.text() == name]
    QTest.mouseClick(toolbar.widgetForAction(action), Qt.LeftButton)


def test_the_sidebar_fills_as_headings_stream_in(viewer, tmp_path):
    counts = set()
    viewer.finished.connect(lambda *_: counts.add(viewer.sidebar.topLevelItemCount()), Qt.QueuedConnection)
    load(viewer, pdf_of(*chapters(300), path=tmp_path / "book.pdf"))
    assert titles(viewer) == chapters(300)
    assert counts - {0, 300}


def test_the_clicked_heading_is_shown_and_highlighted_under_zoom_and_rotation(viewer, tmp_path):
    pdf = Pdf()
    pdf.page().add("H1", "First")
    pdf.page(CropBox=[30, 20, 600, 780]).add("H2", "Second", at=(400, 60), size=20)
    pdf.save(tmp_path / "a.pdf")
    load(viewer, tmp_path / "a.pdf")
    click(viewer, entries(viewer)[0].child(0))
    sizes = set()
    for button in ("Zoom in", "Zoom in", "Rotate", "Rotate", "Rotate"):
        press(viewer, button)
        box, label = until(lambda: viewer.page.highlight).toRect(), viewer.page.widget()
        image = label.pixmap().toImage()
        sizes.add(image.size().toTuple())
        assert ink(image.copy(box)) == ink(image) > 0  # the heading is all that the page has
        assert label.visibleRegion().contains(box.topLeft())
    assert len(sizes) == 3


def ink(image):
    pixels = image.convertToFormat(image.Format.Format_RGB32)
    return sum(red < 150 for red in bytes(pixels.constBits())[2::4])


def test_a_word_file_is_shown_by_section(viewer, broker):
    load(viewer, REPORT_DOCX)
    with broker.open(REPORT_DOCX) as document:
        section = document.sections().sections[2]
    click(viewer, entries(viewer)[2])
    assert viewer.text.isVisible()
    assert viewer.text.toPlainText().endswith(f"{section.heading.title}\n\n{section.text}")


def test_it_asks_for_the_password_until_it_is_right(viewer, tmp_path):
    viewer.open(pdf_of("Secret", path=tmp_path / "locked.pdf", password="right"))
    for password in ("wrong", "right"):
        dialog = until(lambda: [d for d in viewer.findChildren(QtWidgets.QInputDialog) if d.isVisible()])[0]
        QTest.keyClicks(dialog.findChild(QtWidgets.QLineEdit), password)
        QTest.keyClick(dialog, Qt.Key_Return)
    until(lambda: titles(viewer) == ["Secret"])


def test_opening_another_file_cancels_the_first(viewer, tmp_path):
    viewer.open(pdf_of(*chapters(500), path=tmp_path / "book.pdf"))
    until(viewer.sidebar.topLevelItemCount)
    first = viewer.cancel
    load(viewer, pdf_of("Other", path=tmp_path / "other.pdf"))
    assert first.is_set()
    assert titles(viewer) == ["Other"]


def test_a_file_that_is_saved_again_is_read_again(viewer, tmp_path):
    load(viewer, pdf_of("Draft", path=tmp_path / "a.pdf"))
    pdf_of("Final", path=tmp_path / "new.pdf").replace(tmp_path / "a.pdf")
    until(lambda: titles(viewer) == ["Final"])


def test_it_says_whether_the_outline_is_complete(viewer, tmp_path):
    load(viewer, incomplete_pdf(tmp_path / "broken.pdf"))
    assert viewer.status.text().startswith("The outline is incomplete. ")
    load(viewer, REPORT_PDF)
    assert viewer.status.text() == "The outline is complete."
