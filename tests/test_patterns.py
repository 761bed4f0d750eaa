"""Regular expressions must mean the same on every Python that we support.

Before 3.11.5, a possessive repeat of a plain group, `(?:ab)*+`, can keep the text of a round that failed
(CPython gh-100061 and gh-106052). An atomic group gives that text back, so `(?>ab)*+` is safe.
"""

import ast
import re
from pathlib import Path

import pytest

from midashi.protocol.patterns import compile_lazily

ROOT = Path(__file__).parents[1]
SYNTAX = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|(\(\?>|\()|(\))((?:[*+?]|\{[^}]*\})\+)?", re.DOTALL)


def repeats_a_plain_group_possessively(pattern):
    opened = []
    for opening, closing, possessive in SYNTAX.findall(pattern):
        if opening:
            opened.append(opening)
        elif closing and (opened.pop() if opened else None) != "(?>" and possessive:
            return True
    return False


def strings(tree):
    """An f-string comes whole, with a letter in place of each field."""
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.JoinedStr):
            yield "".join(part.value if isinstance(part, ast.Constant) else "x" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
            yield node.value if isinstance(node.value, str) else node.value.decode("latin-1")
        else:
            yield from strings(node)


@pytest.mark.parametrize("pattern", ["(?:ab)*+", "(a|b)++", "(?:(?>a)[(]){0,9}+", "(?>(?:a\\()?+)", "a)*+"])
def test_an_unsafe_pattern_is_noticed(pattern):
    assert repeats_a_plain_group_possessively(pattern)


@pytest.mark.parametrize("pattern", ["(?>ab)*+", "(?>(?:ab)*)", "[()]*+", "\\)++", "(?>(?:a)b){0,9}+"])
def test_a_safe_pattern_is_let_through(pattern):
    assert not repeats_a_plain_group_possessively(pattern)


def test_no_pattern_in_the_source_is_unsafe():
    paths = [path for folder in ("broker", "protocol", "worker") for path in (ROOT / folder).rglob("*.py")]
    found = [(path.name, text) for path in paths for text in strings(ast.parse(path.read_bytes()))]
    assert found
    assert [(name, text) for name, text in found if repeats_a_plain_group_possessively(text)] == []


def test_a_lazy_pattern_is_compiled_at_its_first_use_and_only_then(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(re, "compile", None)
        pattern = compile_lazily("b+", re.IGNORECASE)
    assert pattern.sub("-", "aBbc") == "a-c"
    with monkeypatch.context() as patch:
        patch.setattr(re, "compile", None)
        assert pattern.search("abc").span() == (1, 2)
