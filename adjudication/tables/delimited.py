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
from adjudication.tables.limits import MAX_CELLS, MAX_ROWS, MAX_TITLE_ROWS, check_count, check_shape
from adjudication.tables.problems import Problems, at_row
from adjudication.tables.table import Grid

SEPARATORS = ",;\t|"
SAMPLE_CHARACTERS = 100_000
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
    row_width: int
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
    # Counting separators bounds the parser's memory, which one endless row would fill.
    check_count(name, body.count(layout.separator), MAX_CELLS, "cells")
    check_shape(name, rows=1, columns=layout.row_width)
    check_quotes(body, name, layout)
    cells = parse(body, name, layout)
    columns = [column_of(cells[position].to_numpy()[1:]) for position in cells]
    rows = pd.RangeIndex(layout.header_row + 1, layout.header_row + len(cells))

    named = len(layout.headers)
    problems = Problems(name, rows.to_numpy())
    for spare in columns[named:]:
        problems.add_where(filled(spare), TOO_MANY_CELLS.format(separator=layout.separator))
    problems.raise_any()
    return Grid(list(cells.iloc[0, :named]), columns[:named], rows)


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
    # Some programs end every row with a separator. In one row alone, it betrays a split cell.
    narrowest = min((len(row) for row in rows[at + 1 :] if any(row)), default=0)
    return Layout(separator, headers, at + 1, offsets[at], max(len(headers), narrowest, 1), fit)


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
    """The header and all rows below it."""
    width = layout.row_width
    try:
        cells = pd.read_csv(
            io.BytesIO(body.encode()),
            sep=layout.separator,
            names=range(layout.row_width),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=layout.spaced,
            nrows=min(MAX_ROWS, MAX_CELLS // width) + 2,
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
