"""Numbers the calls of each item, and makes room for those that a table skips."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from adjudication.limits import MAX_CALLS_PER_ITEM
from adjudication.tables.columns import Column, Positions, distinct, filled
from adjudication.tables.items import Items
from adjudication.tables.limits import check_shape
from adjudication.tables.problems import Problems, quoted

# A spreadsheet or a data frame may have written 1 as 1.0 or 1.00E+00.
WHOLE_NUMBER = re.compile(r"\s*(\d{1,9})(?:[.,]0{1,2}|(?:[.,]0+)?[eE]\+?0+)?\s*")
SKIPPED = -1


@dataclass(frozen=True)
class CallSlots:
    """Every call from 1 to each item's last, with its position in the table or `SKIPPED`."""

    item: Positions
    call: Positions
    position: Positions


def place_calls(written: Column, items: Items, problems: Problems) -> CallSlots:
    item = items.grouping.of_row
    call = read_numbers(written, items, problems)
    problems.raise_any()

    counts = np.zeros(len(items.grouping.first_row), dtype=np.intp)
    np.maximum.at(counts, item, call)
    check_shape(problems.name, rows=int(counts.sum()), columns=1)
    starts = np.cumsum(counts) - counts
    slot = starts[item] + call - 1
    in_table = np.arange(len(item))
    position = np.full(counts.sum(), len(item))
    np.minimum.at(position, slot, in_table)
    problems.add_where(
        position[slot] != in_table,
        lambda at: (
            f"call {call[at]} of {items.describe(at)} is already on row "
            f"{problems.rows[position[slot[at]]]}."
        ),
    )
    problems.raise_any()
    position[position == len(item)] = SKIPPED
    owner = np.repeat(np.arange(len(counts)), counts)
    return CallSlots(owner, np.arange(len(owner)) - starts[owner] + 1, position)


def read_numbers(written: Column, items: Items, problems: Problems) -> Positions:
    call: Positions = np.array(list(map(to_whole_number, distinct(written))))[written.codes]
    given = filled(written)
    problems.add_where(
        given & ((call < 1) | (call > MAX_CALLS_PER_ITEM)),
        lambda at: (
            f"'call' is {quoted(written[at])}. Number the calls of each original or variant "
            f"from 1, up to {MAX_CALLS_PER_ITEM}."
        ),
    )
    if given.all():
        return call
    item = items.grouping.of_row
    in_order = pd.Series(item).groupby(item, sort=False).cumcount().to_numpy() + 1
    problems.add_where(
        ~given & (in_order == MAX_CALLS_PER_ITEM + 1),
        lambda at: f"{items.describe(at)} has more than {MAX_CALLS_PER_ITEM} calls.",
    )
    return np.where(given, call, in_order)


def to_whole_number(text: str) -> int:
    number = WHOLE_NUMBER.fullmatch(text)
    return int(number[1]) if number else 0
