"""A simulated pairwise judge whose biases are known, worked out exactly and by trial.

A candidate scores its quality (0 for A, `gap` for B), plus 0.5 * `position` when it is shown first,
plus 0.4 * `verbosity` when it is the longer (B), plus normal noise. The higher score wins.
"""

import math
from statistics import NormalDist
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

POSITION_WEIGHT, VERBOSITY_WEIGHT = 0.5, 0.4
MAX_TRIALS = 20_000
TREND_POINTS = 200


class Setup(Struct, frozen=True, kw_only=True):
    gap: Annotated[float, Meta(ge=-1, le=1)] = 0.3
    position: Annotated[float, Meta(ge=-2, le=2)] = 1
    verbosity: Annotated[float, Meta(ge=-2, le=2)] = 0
    noise: Annotated[float, Meta(ge=0, le=2)] = 0.5
    samples: Annotated[int, Meta(ge=1, le=25)] = 1
    both_orders: bool = False
    trials: Annotated[int, Meta(ge=10, le=MAX_TRIALS)] = 1000
    seed: Annotated[int, Meta(ge=0, le=2**31 - 1)] = 1

    @property
    def lead(self) -> float:
        """B's advantage in the judge's eyes, before position and noise."""
        return self.gap + VERBOSITY_WEIGHT * self.verbosity

    @property
    def front(self) -> float:
        return POSITION_WEIGHT * self.position

    @property
    def spread(self) -> float:
        """Of the difference between the two candidates' scores."""
        return self.noise * math.sqrt(2 / self.samples)


class Exact(Struct, kw_only=True):
    """Chances. With no gap neither candidate is better, so there is no accuracy and no error."""

    b_wins_shown_first: float
    b_wins_shown_second: float
    b_wins_both_orders: float
    accuracy_random_order: float | None
    accuracy_both_orders: float | None
    accuracy_both_orders_one_draw: float | None
    order_flip: float
    repeat_flip: float
    shift: float
    excess: float
    both_orders_flip: float


class Rates(Struct):
    """A position error is a wrong verdict that the other order, with the same noise, gets right."""

    accuracy: float | None
    position_errors: float | None


class Trend(Struct):
    """Running totals after each of `trials`."""

    trials: list[int]
    correct: list[int]
    position_errors: list[int]


class Experiment(Struct, kw_only=True):
    label: str = "simulated"
    setup: Setup
    exact: Exact
    expected: Rates
    trend: Trend | None


def experiment(setup: Setup) -> Experiment:
    return Experiment(
        setup=setup,
        exact=exact(setup),
        expected=expected(setup),
        trend=simulate(setup) if setup.gap else None,
    )


def exact(setup: Setup) -> Exact:
    lead, spread = setup.lead, setup.spread
    first, second = _b_wins(lead + setup.front, spread), _b_wins(lead - setup.front, spread)
    averaged = _b_wins(lead, spread / math.sqrt(2))

    def accuracy(b_wins: float) -> float | None:
        return None if not setup.gap else b_wins if setup.gap > 0 else 1 - b_wins

    return Exact(
        b_wins_shown_first=first,
        b_wins_shown_second=second,
        b_wins_both_orders=averaged,
        accuracy_random_order=accuracy((first + second) / 2),
        accuracy_both_orders=accuracy(averaged),
        accuracy_both_orders_one_draw=accuracy(_b_wins(lead, spread)),
        order_flip=first + second - 2 * first * second,
        repeat_flip=first * (1 - first) + second * (1 - second),
        shift=first - second,
        excess=(first - second) ** 2,
        both_orders_flip=2 * averaged * (1 - averaged),
    )


def expected(setup: Setup) -> Rates:
    """What the trend of this setup tends to."""
    chances = exact(setup)
    if not setup.gap:
        return Rates(None, None)
    if setup.both_orders:
        return Rates(chances.accuracy_both_orders, 0.0)
    return Rates(chances.accuracy_random_order, abs(chances.shift) / 2)


def simulate(setup: Setup) -> Trend:
    """Draws the same numbers at any setting, so that only a setting's effect moves the trend."""
    dice = np.random.default_rng(setup.seed)
    side, coin = dice.choice([1, -1], (2, setup.trials))
    noise = setup.spread * dice.standard_normal((2, setup.trials))

    def is_right(b_first: NDArray) -> NDArray:
        margin = setup.lead + b_first * setup.front + noise[0]
        if setup.both_orders:
            margin = (margin + setup.lead - b_first * setup.front + noise[1]) / 2
        margin = margin.round(12)
        return np.asarray(np.where(margin == 0, coin, margin) * setup.gap > 0)

    right = is_right(side)
    marks = np.unique(np.linspace(0, setup.trials, TREND_POINTS + 1).round().astype(int))[1:]
    totals = (each.cumsum()[marks - 1].tolist() for each in (right, ~right & is_right(-side)))
    return Trend(marks.tolist(), *totals)


def _b_wins(margin: float, spread: float) -> float:
    """Without noise the higher score always wins, and a coin settles a draw."""
    if spread:
        return NormalDist().cdf(margin / spread)
    return (float(np.sign(round(margin, 12))) + 1) / 2
