import pytest

from tests.docx.reading import Reading


@pytest.fixture
def read(broker):
    return Reading(broker)


@pytest.fixture
def read_within(limited):
    """Reads with other `[docx]` limits, as in `read_within(depth=8)`."""
    return lambda **limits: Reading(limited(docx=limits))
