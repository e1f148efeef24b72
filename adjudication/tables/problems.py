"""Collects what is wrong with a file, so that one attempt shows more than one mistake."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from adjudication.errors import InputError

MAX_PROBLEMS = 20
MAX_QUOTED_CHARACTERS = 60

Mask = NDArray[np.bool_]


def quoted(value: object) -> str:
    """A user's value as a message shows it: short, on one line, with control characters spelt."""
    text = str(value)
    return repr(text[:MAX_QUOTED_CHARACTERS] + "…" * (len(text) > MAX_QUOTED_CHARACTERS))


def at_row(name: str, row: int, cause: str) -> str:
    return f"{name}, row {row}: {cause}"


class Problems:
    def __init__(self, name: str, rows: NDArray[np.int64]) -> None:
        self.name = name
        self.rows = rows
        self.found: list[tuple[int, str]] = []
        self.unlisted = 0

    def add(self, row: int, cause: str) -> None:
        self.found.append((row, cause))

    def add_where(self, faulty: Mask, cause: str | Callable[[int], str]) -> None:
        """`faulty` covers the table's rows. A `cause` that varies is given the position."""
        positions = np.flatnonzero(faulty)
        for position in positions[:MAX_PROBLEMS].tolist():
            self.add(int(self.rows[position]), cause if isinstance(cause, str) else cause(position))
        self.unlisted += len(positions[MAX_PROBLEMS:])

    def add_first(self, faulty: Mask, cause: str) -> None:
        """For a fault that one change puts right in every row."""
        if faulty.any():
            self.add(int(self.rows[faulty.argmax()]), cause)

    def raise_any(self) -> None:
        if not self.found:
            return
        listed = [at_row(self.name, *problem) for problem in sorted(self.found)[:MAX_PROBLEMS]]
        if more := len(self.found) - len(listed) + self.unlisted:
            listed.append(f"{self.name}: and {more:,} more.")
        raise InputError(*listed)
