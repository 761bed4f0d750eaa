import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PARSERS = {"lxml", "msoffcrypto", "olefile", "pikepdf", "pypdfium2", "pypdfium2_raw"}


def imports(path):
    package = ".".join(("midashi", *path.relative_to(ROOT).parent.parts))
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    ("layer", "forbidden"),
    [
        ("protocol", {"midashi.broker", "midashi.worker", "subprocess", "socket", *PARSERS}),
        ("broker", {"midashi.worker", *PARSERS}),
        ("worker", {"midashi.broker"}),
    ],
)
def test_a_layer_imports_nothing_from_the_other_side(layer, forbidden):
    prefixes = tuple(f"{name}." for name in forbidden)
    found = [(path, name) for path in (ROOT / layer).rglob("*.py") for name in imports(path)]
    assert found
    assert [(path, name) for path, name in found if f"{name}.".startswith(prefixes)] == []
