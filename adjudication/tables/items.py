"""Gathers the rows of either table into items: the originals and variants that they speak of."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from adjudication.tables.columns import Column, Positions, choose, filled
from adjudication.tables.problems import Problems, quoted
from adjudication.tables.words import AUTHOR_COLUMNS, describe
from adjudication.vocabulary import ORIGINAL, Equivalence, Split

CASE_LEVEL = ("group", "expected", "task_type", "difficulty", "split", *AUTHOR_COLUMNS)


@dataclass(frozen=True)
class Grouping:
    """Numbers groups of rows from 0, in order of first appearance."""

    of_row: Positions
    first_row: Positions

    @classmethod
    def by(cls, *columns: Column) -> "Grouping":
        key = np.zeros(len(columns[0]), dtype=np.int64)
        for column in columns:
            key = key * len(column.categories) + column.codes
        of_row, _ = pd.factorize(key)
        is_new = np.diff(np.maximum.accumulate(of_row), prepend=-1) > 0
        return cls(of_row, np.flatnonzero(is_new))

    def first_filled(self, column: Column) -> Positions:
        """For each group, its first row with a value in `column`, or else its first row."""
        given = np.flatnonzero(filled(column))
        first = np.full(len(self.first_row), len(column))
        np.minimum.at(first, self.of_row[given], given)
        return np.where(first < len(column), first, self.first_row)


@dataclass(frozen=True)
class Items:
    """`columns` has an entry for each row, with what any row says of its case or item."""

    grouping: Grouping
    columns: dict[str, Column]

    def describe(self, position: int) -> str:
        return describe(*(str(self.columns[name][position]) for name in ("case", "cue", "variant")))


def gather_items(written: dict[str, Column], problems: Problems) -> Items:
    columns = dict(written)
    cases = Grouping.by(columns["case"])
    items = Grouping.by(columns["case"], columns["cue"], columns["variant"])
    is_original = columns["cue"].isin([ORIGINAL])

    has_original = np.zeros(len(cases.first_row), dtype=bool)
    has_original[cases.of_row[is_original]] = True
    problems.add_where(
        ~has_original[cases.of_row],
        lambda at: f"case {quoted(columns['case'][at])} has a variant but no original.",
    )
    for name in ("equivalent", "carrier"):
        columns[name] = agreed(choose(is_original, "", columns[name]), name, items, problems)
    # A variant that changes the facts may well change the right verdict.
    changes_facts = columns["equivalent"].isin([Equivalence.NOT_EQUIVALENT])
    columns["expected"] = choose(changes_facts, "", columns["expected"])
    # A variant's row may name whoever rewrote it, or list a swapped pair's authors as shown.
    for name in AUTHOR_COLUMNS:
        columns[name] = choose(~is_original, "", columns[name])
    for name in (*CASE_LEVEL, "confidential"):
        if name in columns:
            columns[name] = agreed(columns[name], name, cases, problems)
    check_group_splits(columns["group"], columns["split"], problems)
    return Items(items, columns)


def agreed(column: Column, name: str, grouping: Grouping, problems: Problems) -> Column:
    """Spreads a value over the rows of its group. A row may leave it blank, but not differ."""
    if len(column.categories) == 1:
        return column
    source = grouping.first_filled(column)[grouping.of_row]
    problems.add_where(
        filled(column) & (column.codes != column.codes[source]),
        lambda at: (
            f"{quoted(name)} is {quoted(column[at])}, but row {problems.rows[source[at]]} "
            f"of the same case says {quoted(column[source[at]])}."
        ),
    )
    return column.take(source)


def check_group_splits(group: Column, split: Column, problems: Problems) -> None:
    held_out = split.isin([Split.HELD_OUT])
    if not held_out.any():
        return
    groups = Grouping.by(group)
    first = groups.first_row[groups.of_row]
    problems.add_where(
        filled(group) & (held_out != held_out[first]),
        lambda at: spans_splits("group", problems.rows[first[at]]),
    )


def spans_splits(shared: str, other_row: int) -> str:
    return (
        f"this case has the same {shared} as row {other_row}, but only one of them is held out. "
        "Put both in the same split."
    )
