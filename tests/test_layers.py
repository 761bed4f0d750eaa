import ast
from graphlib import TopologicalSorter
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


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions, and those for type checkers, count too."""
    paths = [path for layer in ("protocol", "broker", "worker") for path in (ROOT / layer).rglob("*.py")]
    names = {".".join(("midashi", *path.relative_to(ROOT).with_suffix("").parts)): path for path in paths}
    modules = {name.removesuffix(".__init__"): path for name, path in names.items()}
    graph = {
        module: {name if name in modules else name.rpartition(".")[0] for name in imports(path)}
        & modules.keys()
        for module, path in modules.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) == len(paths)


@pytest.mark.parametrize(
    ("folder", "above"), [("jobs", ("pool", "api", "cli", "sidecar")), ("pool", ("api", "cli", "sidecar"))]
)
def test_a_folder_of_the_broker_imports_none_above_it(folder, above):
    prefixes = tuple(f"midashi.broker.{name}." for name in above)
    found = [name for path in (ROOT / "broker" / folder).glob("*.py") for name in imports(path)]
    assert found
    assert [name for name in found if name.startswith(prefixes)] == []
