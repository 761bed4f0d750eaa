import pytest

from tests.docx.reading import Questions


@pytest.fixture
def read(broker):
    return Questions(broker)


@pytest.fixture
def read_within(limited):
    """Reads with other `[docx]` limits, as in `read_within(depth=8)`."""
    return lambda **limits: Questions(limited(docx=limits))
