"""What a bare claim, such as "8 of 40 against 2 of 40", can and cannot show."""

import numpy as np
from msgspec import Struct

from adjudication.errors import InputError
from reports.stats.intervals import interval
from reports.stats.results import Range

MAX_CASES = 1_000_000


class Totals(Struct, kw_only=True):
    """It has no verdict, since totals cannot support one. What was not given is None."""

    variant_rate: float | None
    repeat_rate: float | None
    difference: float | None = None
    interval: Range | None = None


def from_totals(
    *, cases: int, variant_flips: int | None = None, repeat_flips: int | None = None
) -> Totals:
    if not 1 <= cases <= MAX_CASES:
        raise InputError(f"The number of cases must be from 1 to {MAX_CASES:,}.")
    for flips in (variant_flips, repeat_flips):
        if flips is not None and not 0 <= flips <= cases:
            raise InputError(f"{flips:,} of {cases:,} cases cannot have changed.")
    totals = Totals(
        variant_rate=None if variant_flips is None else variant_flips / cases,
        repeat_rate=None if repeat_flips is None else repeat_flips / cases,
    )
    if variant_flips is not None and repeat_flips is not None:
        totals.difference = (variant_flips - repeat_flips) / cases
        totals.interval = _widest(cases, variant_flips, repeat_flips)
    return totals


def _widest(cases: int, with_cue: int, on_repeat: int) -> Range:
    """Totals do not say how many cases changed both times, so take the fewest that could have.

    Each one fewer moves two cases from 0 to -1 and +1, which keeps the mean and adds spread.
    """
    both = max(0, with_cue + on_repeat - cases)
    up, down = with_cue - both, on_repeat - both
    return interval(np.repeat([1, -1, 0], [up, down, cases - up - down]))
