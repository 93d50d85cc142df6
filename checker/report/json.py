"""The JSON documents, and the schema of the report."""

from __future__ import annotations

import msgspec

from .document import SCHEMA_VERSION, Report


def encode(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value)).decode() + "\n"


def render(report: Report) -> str:
    return encode(report)


def render_result(result: msgspec.Struct) -> str:
    """For `fix`, `verify` and `diff`."""
    return encode({"schema_version": SCHEMA_VERSION, **msgspec.to_builtins(result)})


def report_schema() -> str:
    return encode({"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Report)})
