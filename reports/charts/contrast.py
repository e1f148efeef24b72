"""Lays out the chart of the contrast probe's five conditions, for a template to draw."""

from dataclasses import dataclass

from reports.stats.probes import Condition, ProbeResult

WIDTH, LEFT, RIGHT, TOP, LINE, STEPS = 900, 170, 60, 12, 30, 10


@dataclass(frozen=True)
class Row:
    condition: Condition
    y: int
    mean: float | None
    low: float
    high: float


class ContrastChart:
    """Each line is the interval of a condition's difference from alone, drawn from that mean."""

    width, left, right, top = WIDTH, LEFT, WIDTH - RIGHT, TOP

    def __init__(self, result: ProbeResult) -> None:
        assert result.scale
        self._lowest, self._highest = lowest, highest = result.scale
        alone = result.conditions[0].mean_score
        self.alone = None if alone is None else self._x(alone)
        steps = int(highest - lowest) if highest - lowest in range(2, STEPS) else STEPS
        scores = (lowest + (highest - lowest) * step / steps for step in range(steps + 1))
        self.ticks = [(self._x(score), f"{score:.4g}") for score in scores]
        self.rows = [self._row(n, each, alone) for n, each in enumerate(result.conditions)]
        self.bottom = TOP + LINE * len(self.rows)
        self.height = self.bottom + 42

    def _x(self, score: float) -> float:
        along = (score - self._lowest) / (self._highest - self._lowest)
        return round(LEFT + min(1, max(0, along)) * (self.right - LEFT), 1)

    def _row(self, number: int, condition: Condition, alone: float | None) -> Row:
        mean = None if condition.mean_score is None else self._x(condition.mean_score)
        low = high = mean or 0
        if alone is not None and condition.against_alone and condition.against_alone.interval:
            low, high = (self._x(alone + end) for end in condition.against_alone.interval)
        return Row(condition, TOP + LINE * number + LINE // 2, mean, low, high)
