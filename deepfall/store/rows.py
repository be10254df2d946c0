"""Dataclasses to table rows and back. Lists and tables go into their columns as JSON."""

import json
from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from typing import Any, TypeVar, get_origin

from pydantic import TypeAdapter

T = TypeVar("T")
Row = dict[str, Any]

_ADAPTERS: dict[type, TypeAdapter[Any]] = {}


def adapter(kind: type[T]) -> TypeAdapter[T]:
    if kind not in _ADAPTERS:
        _ADAPTERS[kind] = TypeAdapter(kind)
    return _ADAPTERS[kind]


@cache
def _json_columns(kind: type) -> frozenset[str]:
    return frozenset(column.name for column in fields(kind) if get_origin(column.type) in (tuple, dict))


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def to_row(thing: object, *, only: set[str] | None = None, without: set[str] | None = None) -> Row:
    data = adapter(type(thing)).dump_python(thing, mode="json", include=only, exclude=without)
    return {name: to_json(value) if isinstance(value, list | dict) else value for name, value in data.items()}


def decoded(kind: type, row: Mapping[str, Any]) -> Row:
    columns = _json_columns(kind)
    return {name: json.loads(value) if name in columns else value for name, value in row.items()}


def from_row(kind: type[T], row: Mapping[str, Any]) -> T:
    """Validated, since a save may have come from anywhere."""
    return adapter(kind).validate_python(decoded(kind, row))
