"""How often one system's work beats another's: in each order, and over both."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from adjudication.vocabulary import ORDER, ORIGINAL, Equivalence
from reports.stats.results import Measure, Range, Standing, WinRate
from reports.stats.samples import Sample
from reports.stats.verdicts import NO, TIE, UNKNOWN, YES

MAX_MATCHES = 100
ORDERS = ("shown_first", "shown_second", "both_orders")
# From the side of the system whose rate it is.
RESULTS = dict(zip(Standing.__struct_fields__, (YES, TIE, NO, UNKNOWN), strict=True))
NOT_ASKED = UNKNOWN + 1

_OTHER_SIDE = np.array([NO, YES, TIE, UNKNOWN, NOT_ASKED])
_LOWEST, _HIGHEST = np.array([1, 0, 0.5, 0, np.nan]), np.array([1, 0, 0.5, 1, np.nan])


def matches(items: pd.DataFrame) -> pd.DataFrame:
    """A row for each case between two named systems. `system` is the earlier in the alphabet."""
    named = (items["first_author"] != "") & (items["second_author"] != "")
    cases = items[named & (items["cue"] == ORIGINAL)]
    first, second = (
        cases[name].to_numpy(dtype=object) for name in ("first_author", "second_author")
    )
    is_swap = (items["cue"] == ORDER) & (items["equivalence"] == Equivalence.EQUIVALENT)
    swaps = items[named & is_swap].drop_duplicates("original").set_index("original")
    leads = first < second

    def by_slot(verdict: str) -> tuple[NDArray, NDArray]:
        original = cases[verdict].to_numpy()
        swapped = swaps[verdict].reindex(cases.index, fill_value=NOT_ASKED).to_numpy()
        return (
            np.where(leads, original, _OTHER_SIDE[swapped]),
            np.where(leads, swapped, _OTHER_SIDE[original]),
        )

    (front, back), (front_gated, back_gated) = by_slot("first"), by_slot("first_gated")
    worst = np.maximum(front, back)
    rows = cases[["unit", "cue", "original"]].assign(
        system=np.where(leads, first, second),
        rival=np.where(leads, second, first),
        shown_first=front,
        shown_second=back,
        both_orders=np.where((worst >= UNKNOWN) | (front == back), worst, TIE),
        as_given=cases["first"],
        swapped=swaps["first"].reindex(cases.index, fill_value=NOT_ASKED),
        front=front_gated,
        back=back_gated,
    )
    return rows[first != second]


def win_rates_of(items: pd.DataFrame) -> list[WinRate]:
    """The pairs of systems that met most often come first."""
    if (items["first_author"] == "").all():
        return []
    by_systems = matches(items).groupby(["system", "rival"])
    commonest = by_systems.size().sort_values(ascending=False, kind="stable").index[:MAX_MATCHES]
    return [
        _win_rate(system, rival, by_systems.get_group((system, rival)))
        for system, rival in commonest
    ]


def _win_rate(system: str, rival: str, rows: pd.DataFrame) -> WinRate:
    def standing(order: str) -> Standing:
        counts = np.bincount(rows[order], minlength=NOT_ASKED).tolist()
        return Standing(*(counts[code] for code in RESULTS.values()))

    def measure(low: NDArray, high: NDArray, span: Range) -> Measure | None:
        sample = Sample.by_unit(rows["unit"], low, high, span)
        return sample.measure() if sample else None

    front, back = rows["front"].to_numpy(), rows["back"].to_numpy()
    low, high = ((score[front] + score[back]) / 2 for score in (_LOWEST, _HIGHEST))
    return WinRate(
        system=system,
        rival=rival,
        **{order: standing(order) for order in ORDERS},
        win_rate=measure(low, high, (0, 1)),
        order_gap=measure(
            _LOWEST[front] - _HIGHEST[back], _HIGHEST[front] - _LOWEST[back], (-1, 1)
        ),
    )
