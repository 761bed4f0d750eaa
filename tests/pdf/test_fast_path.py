"""Giving PDFium only the headings' content must equal giving it the whole page.

Every fixture that goes through `read` is checked in the same way.
"""

import random

import pytest

from tests.pdf.checks import assert_both_paths_agree
from tests.pdf.random_content import RandomContent


@pytest.mark.parametrize("mistakes", [0, 0.1])
@pytest.mark.parametrize("seed", range(150))
def test_both_paths_agree_on_random_content(tmp_path, seed, mistakes):
    path = tmp_path / "random.pdf"
    RandomContent(random.Random(seed), mistakes).pdf.save(path)
    assert_both_paths_agree(path)
