import pytest

from fixtures.pdf import Pdf

pytest.register_assert_rewrite("tests.pdf.checks")

from tests.pdf.checks import assert_both_paths_agree, assert_pages_add_up, only  # noqa: E402


@pytest.fixture
def pdf():
    return Pdf()


@pytest.fixture
def page(pdf):
    return pdf.page()


@pytest.fixture
def read(broker, tmp_path):
    """A built PDF's outline, from a real worker.

    Every file that goes through here must also give the same answer page by page, and without the fast path.
    """

    def read(pdf, source="tags"):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.pdf"
        pdf.save(path)
        with broker.open(path) as document:
            outline = document.headings(source=source)
            if source != "auto":
                assert_pages_add_up(document, outline, source)
        assert_both_paths_agree(path, source)
        return outline

    return read


@pytest.fixture
def sections_of(broker):
    def sections_of(pdf, source="auto"):
        with broker.open(pdf.save()) as document:
            return document.sections(source=source)

    return sections_of


@pytest.fixture
def spelled(read, sections_of):
    """What `draw(page)` reads as. A title, tagged text and text with no tags must agree."""

    def spelled(draw):
        def built(role, tagged=True):
            page = Pdf(tagged=tagged).page()
            with page.marked(page.pdf.element(role)):
                draw(page)
            return page.pdf

        title = only(read(built("H1"))).title
        for tagged in (True, False):
            [section] = sections_of(built("P", tagged)).sections
            assert section.text == title
        return title

    return spelled
