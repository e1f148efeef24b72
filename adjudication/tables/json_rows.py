"""Reads a JSON list of objects, and JSON Lines."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

import msgspec
import pandas as pd

from adjudication.errors import InputError
from adjudication.tables.columns import column_of
from adjudication.tables.headers import count_known, normalise
from adjudication.tables.limits import MAX_JSON_DEPTH, check_shape
from adjudication.tables.problems import at_row, quoted
from adjudication.tables.table import Grid

SPACE = re.compile(r"[\s\ufeff]*")
# Sound escapes are matched too, so that neither half of one is taken for a broken one.
ESCAPE = re.compile(
    r"(\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\u(?:0000|d[89a-f][0-9a-f]{2})",
    re.IGNORECASE,
)
TOO_DEEP = f"the JSON is nested more than {MAX_JSON_DEPTH} levels deep."


def read_json(text: str, name: str, known: Collection[str]) -> Grid:
    storable = ESCAPE.sub(lambda escape: escape[1] or "\ufffd", re.sub(r"\r\n?", "\n", text))
    # Each row spells its own keys, and "Case" in one is "case" in the next.
    header_of = cache(normalise)
    cells: dict[str, list[str]] = {}
    rows: list[int] = []
    for row, entry in numbered_entries(storable, name, known):
        if not isinstance(entry, dict):
            raise InputError(at_row(name, row, 'each row must be an object, as in {"case": "a"}.'))
        check_shape(name, rows=len(rows) + 1, columns=max(len(cells), len(entry)))
        try:
            for key, value in entry.items():
                put(cells.setdefault(header_of(key), []), len(rows), key, cell_text(value))
        except ValueError as error:
            raise InputError(at_row(name, row, str(error))) from error
        rows.append(row)
    columns = [column_of(column + [""] * (len(rows) - len(column))) for column in cells.values()]
    return Grid(list(cells), columns, pd.Index(rows, dtype="int64"))


def put(column: list[str], position: int, key: str, text: str) -> None:
    if len(column) > position:
        raise ValueError(f"the key {quoted(key)} is given twice.")
    if len(column) < position:
        column.extend([""] * (position - len(column)))
    column.append(text)


def numbered_entries(text: str, name: str, known: Collection[str]) -> Iterator[tuple[int, Any]]:
    """A row's number is its place in a list, or its line in JSON Lines."""
    for line, value, is_whole_file in documents(text, name):
        listed = list_in(value, known) if is_whole_file else None
        if listed is None:
            yield line, value
        else:
            yield from enumerate(listed, 1)


def list_in(document: Any, known: Collection[str]) -> list[Any] | None:
    """The rows of `[...]`, or of a wrapper such as `{"cases": [...]}`."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict) or count_known(list(document), known) > 1:
        return None
    lists = [value for value in document.values() if isinstance(value, list) and value]
    tables = [entries for entries in lists if isinstance(entries[0], dict)]
    return tables[0] if len(tables) == 1 else None


def documents(text: str, name: str) -> Iterator[tuple[int, Any, bool]]:
    """Each top-level value, with its line and whether it is the only one."""
    # Numbers stay as they were written, for they may be ids. Python writes a blank as NaN.
    decoder = json.JSONDecoder(
        parse_int=msgspec.Raw,
        parse_float=msgspec.Raw,
        parse_constant=lambda word: None if word == "NaN" else word,
        object_pairs_hook=without_repeats,
        strict=False,
    )
    first = start = skip_space(text, 0)
    line = 1 + text.count("\n", 0, start)
    while start < len(text):
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = f"this is not valid JSON ({error.msg}: column {error.colno})."
            raise InputError(f"{name}, line {error.lineno}: {cause}") from error
        except RecursionError as error:
            raise InputError(at_row(name, line, TOO_DEEP)) from error
        except ValueError as error:
            raise InputError(f"{name}, from line {line}: {error}") from error
        following = skip_space(text, end)
        yield line, value, start == first and following == len(text)
        line += text.count("\n", start, following)
        start = following


def skip_space(text: str, start: int) -> int:
    space = SPACE.match(text, start)
    return space.end() if space else start


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entry = dict(pairs)
    if len(entry) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {quoted(key)} is given twice in one object.")
    return entry


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    check_depth(value, 1)
    return msgspec.json.encode(value).decode()


def check_depth(value: Any, depth: int) -> None:
    if not isinstance(value, dict | list):
        return
    if depth >= MAX_JSON_DEPTH:
        raise ValueError(TOO_DEEP)
    for child in value.values() if isinstance(value, dict) else value:
        check_depth(child, depth + 1)
