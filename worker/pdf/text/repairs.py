"""What only several runs together can show: vertical lines, and lines that are drawn twice."""

from collections import Counter
from itertools import pairwise

from ....protocol.text import is_unspaced
from .line import ACROSS, DOWN, Line

# So many lone glyphs under each other are a vertical line.
_SHORTEST_COLUMN = 3
# As shares of the font's size.
_WIDEST_GLYPH = 1.3
_SHADOW_OFFSET = 1 / 6


def with_columns(runs: list[Line]) -> list[Line]:
    """Where each glyph of vertical text is drawn alone, each is a run that seems to run across."""
    start = 0
    for end, (upper, lower) in enumerate(pairwise([*runs, None]), 1):
        if not (upper and lower and len(upper.text) == 1 and _is_next_in_column(upper, lower)):
            if end - start >= _SHORTEST_COLUMN:
                runs[start:end] = map(Line.turned_down, runs[start:end])
            start = end
    downward = sum([len(run.text) for run in runs if run.direction == DOWN])
    if not downward or 2 * downward <= sum(len(run.text) for run in runs):
        return runs
    return [run.turned_down() if _may_stand_in_column(run) else run for run in runs]


def _may_stand_in_column(run: Line) -> bool:
    return run.direction == ACROSS and run.width < _WIDEST_GLYPH * run.size


def _is_next_in_column(upper: Line, lower: Line) -> bool:
    return (
        len(lower.text) == 1
        and is_unspaced(upper.text)
        and is_unspaced(lower.text)
        and upper.direction == lower.direction == ACROSS
        and 0.5 < (upper.baseline - lower.baseline) / upper.size < _WIDEST_GLYPH
        and upper.gap_to(lower) < 0.3
    )


def without_doubles(runs: list[Line]) -> list[Line]:
    """Whole lines that are drawn again, for a bold look or a shadow. A shadow may be an artifact."""
    texts = [run.text for run in runs]
    if len(set(texts)) == len(runs):
        return runs
    counts = Counter(texts)
    repeated = [at for at, run in enumerate(runs) if counts[run.text] > 1]
    # Near runs are neighbours in this order, and few others come between them.
    repeated.sort(key=lambda at: (runs[at].text, runs[at].left + 0.618 * runs[at].baseline))
    doubles: set[int] = set()
    for place, at in enumerate(repeated):
        for other in repeated[max(0, place - 3) : place]:
            if other not in doubles and at not in doubles and _coincide(runs[other], runs[at]):
                doubles.add(max(at, other, key=lambda each: (runs[each].artifact, not runs[each].keys, each)))
    return [run for at, run in enumerate(runs) if at not in doubles] if doubles else runs


def _coincide(one: Line, other: Line) -> bool:
    distance = abs(one.left - other.left) + abs(one.baseline - other.baseline)
    return distance < _SHADOW_OFFSET * one.size and one.text == other.text
