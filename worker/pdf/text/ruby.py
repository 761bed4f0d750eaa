"""Ruby: the small readings over Japanese words, which are painted in the middle of their sentence."""

import re
from collections.abc import Iterable

from .line import LINE_SHIFT, Line

_KANA = re.compile("[\u3041-\u30ff\u3105-\u312f ]{1,40}")
# As shares of the size of the text under it.
_LARGEST, _HIGHEST = 0.65, 1.4
# A reading is painted just before or after its word, but may be several runs itself.
_NEAR = 8


def mark_ruby(runs: list[Line]) -> None:
    """A reading is also taken out of its marked content, so that the paragraph there reads on."""
    for at, run in enumerate(runs):
        if _KANA.fullmatch(run.text) and _stands_over(run, runs[max(0, at - _NEAR) : at + _NEAR]):
            run.is_ruby, run.keys = True, frozenset()


def _stands_over(ruby: Line, others: Iterable[Line]) -> bool:
    return any(
        ruby.size < _LARGEST * base.size
        and LINE_SHIFT < (ruby.baseline - base.baseline) / base.size < _HIGHEST
        and ruby.gap_to(base) < 0
        and ruby.direction == base.direction
        for base in others
    )
