"""The JSON Schema of the results, generated from the model."""

from typing import Any

import msgspec

from ..protocol.errors import BY_CODE
from ..protocol.results import Passage
from .sidecar.methods import RESULT_TYPES

Schema = dict[str, Any]


def json_schema() -> Schema:
    """The root describes a line of JSON output. `$defs` also has what the library and the sidecar give."""
    _, definitions = msgspec.json.schema_components((*RESULT_TYPES, Passage))
    definitions["Error"] = _object(code={"enum": list(BY_CODE)}, message={"type": "string"})
    records = {
        "OutlineRecord": _record(definitions["Outline"]["properties"], error={"type": "null"}),
        "SectionsRecord": _record(definitions["Sections"]["properties"], error={"type": "null"}),
        "PassageRecord": _record(definitions["Passage"]["properties"]),
        "ErrorRecord": _record({}, error=_reference("Error")),
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "midashi results",
        "anyOf": [_reference(name) for name in records],
        "$defs": {name: _require_all(schema) for name, schema in (definitions | records).items()},
    }


def _record(properties: Schema, **more: Schema) -> Schema:
    return _object(file={"type": "string"}, **properties, **more)


def _object(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _reference(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _require_all(schema: Schema) -> Schema:
    """The model's defaults are for building a value. In output, every key is present."""
    properties = {
        name: {keyword: value for keyword, value in field.items() if keyword != "default"}
        for name, field in schema["properties"].items()
    }
    return schema | {"properties": properties, "required": list(properties)}
