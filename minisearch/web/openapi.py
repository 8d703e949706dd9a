"""Derives the OpenAPI file from the records that the API reads and writes, so that the two cannot differ."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Any, NamedTuple

import msgspec

API_VERSION = "1"
_REFERENCE = "#/components/schemas/{name}"

Json = dict[str, Any]


class Operation(NamedTuple):
    name: str
    summary: str
    parameters: type[msgspec.Struct] | None
    answer: type[msgspec.Struct]
    refusals: tuple[int, ...]


def describe_api(operations: Sequence[Operation], refusal: type[msgspec.Struct], root: str) -> Json:
    _, schemas = msgspec.json.schema_components(
        [refusal, *(operation.answer for operation in operations)], ref_template=_REFERENCE
    )
    return {
        "openapi": "3.1.0",
        "info": {"title": "minisearch", "version": API_VERSION},
        "servers": [{"url": root}],
        "paths": {f"/api/{each.name}": {"get": _operation(each, refusal)} for each in operations},
        "components": {"schemas": schemas},
    }


def _operation(operation: Operation, refusal: type[msgspec.Struct]) -> Json:
    bodies = {200: operation.answer} | dict.fromkeys(operation.refusals, refusal)
    return {
        "operationId": operation.name,
        "summary": operation.summary,
        "parameters": _parameters(operation.parameters) if operation.parameters else [],
        "responses": {
            str(status): {
                "description": HTTPStatus(status).phrase,
                "content": {"application/json": {"schema": {"$ref": _REFERENCE.format(name=body.__name__)}}},
            }
            for status, body in bodies.items()
        },
    }


def _parameters(kind: type[msgspec.Struct]) -> list[Json]:
    record = msgspec.json.schema(kind)["$defs"][kind.__name__]
    parameters = []
    for name, field in record["properties"].items():
        schema = field.get("anyOf", [field])[0]  # an optional parameter is left out, never null
        about = {"description": schema.pop("description"), "required": name in record["required"]}
        parameters.append({"name": name, "in": "query", **about, "schema": schema})
    return parameters
