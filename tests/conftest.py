import contextlib

import pytest

import midashi


@pytest.fixture(scope="session")
def broker():
    with midashi.Broker(workers=2) as shared:
        yield shared


@pytest.fixture
def limited():
    """Makes a broker with other limits, as in `limited(pdf={"form_depth": 2})`."""
    with contextlib.ExitStack() as brokers:
        yield lambda **tables: brokers.enter_context(midashi.Broker(1, midashi.Limits.load(**tables)))
