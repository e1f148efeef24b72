"""Reads CSV and TSV."""

import csv
import io
import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

import pandas as pd

from adjudication.errors import InputError
from adjudication.tables.columns import column_of, filled
from adjudication.tables.headers import count_known, find_header
from adjudication.tables.limits import MAX_CELLS, MAX_ROWS, MAX_TITLE_ROWS, check_shape
from adjudication.tables.problems import Problems, at_row
from adjudication.tables.table import Grid

SEPARATORS = ",;\t|"
SAMPLE_CHARACTERS = 100_000
SPARE_COLUMNS = 1
QUOTED_CELL = r'"[^"]*+(?:""[^"]*+)*+"'
TOO_MANY_CELLS = (
    "there are more cells than the header has. Put text that holds {separator!r} in double quotes."
)


@dataclass(frozen=True)
class Layout:
    separator: str
    headers: list[str]
    header_row: int
    header_offset: int
    fit: tuple[int, float, int]

    @property
    def spaced(self) -> bool:
        """Typed as `case, cue, text`, where the space belongs to the separator."""
        later = [header for header in self.headers[1:] if header]
        return bool(later) and all(header.startswith(" ") for header in later)


def read_delimited(text: str, name: str, known: Collection[str]) -> Grid:
    layouts = [try_separator(text, separator, known) for separator in SEPARATORS]
    layout = max(layouts, key=lambda layout: layout.fit)
    body = text[layout.header_offset :]
    check_shape(name, rows=1, columns=len(layout.headers))
    check_quotes(body, name, layout)
    cells = parse(body, name, layout)
    columns = [column_of(cells[position].to_numpy()[1:]) for position in cells]
    rows = pd.RangeIndex(layout.header_row + 1, layout.header_row + len(cells))

    width = len(layout.headers)
    problems = Problems(name, rows.to_numpy())
    for spare in columns[width:]:
        problems.add_where(filled(spare), TOO_MANY_CELLS.format(separator=layout.separator))
    problems.raise_any()
    return Grid(list(cells.iloc[0, :width]), columns[:width], rows)


def try_separator(text: str, separator: str, known: Collection[str]) -> Layout:
    """The right separator reveals known headers, and rows that are as wide as the header."""
    sample = io.StringIO(text[:SAMPLE_CHARACTERS], newline="")
    rows, offsets = [], [0]
    for row in islice(csv.reader(sample, delimiter=separator), MAX_TITLE_ROWS + 1):
        rows.append(row)
        offsets.append(sample.tell())
    at = find_header(rows, known)
    headers = rows[at]
    as_wide = sum(len(row) == len(headers) > 1 for row in rows[at:])
    fit = (count_known(headers, known), as_wide / len(rows), len(headers))
    return Layout(separator, headers, at + 1, offsets[at], fit)


def check_quotes(body: str, name: str, layout: Layout) -> None:
    """pandas would drop a stray quote, or swallow the rows up to the next one, without a word."""
    if '"' not in body:
        return
    ends = re.escape(layout.separator) + r"\r\n"
    starts = ends + " " * layout.spaced
    cell = rf"(?<![^{starts}]){QUOTED_CELL}(?= *+(?![^{ends}]))"
    inside_bare_cell = rf'(?<=[^{starts}])"[^{ends}]*+'
    sound = re.match(rf'[^"]*+(?:(?:{cell}|{inside_bare_cell})[^"]*+)*+', body)
    if sound and sound.end() < len(body):
        before = re.sub(cell, "x", sound.group())
        row = layout.header_row + len(re.findall(r"\r\n?|\n", before))
        cause = (
            "a double quote opens a cell and does not close it. "
            'Write a quote inside a cell twice (""), and put the whole cell in quotes.'
        )
        raise InputError(at_row(name, row, cause))


def parse(body: str, name: str, layout: Layout) -> pd.DataFrame:
    """The header and all rows below it. The spare column allows a separator at a row's end."""
    width = len(layout.headers)
    try:
        cells = pd.read_csv(
            io.BytesIO(body.encode()),
            sep=layout.separator,
            names=range(width + SPARE_COLUMNS),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=layout.spaced,
            nrows=min(MAX_ROWS, MAX_CELLS // max(width, 1)) + 2,
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        line = re.search(r"fields in line (\d+)", str(error))
        if not line:
            raise InputError(f"{name}: this cannot be read as CSV.") from error
        cause = TOO_MANY_CELLS.format(separator=layout.separator)
        raise InputError(at_row(name, layout.header_row + int(line[1]) - 1, cause)) from error
    check_shape(name, rows=len(cells) - 1, columns=width)
    return cells
