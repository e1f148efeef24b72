"""Fits a table that has other names and words to ours."""

from collections.abc import Sequence

import pandas as pd
from msgspec import Struct

from adjudication.errors import InputError
from adjudication.tables.columns import Column, column_of, recode
from adjudication.tables.headers import letters_of, normalise
from adjudication.tables.problems import quoted
from adjudication.tables.table import Table


class ColumnMapping(Struct, frozen=True, kw_only=True):
    """
    `columns` gives our name for each of their columns. `values` gives, under our name for a
    column, our word for each of theirs. `number_rows` makes the case ids c1, c2, ... from the
    row numbers. `encoding` names the code page of a text file that is not Unicode.
    """

    columns: dict[str, str] = {}
    values: dict[str, dict[str, str]] = {}
    number_rows: bool = False
    encoding: str = ""


def mapping_from_flags(
    columns: Sequence[str], values: Sequence[str], encoding: str = ""
) -> ColumnMapping:
    """From `--column THEIRS=OURS` and `--value COLUMN:THEIRS=OURS`."""
    names: dict[str, str] = {}
    words: dict[str, dict[str, str]] = {}
    for flag in columns:
        theirs, _, ours = flag.rpartition("=")
        if not (theirs and ours) or theirs in names:
            raise InputError(f"--column {flag}: name each of their columns once, as in id=case.")
        names[theirs] = normalise(ours)
    for flag in values:
        column, _, rest = flag.partition(":")
        theirs, equals, ours = rest.rpartition("=")
        if not (column and equals):
            raise InputError(f"--value {flag}: write it as in verdict:1=pass.")
        words.setdefault(normalise(column), {})[theirs] = ours
    return ColumnMapping(columns=names, values=words, encoding=encoding)


def apply_mapping(table: Table, mapping: ColumnMapping) -> Table:
    ours = renamed_columns(table, mapping)
    if mapping.number_rows:
        ours["case"] = column_of([f"c{row}" for row in table.frame.index])
    mapped = set(map(letters_of, mapping.columns))
    for name in table.frame.columns:
        if letters_of(name) not in mapped:
            ours[f"unmapped_{name}" if name in ours else name] = table.column(name)
    for name, words in mapping.values.items():
        if name not in ours:
            raise InputError(f"{table.name}: there is no column {quoted(name)} to map values in.")
        ours[name] = translate(ours[name], words)
    return Table(table.name, pd.DataFrame(ours, index=table.frame.index))


def renamed_columns(table: Table, mapping: ColumnMapping) -> dict[str, Column]:
    spellings = {letters_of(name): name for name in table.frame.columns}
    ours = {}
    for their_name, our_name in mapping.columns.items():
        found = spellings.get(letters_of(their_name), their_name)
        table.require(found)
        if our_name in ours or (our_name == "case" and mapping.number_rows):
            raise InputError(f"{table.name}: the mapping fills {quoted(our_name)} twice.")
        ours[our_name] = table.column(found)
    return ours


def translate(column: Column, words: dict[str, str]) -> Column:
    ours = {theirs.strip().lower(): word for theirs, word in words.items()}
    return recode(column, lambda value: ours.get(value.strip().lower(), value))
