"""The one spreadsheet writer. Text stays text, and numbers stay numbers."""

import codecs
import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from itertools import chain, islice
from tempfile import TemporaryDirectory
from typing import IO, Any

import msgspec
import numpy as np

from adjudication.errors import InputError
from adjudication.tables.escaping import escape
from adjudication.tables.problems import at_row, quoted

ROWS_PER_CHUNK = 500
EXCEL_ROWS = 1_048_576
COLUMN_WIDTH = 20
EXCEL_CELL_UNITS = 32_767
EXCEL_EXACT_INTEGERS = 10**15
CUT_MARK = " [cut: the JSON Lines export has the whole text]"
SURROGATE = re.compile("[\ud800-\udfff]")
MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl",
}

Rows = Iterable[Sequence[object]]
Plain = str | int | float | None


@dataclass(frozen=True)
class Formula:
    """One of our own formulas. `value` is shown by programs that do not calculate."""

    text: str
    value: str | float = ""


@dataclass(frozen=True)
class Sheet:
    """With `never_cut`, text that is too long for a cell is refused rather than marked."""

    name: str
    columns: Sequence[str]
    rows: Rows
    never_cut: bool = False
    widths: Sequence[int] = ()  # of the first columns, in characters
    wrap: bool = False
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)  # drop-downs, by column


def csv_chunks(columns: Sequence[str], rows: Rows) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + csv_header(columns).encode()
    for batch in batches(rows):
        yield "".join([",".join(map(csv_field, row)) + "\r\n" for row in batch]).encode()


def csv_field(value: object) -> str:
    """As csv.QUOTE_NONNUMERIC writes it, without that module's walk over every character."""
    if value is None:
        return '""'
    cell = csv_cell(value)
    if isinstance(cell, str):
        return '"' + cell.replace('"', '""') + '"'
    return '""' if cell is None else str(cell)


def csv_header(columns: Sequence[str]) -> str:
    """Quoting the first name alone is how the reader knows our files, and undoes the escaping."""
    first, *rest = columns
    line = io.StringIO()
    csv.writer(line).writerow(map(csv_cell, rest))
    return csv_field(first) + ("," if rest else "") + line.getvalue()


def csv_cell(value: object) -> Plain:
    cell = plain(value)
    if isinstance(cell, bool):
        return str(cell).lower()
    return escape(cell) if isinstance(cell, str) else cell


def jsonl_chunks(columns: Sequence[str], rows: Rows) -> Iterator[bytes]:
    encoder = msgspec.json.Encoder()
    for batch in batches(rows):
        objects = [dict(zip(columns, map(json_cell, row), strict=True)) for row in batch]
        yield encoder.encode_lines(objects)


def json_cell(value: object) -> object:
    return value if isinstance(value, list | tuple | dict) else plain(value)


def batches(rows: Rows) -> Iterator[list[Sequence[object]]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, ROWS_PER_CHUNK)):
        yield batch


def plain(value: object) -> Plain:
    match value:
        case str():
            return value if value.isascii() else SURROGATE.sub("\ufffd", value)
        case None | int():
            return value
        case float():
            return float(value) if math.isfinite(value) else None
        case np.generic():
            return plain(value.item())
        case Decimal():
            return float(value)
        case date():
            return value.isoformat()
        case list() | tuple() | dict():
            return msgspec.json.encode(value).decode()
    return str(value)


def write_workbook(file: IO[bytes], sheets: Iterable[Sheet]) -> None:
    """Nothing reaches `file` unless every sheet could be written."""
    # Imported here so that writing a CSV file does not wait for the workbook library.
    from xlsxwriter import Workbook

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        bold = book.add_format({"bold": True})
        for sheet in sheets:
            page = book.add_worksheet(sheet.name)
            wrapped = book.add_format({"text_wrap": True, "valign": "top"}) if sheet.wrap else None
            lay_out(page, sheet, bold, wrapped)
            write_sheet(page, sheet)
        book.close()


def lay_out(page: Any, sheet: Sheet, header_style: Any, cell_style: Any) -> None:
    page.freeze_panes(1, 0)
    page.set_row(0, None, header_style)
    for column, name in enumerate(sheet.columns):
        width = sheet.widths[column] if column < len(sheet.widths) else COLUMN_WIDTH
        page.set_column(column, column, width, cell_style)
        if name in sheet.choices:
            offer = {"validate": "list", "source": list(sheet.choices[name]), "show_error": False}
            page.data_validation(1, column, EXCEL_ROWS - 1, column, offer)


def write_sheet(page: Any, sheet: Sheet) -> None:
    for row, values in enumerate(chain([sheet.columns], sheet.rows)):
        if row == EXCEL_ROWS:
            raise InputError(f"{sheet.name}: a sheet holds {EXCEL_ROWS:,} rows. Export as CSV.")
        for column, (name, value) in enumerate(zip(sheet.columns, values, strict=True)):
            cell = value if isinstance(value, Formula) else plain(value)
            if isinstance(cell, str) and len(cell.encode("utf-16-le")) > 2 * EXCEL_CELL_UNITS:
                if sheet.never_cut:
                    cause = (
                        f"{quoted(name)} is longer than a cell's {EXCEL_CELL_UNITS:,} characters."
                    )
                    raise InputError(at_row(sheet.name, row + 1, cause))
                cell = cut(cell)
            write_cell(page, row, column, cell)


def cut(text: str) -> str:
    """Excel counts UTF-16 units, of which an emoji takes two."""
    kept = text.encode("utf-16-le")[: 2 * (EXCEL_CELL_UNITS - len(CUT_MARK))]
    return kept.decode("utf-16-le", errors="ignore") + CUT_MARK


def write_cell(page: Any, row: int, column: int, cell: Plain | Formula) -> None:
    match cell:
        case None | "":
            pass
        case Formula():
            page.write_formula(row, column, cell.text, None, cell.value)
        case bool():
            page.write_boolean(row, column, cell)
        case str():
            page.write_string(row, column, cell)
        case int() if abs(cell) >= EXCEL_EXACT_INTEGERS:
            page.write_string(row, column, str(cell))
        case _:
            page.write_number(row, column, cell)
