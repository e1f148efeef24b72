"""Finds the JSON objects in a reply that may also hold prose or Markdown fences."""

import json
import re

from msgspec import Struct


class Fields(tuple[tuple[str, object], ...]):
    """An object's keys and values as written, so that a repeated key is not lost."""

    def named(self, key: str) -> list[object]:
        return [value for name, value in self if name.strip().lower() == key]


class Found(Struct, frozen=True):
    """Outermost objects, and the prose before, between and after them."""

    objects: list[Fields]
    prose: list[str]


# Also the start of an object with wrongly quoted keys, but not a brace in prose or in a formula.
OBJECT_START = re.compile(
    r"""\{\s*+(?:["'“‘]|\w++\s*+:\s*+["'{\[]|(?:reason|verdict|score)\b)""", re.IGNORECASE
)
# Not strict: models often put a real line break inside a string, and it can mean nothing else.
DECODER = json.JSONDecoder(object_pairs_hook=Fields, parse_int=float, strict=False)


def find_objects(text: str) -> Found | None:
    """None if an object is broken: there is then no telling what it says from what it quotes."""
    objects, prose = [], []
    position = 0
    while start := OBJECT_START.search(text, position):
        prose.append(text[position : start.start()])
        try:
            fields, position = DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            return None
        objects.append(fields)
    return Found(objects, [*prose, text[position:]])
