"""What every format is read into."""

from collections.abc import Collection
from dataclasses import dataclass, field

import pandas as pd

from adjudication.errors import InputError
from adjudication.tables.columns import Column, constant
from adjudication.tables.problems import Problems, quoted

MAX_LISTED_COLUMNS = 20


@dataclass(frozen=True)
class Table:
    """Every cell is text, and "" when blank. The index is the row number that the user sees."""

    name: str
    frame: pd.DataFrame
    code_page: str = ""  # that a text file was taken to have, if it is not Unicode
    error_cells: dict[str, dict[int, str]] = field(default_factory=dict)  # by column and row

    def column(self, name: str) -> Column:
        """A column that the file lacks is blank."""
        if name not in self.frame:
            return constant("", len(self.frame))
        return Column(self.frame[name])

    def require(self, *alternatives: str) -> None:
        if any(name in self.frame for name in alternatives):
            return
        wanted = " or ".join(map(quoted, alternatives))
        found = ", ".join(map(quoted, self.frame.columns[:MAX_LISTED_COLUMNS]))
        raise InputError(
            f"{self.name}: there is no column {wanted}. The columns are {found}. "
            "Rename one, or give a mapping."
        )

    def problems(self) -> Problems:
        return Problems(self.name, self.frame.index.to_numpy())

    def check_error_cells(self, columns: Collection[str]) -> None:
        """A workbook's #N/A is neither a blank nor a text."""
        problems = self.problems()
        for name in self.error_cells.keys() & columns:
            for row, shown in self.error_cells[name].items():
                problems.add(
                    row, f"{quoted(name)} holds {shown}, not a value. Correct or clear it."
                )
        problems.raise_any()


@dataclass(frozen=True)
class Grid:
    """A file's cells under its own headers, before any tidying."""

    headers: list[str]
    columns: list[Column]
    rows: pd.Index
    code_page: str = ""
    error_cells: dict[int, dict[int, str]] = field(default_factory=dict)  # by position and row
