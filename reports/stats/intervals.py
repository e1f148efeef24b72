"""Gaffke's confidence bound for the mean of bounded values, computed without sampling.

Add one value at the top of the range, weight all n+1 by a flat Dirichlet, and take a quantile of
the weighted mean (Learned-Miller and Thomas, arXiv 1905.06208). On 0/1 data it is Clopper-Pearson.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import brentq
from scipy.special import betaincinv

ALPHA = 0.025  # a side

_STEP = 0.05
_GRID = np.exp(np.arange(-21, 16, _STEP))


def upper_bound(values: ArrayLike, alpha: float = ALPHA, top: float = 1.0) -> float:
    # Rounding merges values that differ only by the order in which they were summed.
    distinct, counts = np.unique(np.append(values, top).round(12), return_counts=True)
    return _quantile(tuple(distinct.tolist()), tuple(counts.tolist()), alpha)


def lower_bound(values: ArrayLike, alpha: float = ALPHA, bottom: float = -1.0) -> float:
    return 0.0 - upper_bound(np.negative(values), alpha, -bottom)


def interval(
    values: ArrayLike, alpha: float = ALPHA, span: tuple[float, float] = (-1.0, 1.0)
) -> tuple[float, float]:
    return lower_bound(values, alpha, span[0]), upper_bound(values, alpha, span[1])


@lru_cache(maxsize=1024)
def _quantile(distinct: tuple[float, ...], counted: tuple[int, ...], alpha: float) -> float:
    low, high = distinct[0], distinct[-1]
    if len(distinct) == 1:
        return high
    if len(distinct) == 2:
        return low + (high - low) * float(betaincinv(counted[1], counted[0], 1 - alpha))
    values, counts = np.array(distinct), np.array(counted, dtype=float)
    mean = np.average(values, weights=counts)
    spread = math.sqrt(np.average((values - mean) ** 2, weights=counts) / (counts.sum() + 1))
    # The weighted mean is log-concave, so its tail is at most exp(1 - k) at k deviations.
    beyond = min(high, mean + (1 - math.log(alpha)) * spread)
    return float(brentq(lambda y: _tail(values - y, counts) - alpha, mean, beyond, xtol=1e-11))


def _tail(offsets: NDArray, counts: NDArray) -> float:
    """P(weighted mean of `offsets` > 0), by inverting its characteristic function in log t."""
    scaled = np.outer(_GRID / math.sqrt(counts @ offsets**2), offsets)
    squares = scaled**2
    wave = np.sin(np.arctan(scaled) @ counts) * np.exp(-0.5 * (np.log1p(squares) @ counts))
    # Where the wave turns faster than the grid can follow, it truly sums to nothing but would
    # alias. That happens with a few events among very many units.
    turn_per_step = (scaled / (1 + squares)) @ counts * _STEP
    return 0.5 + float(wave @ np.exp(-((turn_per_step / 3) ** 8))) * _STEP / math.pi
