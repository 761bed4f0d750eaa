import pytest

from fixtures.contents import LEFT, Book

pytest.register_assert_rewrite("tests.pdf.contents.books")


@pytest.fixture
def book():
    book = Book()
    book.page().text("Cover")
    return book


@pytest.fixture
def contents(book):
    page = book.page()
    page.text("Contents", at=(LEFT, 710), size=16)
    return page


@pytest.fixture
def found(broker, book):
    def found():
        with broker.open(book.pdf.save()) as document:
            return document.headings(source="contents")

    return found
