"""How well reviewers agree: Krippendorff's alpha on their first opinions."""

from collections import Counter
from collections.abc import Sequence

import krippendorff
import numpy as np
from msgspec import Struct

from reports.stats.intervals import interval
from reports.stats.results import Range


class Agreement(Struct):
    pairs: int
    unanimous: dict[str, int]  # by the opinion that all gave
    split: int
    alpha: float | None  # None when only one opinion was ever given: chance then agrees as well
    interval: Range | None  # only for two opinions a pair


def agreement(panels: Sequence[Sequence[str]]) -> Agreement:
    """Each panel holds the two or more opinions on one pair."""
    words = sorted({opinion for panel in panels for opinion in panel})
    unanimous = Counter(panel[0] for panel in panels if len(set(panel)) == 1)
    result = Agreement(len(panels), dict(unanimous), len(panels) - unanimous.total(), None, None)
    if len(words) < 2:
        return result
    counts = np.array([[panel.count(word) for word in words] for panel in panels])
    result.alpha = float(krippendorff.alpha(value_counts=counts, level_of_measurement="nominal"))
    if (counts.sum(axis=1) == 2).all():
        totals, opinions = counts.sum(axis=0), counts.sum()
        by_chance = float(1 - (totals * (totals - 1)).sum() / (opinions * (opinions - 1)))
        low, high = interval((counts.max(axis=1) == 1).astype(float), span=(0, 1))
        result.interval = (1 - high / by_chance, 1 - low / by_chance)
    return result
