"""Columns are categorical, so that work is done once for each distinct value, not for each row."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from adjudication.tables.problems import Mask

Column = pd.Categorical
Positions = NDArray[np.integer]


def column_of(texts: Sequence[str] | NDArray[np.object_]) -> Column:
    codes, values = pd.factorize(np.asarray(texts, dtype=object))
    return Column.from_codes(codes, pd.Index(values, dtype=object), validate=False)


def constant(text: str, length: int) -> Column:
    only = pd.Index([text], dtype=object)
    return Column.from_codes(np.zeros(length, dtype=np.int8), only, validate=False)


def pick(texts: Sequence[str], positions: Positions) -> Column:
    return take(column_of(texts), positions)


def take(column: Column, positions: Positions | Mask) -> Column:
    """Those rows, without the values that no longer occur."""
    codes = column.codes[positions]
    used = np.bincount(codes, minlength=len(column.categories)) > 0
    if used.all():
        return Column.from_codes(codes, dtype=column.dtype, validate=False)
    renumbered = (np.cumsum(used) - 1)[codes]
    return Column.from_codes(renumbered, column.categories[used], validate=False)


def distinct(column: Column) -> list[str]:
    return list(column.categories.to_numpy())


def recode(column: Column, change: Callable[[str], str]) -> Column:
    values = distinct(column)
    changed = list(map(change, values))
    return column if changed == values else pick(changed, column.codes)


def where(column: Column, test: Callable[[str], object]) -> Mask:
    return np.fromiter(map(test, distinct(column)), dtype=bool).take(column.codes)


def filled(column: Column) -> Mask:
    return where(column, str.strip)


def choose(condition: Mask, chosen: Column | str, otherwise: Column) -> Column:
    """`chosen` in the rows where `condition` holds, and `otherwise` in the rest."""
    if not condition.any():
        return otherwise
    if isinstance(chosen, str):
        chosen = constant(chosen, len(otherwise))
    shifted = chosen.codes.astype(np.intp) + len(otherwise.categories)
    positions = np.where(condition, shifted, otherwise.codes)
    return pick(distinct(otherwise) + distinct(chosen), positions)
