"""The one reader for CSV, TSV, XLSX, JSON and JSON Lines."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from adjudication.errors import InputError
from adjudication.tables.columns import Column, filled, recode, take, where
from adjudication.tables.decoding import decoded
from adjudication.tables.delimited import read_delimited
from adjudication.tables.escaping import is_own_export, unescape
from adjudication.tables.headers import name_columns
from adjudication.tables.json_rows import read_json
from adjudication.tables.limits import MAX_BYTES, MAX_CELL_CHARACTERS
from adjudication.tables.mapping import ColumnMapping, apply_mapping
from adjudication.tables.problems import Mask, quoted
from adjudication.tables.table import Grid, Table

ZIP_SIGNATURE = b"PK\x03\x04"
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
JSON_START = re.compile(r'\s*(\[\s*[\[\]{]|\{\s*["}])')
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


def read_table(
    data: bytes, name: str, *, known: Collection[str] = (), mapping: ColumnMapping | None = None
) -> Table:
    """`known` names the columns that the caller reads; they tell the header from title rows."""
    mapping = mapping or ColumnMapping()
    [grid] = read_grids(data, name, [*known, *mapping.columns], mapping.encoding)
    table = tidy(grid, name, known)
    if table.frame.empty:
        raise InputError(f"{name}: the table has no rows.")
    return (
        table
        if mapping == ColumnMapping(encoding=mapping.encoding)
        else apply_mapping(table, mapping)
    )


def read_every_sheet(
    data: bytes, name: str, *, known: Collection[str], encoding: str = ""
) -> list[Table]:
    """A table for each visible sheet of a workbook, or the one table of any other file."""
    grids = read_grids(data, name, known, encoding, every_sheet=True)
    return [tidy(grid, name, known) for grid in grids]


def read_grids(
    data: bytes, name: str, known: Collection[str], encoding: str, *, every_sheet: bool = False
) -> list[Grid]:
    if len(data) > MAX_BYTES:
        raise InputError(f"{name}: the file is larger than {MAX_BYTES // 10**6} MB.")
    if data.startswith(ZIP_SIGNATURE):
        # Imported here so that reading a CSV file does not wait for the workbook library.
        from adjudication.tables.workbook import read_workbook

        return read_workbook(data, name, known, every_sheet=every_sheet)
    if data.startswith(OLD_OFFICE_SIGNATURE):
        raise InputError(
            f"{name}: this is an old Excel file, or has a password. Save it as plain XLSX or CSV."
        )
    text, code_page = decoded(data, name, encoding)
    if not text or text.isspace():
        raise InputError(f"{name}: the file is empty.")
    is_json = JSON_START.match(text) or name.lower().endswith(JSON_SUFFIXES)
    grid = (read_json if is_json else read_delimited)(text, name, known)
    if is_own_export(data):
        columns = [recode(column, unescape) for column in grid.columns]
        grid = Grid(list(map(unescape, grid.headers)), columns, grid.rows)
    return [replace(grid, code_page=code_page)]


def tidy(grid: Grid, name: str, known: Collection[str]) -> Table:
    """Names the columns, and leaves out what holds no data."""
    columns: dict[str, Column] = {}
    error_cells = {}
    names = name_columns(grid.headers, known)
    for at, (header, key, column) in enumerate(zip(grid.headers, names, grid.columns, strict=True)):
        if key in columns and key in known:
            raise InputError(f"{name}: two columns are named {quoted(key)}. Rename or delete one.")
        if header.strip() or filled(column).any():
            own_key = key
            while own_key in columns:
                own_key += f"_{at + 1}"
            columns[own_key], error_cells[own_key] = column, grid.error_cells.get(at, {})
    kept = ~(blank_rows(grid) | repeated_headers(grid))
    columns = {key: take(column, kept) for key, column in columns.items()}
    table = Table(name, pd.DataFrame(columns, index=grid.rows[kept]), grid.code_page, error_cells)
    check_cell_sizes(table)
    return table


def blank_rows(grid: Grid) -> Mask:
    blank = np.ones(len(grid.rows), dtype=bool)
    for column in grid.columns:
        if blank.any():
            blank &= ~filled(column)
    return blank


def repeated_headers(grid: Grid) -> Mask:
    """Files that were joined end to end bring their header again."""
    repeated = np.ones(len(grid.rows), dtype=bool)
    for header, column in zip(grid.headers, grid.columns, strict=True):
        if repeated.any():
            repeated &= column.isin([header, f"\ufeff{header}"])
    return repeated


def check_cell_sizes(table: Table) -> None:
    problems = table.problems()
    for name in table.frame.columns:
        problems.add_where(
            where(table.column(name), lambda text: len(text) > MAX_CELL_CHARACTERS),
            f"{quoted(name)} is longer than {MAX_CELL_CHARACTERS:,} characters.",
        )
    problems.raise_any()
