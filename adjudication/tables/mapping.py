"""Fits a table that has other names and words to ours."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
from msgspec import Struct

from adjudication.errors import InputError
from adjudication.tables.columns import Column, column_of, recode
from adjudication.tables.headers import letters_of, normalise
from adjudication.tables.problems import quoted
from adjudication.tables.table import Table


class ColumnMapping(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    `columns` gives our name for each of their columns. `values` gives, under our name for a
    column, our word for each of theirs. `number_rows` makes the case ids c1, c2, ... from the
    row numbers. `encoding` names the code page of a text file that is not Unicode.
    """

    columns: dict[str, str] = {}
    values: dict[str, dict[str, str]] = {}
    number_rows: bool = False
    id_prefix: str = "c"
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
    sources = sources_of(table, mapping)
    ours = {name: table.column(source) for name, source in sources.items()}
    if mapping.number_rows:
        ours["case"] = column_of([f"{mapping.id_prefix}{row}" for row in table.frame.index])
    for name, words in mapping.values.items():
        if name not in ours:
            raise InputError(f"{table.name}: there is no column {quoted(name)} to map values in.")
        ours[name] = translate(ours[name], words)
    errors = {name: table.error_cells.get(source, {}) for name, source in sources.items()}
    return replace(table, frame=pd.DataFrame(ours, index=table.frame.index), error_cells=errors)


def sources_of(table: Table, mapping: ColumnMapping) -> dict[str, str]:
    """Their column for each name of the mapped table. One whose name is taken stays as a note."""
    spellings = {letters_of(name): name for name in table.frame.columns}
    taken = {"case"} if mapping.number_rows else set()
    sources = {}
    for theirs, ours in mapping.columns.items():
        found = theirs if theirs in table.frame else spellings.get(letters_of(theirs), theirs)
        table.require(found)
        if ours in taken:
            raise InputError(f"{table.name}: the mapping fills {quoted(ours)} twice.")
        sources[ours] = found
        taken.add(ours)
    mapped = set(sources.values())
    for theirs in table.frame.columns:
        if theirs not in mapped:
            name = theirs
            while name in taken:
                name = f"unmapped_{name}"
            sources[name] = theirs
            taken.add(name)
    return sources


def translate(column: Column, words: dict[str, str]) -> Column:
    ours = {theirs.strip().lower(): word for theirs, word in words.items()}
    return recode(column, lambda value: ours.get(value.strip().lower(), value))
