"""A measure's value on each unit, as low and as high as its unknown calls allow."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from reports.stats.intervals import ALPHA, lower_bound, upper_bound
from reports.stats.results import Measure, Range


def means_by(group: ArrayLike, *columns: ArrayLike) -> list[NDArray]:
    """Each column's mean in each group, in the order in which the groups first appear."""
    position, _ = pd.factorize(np.asarray(group))
    sizes = np.bincount(position)
    return [np.bincount(position, np.asarray(column)) / sizes for column in columns]


@dataclass
class Sample:
    low: NDArray
    high: NDArray
    span: Range

    @classmethod
    def by_unit(
        cls, unit: ArrayLike, low: ArrayLike, high: ArrayLike, span: Range = (-1, 1)
    ) -> Self | None:
        """Averages cases within their unit, leaving out those that lack the calls (NaN)."""
        present = ~np.isnan(low)
        if not present.any():
            return None
        means = means_by(*(np.asarray(column)[present] for column in (unit, low, high)))
        return cls(means[0], means[1], span)

    def interval(self, alpha: float = ALPHA) -> Range:
        bottom, top = self.span
        return lower_bound(self.low, alpha, bottom), upper_bound(self.high, alpha, top)

    def measure(self) -> Measure:
        # Rounded so that the order of the rows cannot show in the last digit.
        low, high = (round(float(end.mean()), 12) + 0.0 for end in (self.low, self.high))
        return Measure(estimate=(low, high), interval=self.interval(), units=len(self.low))
