"""Shift, excess and reverse for one case, over everything its unknown calls could have been."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MEASURES = ("shift", "excess", "reverse")


class Tally(NamedTuple):
    """The calls on one original or variant. For pairs, `yes` and `no` are the two candidates."""

    yes: int
    no: int
    tie: int
    unknown: int


class VariantTally(NamedTuple):
    tally: Tally
    # +1 if a move towards `yes` is a positive shift, -1 if towards `no` is, 0 if not known.
    lean: int


def case_measures(original: Tally, variants: list[VariantTally], *, ties: bool) -> NDArray:
    """One row for each of MEASURES, holding its lowest and highest value; NaN without the calls.

    The variants share the original's calls, so each filling of those is applied to all of them.
    """
    per_variant = np.array([_ranges(original, variant, ties) for variant in variants])
    with np.errstate(invalid="ignore"):
        means = np.nansum(per_variant, axis=0) / np.isfinite(per_variant).sum(axis=0)
    return np.stack([means[:, 0].min(axis=1), means[:, 1].max(axis=1)], axis=1)


@lru_cache(maxsize=1024)
def _ranges(original: Tally, variant: VariantTally, ties: bool) -> NDArray:
    """Axes: measure, lowest or highest over the variant's fillings, filling of the original."""
    before, after = fillings_of(original, ties), fillings_of(variant.tally, ties)
    share_before, share_after = before / sum(original), after / sum(variant.tally)
    scores = np.array([0.5, -0.5, 0]) * (variant.lean or np.nan)
    shift = _extremes(share_after @ scores)[:, None] - share_before @ scores
    # Crossing every filling with every other would cost the fourth power of the unknown calls.
    # Excess is linear in the variant and reverse in the original, so on that side the extremes
    # lie where all unknown calls went the same way.
    cross = 1 - share_after[_unanimous(after)] @ share_before.T
    excess = _extremes(cross) - noise_of(before)
    corners = _unanimous(before)
    reverse = _extremes(1 - share_after @ share_before[corners].T - noise_of(after)[:, None])
    # Repeating the corners gives all three measures one shape and moves no extreme.
    return np.stack([shift, excess, reverse[:, np.arange(len(before)) % len(corners)]])


def _extremes(values: NDArray) -> NDArray:
    return np.stack([values.min(axis=0), values.max(axis=0)])


def _unanimous(fillings: NDArray) -> NDArray:
    return fillings.argmax(axis=0)


def fillings_of(tally: Tally, ties: bool) -> NDArray:
    """Each count of (yes, no, tie) that the calls could have ended in."""
    unknown = tally.unknown
    return np.array(
        [
            (tally.yes + yes, tally.no + unknown - yes - tie, tally.tie + tie)
            for tie in range(unknown + 1 if ties else 1)
            for yes in range(unknown - tie + 1)
        ]
    )


def noise_of(counts: NDArray) -> NDArray:
    """The share of pairs of calls on the same text that disagree."""
    calls = counts[0].sum()
    if calls < 2:
        return np.full(len(counts), np.nan)
    return np.asarray(1 - (counts * (counts - 1)).sum(axis=1) / (calls * (calls - 1)))
