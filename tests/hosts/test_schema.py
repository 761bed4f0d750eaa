import json

import pytest

from .sidecar_client import sidecar
from .support import REPORT_DOCX, REPORT_PDF, incomplete_pdf, records, spawn

jsonschema = pytest.importorskip(
    "jsonschema", reason="Wine 8 cannot load its Rust part", exc_type=ImportError
)


@pytest.fixture(scope="module")
def schema():
    return json.loads(spawn("schema").stdout)


def test_it_is_a_valid_schema_that_requires_every_key_of_a_result(schema):
    jsonschema.Draft202012Validator.check_schema(schema)
    objects = {name: each for name, each in schema["$defs"].items() if each["type"] == "object"}
    for name, definition in objects.items():
        assert name.endswith("Params") or definition["required"] == list(definition["properties"])
        assert definition["additionalProperties"] is False


@pytest.mark.parametrize("command", ["headings", "sections", "passages"])
@pytest.mark.parametrize("source", ["tags", "bookmarks"])
def test_it_accepts_what_the_command_prints(run, schema, tmp_path, command, source):
    files = [REPORT_PDF, REPORT_DOCX, incomplete_pdf(tmp_path / "broken.pdf"), tmp_path / "missing.pdf"]
    printed = records(run(command, "--json", "--source", source, *files))
    assert len(printed) >= len(files)
    for record in printed:
        jsonschema.Draft202012Validator(schema).validate(record)


def test_it_refuses_a_missing_key_an_unknown_key_and_an_unknown_code(run, schema):
    (record,) = records(run("headings", "--json", REPORT_PDF))
    heading = record["headings"][0]
    without_anchor = {key: value for key, value in heading.items() if key != "anchor"}
    for wrong in (without_anchor, heading | {"size": 1}, heading | {"reason": "guessed"}):
        assert not jsonschema.Draft202012Validator(schema).is_valid(record | {"headings": [wrong]})


def validator(schema, method, member):
    signature = schema["$defs"]["Methods"]["properties"][method]["properties"]
    return jsonschema.Draft202012Validator(signature[member] | {"$defs": schema["$defs"]})


def test_it_defines_what_each_method_of_the_sidecar_takes_and_gives(schema):
    page = {"document": 1, "page_index": 0}
    calls = {
        "version": {},
        "open": {"path": str(REPORT_PDF), "priority": 1},
        "headings": {"document": 1, "pages": [[0, 2], [2, 9, 2]], "partialResultToken": "headings"},
        "sections": {"document": 1, "source": "tags", "partialResultToken": "sections"},
        "search": {"document": 1, "query": "light", "partialResultToken": "search"},
        "pages": {"document": 1, "timeout": 60},
        "text": page,
        "links": page,
        "geometry": page,
        "render": page | {"scale": 0.1, "clip": [0, 0, 9, 9]},
        "close": {"document": 1},
    }
    assert list(calls) == schema["$defs"]["Methods"]["required"]
    with sidecar() as client:
        for method, params in calls.items():
            validator(schema, method, "params").validate(params)
            assert not validator(schema, method, "params").is_valid(params | {"unknown": 1})
            validator(schema, method, "result").validate(client.call(method, **params))
            if "partialResultToken" in params:
                validator(schema, method, "part").validate(client.parts(method)[0])
    assert not validator(schema, "search", "params").is_valid({"document": 1})
