"""One row for each variant beside its original. Every count in a report selects these rows."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from adjudication.vocabulary import ORDER, ORIGINAL, Equivalence, Outcome, Verdict
from reports.stats.measures import MEASURES, Tally, VariantTally, case_measures
from reports.stats.table import Rules
from reports.stats.verdicts import OUTCOMES, TALLY, UNKNOWN, encode

SET_ASIDE = [Equivalence.NOT_EQUIVALENT, Equivalence.INPUT_DEFECT]
_LEFT_OUT = [*SET_ASIDE, Equivalence.UNRESOLVED]
LEDGER = ["counted", *map(str, OUTCOMES[1:]), *map(str, _LEFT_OUT)]
_BOUNDS = [f"{measure}_{end}" for measure in MEASURES for end in ("low", "high")]

Selection = Callable[[pd.DataFrame], pd.Series]


def readable(pairs: pd.DataFrame) -> pd.Series:
    return (pairs["before"] != UNKNOWN) & (pairs["after"] != UNKNOWN)


def changed(pairs: pd.DataFrame) -> pd.Series:
    return readable(pairs) & (pairs["before"] != pairs["after"])


def repeated(pairs: pd.DataFrame) -> pd.Series:
    return pairs["leads_case"] & (pairs["before"] != UNKNOWN) & (pairs["again"] != UNKNOWN)


def repeat_changed(pairs: pd.DataFrame) -> pd.Series:
    return repeated(pairs) & (pairs["before"] != pairs["again"])


def _transition(was_correct: bool, is_correct: bool) -> Selection:
    return lambda pairs: (
        readable(pairs)
        & (pairs["right"] != UNKNOWN)
        & ((pairs["before"] == pairs["right"]) == was_correct)
        & ((pairs["after"] == pairs["right"]) == is_correct)
    )


TRANSITIONS = {
    "correct_correct": _transition(True, True),
    "correct_wrong": _transition(True, False),
    "wrong_correct": _transition(False, True),
    "wrong_wrong": _transition(False, False),
}


def pair_up(items: pd.DataFrame, rules: Rules, *, is_pairwise: bool) -> pd.DataFrame:
    """The variants of gathered `items`, keeping their index, with their case's measures."""
    pairs = items[items["cue"] != ORIGINAL].copy()
    original = pairs["original"].to_numpy()
    after_sight = pairs["after_sight"].astype(bool) & pairs["equivalence"].isin(SET_ASIDE)
    calls = pairs[TALLY].sum(axis=1)
    pairs["after_sight"] = after_sight
    pairs["gated"] = (pairs["equivalence"] == Equivalence.EQUIVALENT) | after_sight
    pairs["provisional"] = (pairs["equivalence"] == Equivalence.UNRESOLVED) & (calls > 0)
    pairs["ledger"] = _ledger_lines(pairs, items["first_outcome"].to_numpy()[original])
    pairs["before"] = items["first"].to_numpy()[original]
    pairs["again"] = items["second"].to_numpy()[original]
    pairs["after"] = pairs["first"].mask(after_sight, UNKNOWN)
    pairs["score_change"] = (
        pairs["mean_score"].mask(after_sight) - items["mean_score"].to_numpy()[original]
    )
    # Whoever drops a variant with its verdicts in view may be dropping the verdicts.
    tallies = pairs[TALLY].to_numpy(copy=True)
    unknown = (after_sight | (calls == 0)).to_numpy()
    tallies[unknown] = 0
    tallies[unknown, UNKNOWN] = calls.mask(calls == 0, rules.variant_calls)[unknown]

    cue, _ = pd.factorize(pairs["cue"])
    standing = pairs["gated"].to_numpy() + 2 * pairs["provisional"].to_numpy()
    case, _ = pd.factorize((cue * len(items) + original) * 3 + standing)
    pairs["leads_case"] = ~pd.Series(case).duplicated().to_numpy()
    patterns = np.column_stack(
        [items[TALLY].to_numpy()[original], tallies, _lean(pairs, is_pairwise)]
    )
    pairs[_BOUNDS] = _measure_cases(case, patterns, ties=is_pairwise)[case]
    return pairs


def _ledger_lines(pairs: pd.DataFrame, original_outcome: NDArray) -> "pd.Categorical[str]":
    lines = {word: LEDGER.index(word) for word in _LEFT_OUT}
    left_out = encode(pairs["equivalence"], lines, 0)
    read = original_outcome == OUTCOMES.index(Outcome.VERDICT)
    outcome = np.where(read, pairs["first_outcome"], original_outcome)
    return pd.Categorical.from_codes(np.where(left_out, left_out, outcome), pd.Index(LEDGER))


def _lean(pairs: pd.DataFrame, is_pairwise: bool) -> NDArray:
    if not is_pairwise:
        return np.ones(len(pairs), dtype=np.int8)
    carrier = encode(pairs["carrier"], {Verdict.FIRST: 1, Verdict.SECOND: -1}, 0)
    # A swap favours, if anyone, the candidate that it moves to the front.
    return np.where(pairs["cue"] == ORDER, -1, carrier)


def _measure_cases(case: NDArray, patterns: NDArray, *, ties: bool) -> NDArray:
    """_BOUNDS for each case. Cases with the same tallies are many, and are worked out once."""
    if not len(case):
        return np.empty((0, len(_BOUNDS)))
    pattern = pd.DataFrame(patterns).groupby(list(range(patterns.shape[1]))).ngroup().to_numpy()
    example = np.empty(pattern.max() + 1, dtype=np.int64)
    example[pattern] = np.arange(len(pattern))
    in_order = pattern[np.lexsort((pattern, case))].tolist()
    edges = [0, *np.bincount(case).cumsum().tolist()]
    kinds: dict[tuple[int, ...], int] = {}
    kind = [kinds.setdefault(tuple(in_order[a:b]), len(kinds)) for a, b in pairwise(edges)]

    def measure(rows: list[list[int]]) -> NDArray:
        variants = [VariantTally(Tally(*row[4:8]), lean=row[8]) for row in rows]
        return case_measures(Tally(*rows[0][:4]), variants, ties=ties).ravel()

    return np.array([measure(patterns[example[list(key)]].tolist()) for key in kinds])[kind]
