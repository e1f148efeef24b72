"""Takes values from JSON of a shape that nobody has promised. What is missing is None."""

import json
from collections.abc import Mapping
from typing import Any

from adjudication.judges.storable import storable


def _unless_contradicted(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        fields |= {name: None for name, value in pairs if value != fields[name]}
    return fields


DECODER = json.JSONDecoder(object_pairs_hook=_unless_contradicted)


def decode(text: str) -> object:
    """A key that is given twice with different values has no value."""
    try:
        return DECODER.decode(text)
    except (ValueError, RecursionError):
        return None


def dig(document: object, *path: str | int) -> object:
    for step in path:
        if isinstance(document, dict):
            document = document.get(str(step))
        elif isinstance(document, list) and isinstance(step, int) and step < len(document):
            document = document[step]
        else:
            return None
    return document


def text_at(document: object, *path: str | int) -> str:
    value = dig(document, *path)
    return storable(value) if isinstance(value, str) else ""


def list_at(document: object, *path: str | int) -> list[object]:
    value = dig(document, *path)
    return value if isinstance(value, list) else []


def token_count(usage: object, *names: str) -> int | None:
    """The sum of the named counts that are given, if it is believable."""
    counts = [count for name in names if type(count := dig(usage, name)) is int]
    return sum(counts) if counts and min(counts) >= 0 and sum(counts) < 2**31 else None


def merged(base: Mapping[str, Any], extra: Mapping[str, Any]) -> dict[str, Any]:
    """Nested objects are merged too. Where both give a value, `extra` counts."""
    result = dict(base)
    for name, value in extra.items():
        both_objects = isinstance(value, dict) and isinstance(base.get(name), dict)
        result[name] = merged(base[name], value) if both_objects else value
    return result


def depth(document: object) -> int:
    level, levels = [document], 0
    while level := [item for item in level if isinstance(item, dict | list)]:
        levels += 1
        level = [item for nest in level for item in _children(nest)]
    return levels


def _children(nest: Any) -> list[object]:
    return list(nest.values() if isinstance(nest, dict) else nest)
