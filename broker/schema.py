"""The JSON Schema of the results and of the sidecar's methods, generated from the model."""

from typing import Any

import msgspec

from ..protocol.errors import BY_CODE
from ..protocol.results import Passage
from .sidecar.methods import METHODS, Method

Schema = dict[str, Any]

_ROOT = "A line of the command's JSON output. `Methods` is here to give code generators the sidecar's types."


def json_schema() -> Schema:
    outputs = [kind for method in METHODS.values() for kind in (method.result, method.part)]
    _, results = msgspec.json.schema_components([*outputs, Passage])
    results["Error"] = _object(code={"enum": list(BY_CODE)}, message={"type": "string"})
    records = {
        "OutlineRecord": _record(results["Outline"]["properties"], error={"type": "null"}),
        "SectionsRecord": _record(results["Sections"]["properties"], error={"type": "null"}),
        "PassageRecord": _record(results["Passage"]["properties"]),
        "ErrorRecord": _record({}, error=_reference("Error")),
        "Methods": _object(**{name: _signature(name, method) for name, method in METHODS.items()}),
    }
    definitions = {name: _require_all(schema) for name, schema in (results | records).items()}
    for name, method in METHODS.items():
        definitions |= _parameters(name, method)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "midashi results",
        "description": _ROOT,
        "anyOf": [_reference(name) for name in records],
        "$defs": _with_plain_arrays(definitions),
    }


def _signature(name: str, method: Method) -> Schema:
    (result, part), _ = msgspec.json.schema_components((method.result, method.part))
    parts = {"part": part} if method.part else {}
    return _object(params=_reference(_parameters_name(name)), result=result, **parts)


def _parameters(name: str, method: Method) -> dict[str, Schema]:
    """One object with the fields of all the method's classes, and the definitions that those refer to."""
    _, definitions = msgspec.json.schema_components(method.parameters)
    classes = [definitions.pop(kind.__name__) for kind in method.parameters]
    # A request's `type` is the method's name.
    fields = {key: field for each in classes for key, field in each["properties"].items() if key != "type"}
    required = [key for each in classes for key in each["required"] if key in fields]
    return definitions | {_parameters_name(name): _object(**fields) | {"required": required}}


def _parameters_name(method: str) -> str:
    return f"{method.capitalize()}Params"


def _record(properties: Schema, **more: Schema) -> Schema:
    return _object(file={"type": "string"}, **properties, **more)


def _object(**properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _reference(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _require_all(schema: Schema) -> Schema:
    """The model's defaults are for building a value. In output, every key is present."""
    properties = {
        name: {keyword: value for keyword, value in field.items() if keyword != "default"}
        for name, field in schema["properties"].items()
    }
    return schema | {"properties": properties, "required": list(properties)}


def _with_plain_arrays(schema: Any) -> Any:
    """Code generators misread `prefixItems`. Each of our tuples holds one type, so `items` says the same."""
    if isinstance(schema, list):
        return list(map(_with_plain_arrays, schema))
    if not isinstance(schema, dict):
        return schema
    plain = {key: _with_plain_arrays(value) for key, value in schema.items()}
    if "prefixItems" in plain:
        plain["items"] = plain.pop("prefixItems")[0]
    return plain
