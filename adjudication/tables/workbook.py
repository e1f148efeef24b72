"""Reads the sheet of an XLSX workbook that holds the table."""

import io
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from adjudication.errors import InputError
from adjudication.tables.columns import column_of
from adjudication.tables.headers import count_known, find_header
from adjudication.tables.limits import MAX_TITLE_ROWS, check_shape
from adjudication.tables.problems import quoted
from adjudication.tables.table import Grid
from adjudication.tables.workbook_parts import ErrorCells, inspect_workbook

EXCEL_DIGITS = 15


@dataclass(frozen=True)
class Candidate:
    sheet: CalamineSheet
    headers: list[str]
    header_row: int
    known_headers: int


def read_workbook(
    data: bytes, name: str, known: Collection[str], *, every_sheet: bool
) -> list[Grid]:
    errors = inspect_workbook(data, name)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=True)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
    except CalamineError as error:
        raise InputError(f"{name}: this is not a readable XLSX workbook.") from error
    for sheet in sheets:
        check_shape(name, rows=sheet.height, columns=sheet.total_width)
    candidates = [survey(sheet, known) for sheet in sheets if sheet.height]
    chosen = candidates if every_sheet else [choose_sheet(candidates, name)]
    return [grid_of(each, errors.get(each.sheet.name, {})) for each in chosen]


def grid_of(chosen: Candidate, errors: ErrorCells) -> Grid:
    rows = chosen.sheet.to_python(skip_empty_area=False)
    error_cells: dict[int, dict[int, str]] = {}
    for (row, column), shown in errors.items():
        if row > chosen.header_row and 0 < column <= len(chosen.headers):
            error_cells.setdefault(column - 1, {})[row] = shown
            if row <= len(rows):
                rows[row - 1][column - 1] = shown
    fill_merged_rows(rows, chosen)
    body = rows[chosen.header_row :]
    columns = [
        column_of([cell_text(row[position]) for row in body])
        for position in range(len(chosen.headers))
    ]
    numbers = pd.RangeIndex(chosen.header_row + 1, len(rows) + 1)
    return Grid(chosen.headers, columns, numbers, error_cells=error_cells)


def survey(sheet: CalamineSheet, known: Collection[str]) -> Candidate:
    top = sheet.to_python(skip_empty_area=False, nrows=MAX_TITLE_ROWS + 1)
    rows = [[cell_text(cell) for cell in row] for row in top]
    at = find_header(rows, known)
    return Candidate(sheet, rows[at], at + 1, count_known(rows[at], known))


def choose_sheet(candidates: list[Candidate], name: str) -> Candidate:
    if not candidates:
        raise InputError(f"{name}: the file is empty.")
    best = max(candidates, key=lambda one: (one.known_headers, one.sheet.height))
    rivals = [one.sheet.name for one in candidates if one.known_headers == best.known_headers > 1]
    if len(rivals) > 1:
        raise InputError(
            f"{name}: the sheets {quoted(rivals[0])} and {quoted(rivals[1])} both look like "
            "the table. Put all rows on one sheet, and delete or hide the other."
        )
    return best


def fill_merged_rows(rows: list[list[Any]], chosen: Candidate) -> None:
    """A cell merged down several rows is stored in the first alone, but meant for them all."""
    reached: dict[int, int] = {}
    for (top, left), (bottom, _) in sorted(chosen.sheet.merged_cell_ranges or []):
        if top >= max(chosen.header_row, reached.get(left, 0)) and left < len(chosen.headers):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
            reached[left] = bottom + 1


def cell_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        # A workbook has no integers: the id 71 arrives as 71.0.
        return f"{value:.0f}" if value.is_integer() else f"{value:.{EXCEL_DIGITS}g}"
    return str(value).replace("\0", "\ufffd")
