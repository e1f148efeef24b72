"""Energy: how far a cue moves a case's verdicts, net of the noise on both of its versions."""

from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reports.stats.measures import Tally, fillings_of, noise_of
from reports.stats.verdicts import TALLY

# A case's energy lies in [-0.5, 1], so that of one judge less another's lies in here.
DIFFERENCE_SPAN = (-1.5, 1.5)


def energies(items: pd.DataFrame, included: pd.DataFrame, *, ties: bool) -> pd.DataFrame:
    """`low` and `high` by case id, for one cue's `included` pairs. NaN without the calls."""
    originals = items[TALLY].to_numpy()[included["original"]].tolist()
    tallies = included[TALLY].to_numpy(copy=True)
    dropped = included["after_sight"].to_numpy()
    tallies[dropped] = np.outer(tallies[dropped].sum(axis=1).clip(2), Tally(0, 0, 0, unknown=1))
    cases: dict[str, tuple[Tally, list[Tally]]] = {}
    for case, original, variant in zip(included["case"], originals, tallies.tolist(), strict=True):
        cases.setdefault(case, (Tally(*original), []))[1].append(Tally(*variant))
    ends = [_range(first, tuple(sorted(rest)), ties) for first, rest in cases.values()]
    return pd.DataFrame(ends, list(cases), ["low", "high"], float)


@lru_cache(maxsize=4096)
def _range(original: Tally, variants: tuple[Tally, ...], ties: bool) -> tuple[float, float]:
    """The variants share the original's calls, so each filling of those holds for all of them."""
    repeated = [variant for variant in variants if sum(variant) >= 2]
    if sum(original) < 2 or not repeated:
        return np.nan, np.nan
    means = np.mean([_by_filling(original, variant, ties) for variant in repeated], axis=0)
    return float(means[:, 0].min()), float(means[:, 1].max())


@lru_cache(maxsize=1024)
def _by_filling(original: Tally, variant: Tally, ties: bool) -> NDArray:
    """For each way in which the original's unknown calls could go: the lowest and the highest."""
    before, after = fillings_of(original, ties), fillings_of(variant, ties)
    shares, net = after / sum(variant), 1 - noise_of(after) / 2
    values = (net - shares @ share for share in before / sum(original))
    return np.array([(row.min(), row.max()) for row in values]) - noise_of(before)[:, None] / 2
