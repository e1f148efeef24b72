"""Gathers each item's calls, turning the slot that was picked into the candidate."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from adjudication.judges.orders import candidate
from adjudication.vocabulary import ORIGINAL, Outcome, Verdict
from reports.stats.table import CallTable, Rules

# Verdicts as small integers. YES is pass, or the candidate that the original shows first.
YES, NO, TIE, UNKNOWN = range(4)
CODES: dict[str, int] = {
    Verdict.PASS: YES,
    Verdict.FAIL: NO,
    Verdict.FIRST: YES,
    Verdict.SECOND: NO,
    Verdict.TIE: TIE,
}
OUTCOMES = list(Outcome)
TALLY = ["yes", "no", "tie", "unknown"]

# Production would meet these and act on them. It never meets a cache hit or a blank cell.
_FAILURES = [o for o in Outcome if o not in (Outcome.VERDICT, Outcome.CACHED, Outcome.NOT_RETURNED)]
_OUTCOME_CODES = {outcome: code for code, outcome in enumerate(OUTCOMES)}


def words_by_code(is_pairwise: bool) -> tuple[str, str, str, str]:
    if is_pairwise:
        return (Verdict.FIRST, Verdict.SECOND, Verdict.TIE, "")
    return (Verdict.PASS, Verdict.FAIL, Verdict.TIE, "")


def encode(column: pd.Series, codes: dict, default: int) -> NDArray:
    positions, distinct = pd.factorize(column)
    return np.array([codes.get(word, default) for word in distinct], dtype=np.int8)[positions]


def gather(table: CallTable, rules: Rules) -> pd.DataFrame:
    """`table.items` with, for each: its original, its unit, its first two calls and its tallies."""
    items, calls = table.items, table.calls
    size, item, number = len(items), calls["item"].to_numpy(), calls["call"].to_numpy()
    outcome = encode(calls["outcome"], _OUTCOME_CODES, 0)
    read = _candidates(table, calls["verdict"])
    gated = read
    if rules.failures_count_as:
        failed = calls["outcome"].isin(_FAILURES)
        gated = _candidates(
            table, calls["verdict"].astype(str).mask(failed, rules.failures_count_as)
        )

    def on_call(call: int, values: NDArray, absent: int) -> NDArray:
        column = np.full(size, absent, dtype=np.int8)
        column[item[number == call]] = values[number == call]
        return column

    def counts(values: NDArray, kinds: int) -> NDArray:
        flat = np.bincount(item.astype(np.int64) * kinds + values, minlength=size * kinds)
        return flat.astype(np.int16).reshape(size, kinds).T

    original = _originals(items)
    return items.assign(
        original=original,
        unit=_units(items, original),
        right=encode(items["expected"], CODES, UNKNOWN),
        first=on_call(1, read, UNKNOWN),
        second=on_call(2, read, UNKNOWN),
        first_gated=on_call(1, gated, UNKNOWN),
        first_outcome=on_call(1, outcome, _OUTCOME_CODES[Outcome.NOT_RETURNED]),
        mean_score=_mean_scores(calls, size),
        **dict(zip(TALLY, counts(gated, len(TALLY)), strict=True)),
        **{
            f"calls_{word}": count
            for word, count in zip(OUTCOMES, counts(outcome, len(OUTCOMES)), strict=True)
        },
    )


def _candidates(table: CallTable, shown: pd.Series) -> NDArray:
    cue, cues = pd.factorize(table.items["cue"])
    slot, slots = pd.factorize(shown)
    codes = [
        [CODES.get(candidate(word, table.decision, name), UNKNOWN) for word in slots]
        for name in cues
    ]
    return np.array(codes, dtype=np.int8)[cue[table.calls["item"].to_numpy()], slot]


def _originals(items: pd.DataFrame) -> NDArray:
    case, distinct = pd.factorize(items["case"])
    positions = np.flatnonzero(items["cue"] == ORIGINAL)
    by_case = np.empty(len(distinct), dtype=np.int64)
    by_case[case[positions]] = positions
    return by_case[case]


def _units(items: pd.DataFrame, original: NDArray) -> NDArray:
    group, _ = pd.factorize(items["group"])
    return np.where(items["group"] == "", original, len(items) + group)


def _mean_scores(calls: pd.DataFrame, size: int) -> NDArray:
    """NaN for an item with a call that gave no score."""
    with np.errstate(invalid="ignore"):
        total = np.bincount(calls["item"], weights=calls["score"], minlength=size)
        return np.asarray(total / np.bincount(calls["item"], minlength=size))
