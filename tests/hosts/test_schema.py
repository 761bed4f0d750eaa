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


def test_it_is_a_valid_schema_that_requires_every_key(schema):
    jsonschema.Draft202012Validator.check_schema(schema)
    for definition in schema["$defs"].values():
        assert definition["required"] == list(definition["properties"])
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


def test_it_defines_what_the_sidecar_answers(schema):
    with sidecar() as client:
        answers = {
            "Opened": client.call("open", path=str(REPORT_PDF)),
            "Outline": client.call("headings", document=1),
            "Sections": client.call("sections", document=1),
            "PageGeometry": client.call("geometry", document=1, page_index=0),
            "Rendered": client.call("render", document=1, page_index=0, scale=0.1),
        }
    for name, answer in answers.items():
        jsonschema.Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": schema["$defs"]}).validate(
            answer
        )
