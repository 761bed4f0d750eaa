"""The viewer, driven by clicks and keys: in a window where there is a display, else off screen."""

import os
import shutil
import subprocess
import sys

import pytest

from fixtures.pdf import Pdf
from tests.hosts.support import REPORT_DOCX, REPORT_PDF, ROOT, chapters, incomplete_pdf, pdf_of

QtWidgets = pytest.importorskip(
    "PySide6.QtWidgets", reason="needs examples/requirements.txt", exc_type=ImportError
)

from PySide6.QtCore import Qt  # noqa: E402
from PySide6.QtTest import QTest  # noqa: E402

from examples.viewer.pdf_view import HEADING  # noqa: E402
from tests.examples.viewer_driver import Driver, until, write_book  # noqa: E402


@pytest.fixture(scope="module")
def application():
    has_display = sys.platform != "linux" or "DISPLAY" in os.environ
    return QtWidgets.QApplication(["viewer", *([] if has_display else ["-platform", "offscreen"])])


@pytest.fixture
def driver(application, broker, monkeypatch):
    raised = []
    monkeypatch.setattr(sys, "excepthook", lambda _, error, __: raised.append(error))  # as Qt reports them
    driver = Driver(broker)
    yield driver
    driver.window.close()
    assert raised == []


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs Xvfb")
@pytest.mark.parametrize("density", [1.0, 2.0])
def test_a_reader_opens_scrolls_finds_copies_and_follows_links_with_no_parser_in_the_host(tmp_path, density):
    xvfb = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 2200x1500x24"]
    environment = os.environ | {"QT_QPA_PLATFORM": "xcb", "QT_SCALE_FACTOR": str(density)}
    journey = [sys.executable, "-m", "tests.examples.viewer_driver", tmp_path]
    done = subprocess.run([*xvfb, *journey], cwd=ROOT, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, f"xcb {density}\n"), done.stderr


def test_the_sidebar_fills_as_headings_stream_in(driver, tmp_path):
    counts = set()
    driver.window.source.open(pdf_of(*chapters(600), path=tmp_path / "book.pdf"))
    until(lambda: counts.add(driver.sidebar.topLevelItemCount()) or 600 in counts)
    assert driver.titles() == chapters(600)
    assert counts - {0, 600}


def test_a_clicked_heading_is_shown_and_marked_under_zoom_and_rotation(driver, tmp_path):
    pdf = Pdf()
    pdf.page().add("H1", "First")
    pdf.page(CropBox=[30, 20, 600, 780], Rotate=90).add("H2", "A B", at=(400, 60), size=20)
    pdf.save(tmp_path / "a.pdf")
    driver.load(tmp_path / "a.pdf")
    for button in ("Zoom in", "Zoom in", "Rotate", "Rotate", "Zoom in", "Rotate"):
        driver.press(button)
        driver.choose(1)
        assert [driver.colour(1, x, 65).name() for x in (405, 418, 390)] == [
            "#000000",
            HEADING.name(),
            "#ffffff",
        ]


def test_a_second_click_returns_to_the_heading_and_the_buttons_step_from_it(driver, tmp_path):
    driver.load(write_book(tmp_path / "book.pdf"))
    driver.choose(5)
    start, bar = driver.corner(), driver.view.verticalScrollBar()
    bar.setValue(bar.value() + 300)
    driver.choose(5)
    assert driver.corner() == start
    driver.press("Next heading", 3)
    driver.press("Previous heading")
    assert (driver.current_title(), driver.page_index()) == ("Chapter 8", 7)


def test_a_selection_may_cross_pages(driver, tmp_path):
    driver.load(write_book(tmp_path / "book.pdf"))
    driver.press("Zoom out", 6)
    driver.drag((0, 300, 664), (2, 80, 704))
    assert driver.copy() == "report.\nChapter 2\nNothing to report.\nChapter"


def test_a_document_s_text_is_only_text_and_no_row_is_blank(driver, tmp_path):
    pdf = Pdf()
    pdf.bookmark("", pdf.page().at(0, 700))
    pdf.bookmark("<h1>Large</h1>", pdf.page().at(0, 700))
    pdf.label(0, P="<img src=x>")
    pdf.save(tmp_path / "a.pdf")
    driver.load(tmp_path / "a.pdf")
    assert driver.titles() == ["(untitled)", "<h1>Large</h1>"]
    assert driver.window.position.text().startswith("Page <img src=x> (1)")
    assert driver.window.position.textFormat() == driver.window.status.textFormat() == Qt.PlainText


def test_pages_and_links_of_absurd_size_do_no_harm(driver, tmp_path):
    pdf = Pdf()
    first, huge = pdf.page(), pdf.page(MediaBox=[0, 0, 2_000_000_000, 2_000_000_000], UserUnit=75_000)
    first["Annots"] = [{"Subtype": "/Link", "Rect": [0, 0, 612, 792], "Dest": huge.at(-2_000_000_000, 5)}]
    pdf.save(tmp_path / "a.pdf")
    driver.load(tmp_path / "a.pdf")
    driver.view.go_to(driver.view.column.page_rect(0))
    driver.click(0, 100, 700)
    until(driver.page_index)
    driver.press("Zoom in")
    driver.screen()
    until(driver.window.problem.isVisible)
    assert "The outline is complete." in driver.window.status.text()


def test_a_word_file_is_shown_searched_and_followed(driver, broker):
    driver.window.resize(1000, 200)
    driver.load(REPORT_DOCX)
    view, sections = driver.window.word_view, broker.open(REPORT_DOCX).sections().sections
    assert view.isVisible()
    assert all(section.text in view.toPlainText() for section in sections)
    driver.choose(2)
    assert view.firstVisibleBlock().text() == driver.titles()[2]
    view.verticalScrollBar().setValue(view.verticalScrollBar().value() - 1)
    assert driver.current_title() == driver.titles()[1]
    assert driver.find("LIGHT") == f"1 of {view.toPlainText().lower().count('light')}"


def test_it_asks_for_the_password_until_it_is_right(driver, tmp_path):
    driver.window.source.open(pdf_of("Secret", path=tmp_path / "locked.pdf", password="right"))
    for password in ("wrong", "right"):
        (dialog,) = until(
            lambda: [d for d in driver.window.findChildren(QtWidgets.QInputDialog) if d.isVisible()]
        )
        QTest.keyClicks(dialog.findChild(QtWidgets.QLineEdit), password)
        QTest.keyClick(dialog, Qt.Key_Return)
    until(lambda: driver.titles() == ["Secret"])


def test_opening_another_file_drops_the_first(driver, tmp_path):
    driver.window.source.open(pdf_of(*chapters(500), path=tmp_path / "book.pdf"))
    until(driver.sidebar.topLevelItemCount)
    driver.load(pdf_of("Other", path=tmp_path / "other.pdf"))
    assert (driver.titles(), len(driver.view.column.pages)) == (["Other"], 1)


@pytest.mark.parametrize("way", ["in place", "renamed", "deleted first"])
def test_a_file_that_is_saved_again_is_read_again_in_the_same_place(driver, tmp_path, way):
    driver.load(path := write_book(tmp_path / "book.pdf"))
    driver.press("Zoom in")
    driver.find("spring")
    driver.choose(17)
    corner = driver.corner()
    for word, pages in ("Draft", 31), ("Final", 32):
        if way == "deleted first":
            path.unlink()
            QTest.qWait(500)
        write_book(tmp_path / "new.pdf" if way == "renamed" else path, pages, word).replace(path)
        until(lambda word=word: driver.current_title() == f"{word} 18")
        until(lambda: driver.window.find_bar.tally.text() == "1 of 2")
        assert (driver.corner(), len(driver.view.column.pages)) == (corner, pages)


def test_it_says_whether_the_outline_is_complete(driver, tmp_path):
    driver.window.source.open(incomplete_pdf(tmp_path / "broken.pdf"))
    until(lambda: driver.titles() == ["Kept"] and "page tree" in driver.window.status.text())
    until(lambda: len(driver.view.column.pages) == 1)
    driver.load(REPORT_PDF)
    assert driver.window.status.text() == "The outline is complete."
