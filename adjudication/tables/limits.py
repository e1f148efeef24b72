"""How much a table may hold. Past these, a file is refused."""

from adjudication.errors import InputError

MAX_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 500
MAX_CELLS = 40_000_000
MAX_WORKBOOK_CELLS = 15_000_000
MAX_CELL_CHARACTERS = 2_000_000
MAX_ID_CHARACTERS = 200
MAX_JSON_DEPTH = 32
MAX_TITLE_ROWS = 50


def check_shape(name: str, *, rows: int, columns: int) -> None:
    check_count(name, rows, MAX_ROWS, "rows")
    check_count(name, columns, MAX_COLUMNS, "columns")
    check_count(name, rows * columns, MAX_CELLS, "cells")


def check_count(name: str, count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise InputError(f"{name}: the table has more than {limit:,} {unit}.")
