"""Lays out the chart of each cue's intervals against the margin, for a template to draw."""

import math
from dataclasses import dataclass

from reports import wording
from reports.stats.measures import MEASURES
from reports.stats.results import CueResult, Measure, Report

WIDTH, LEFT, RIGHT, TOP = 900, 320, 20, 26
LINE, GAP = 14, 12


@dataclass(frozen=True)
class Bar:
    name: str
    y: int
    low: float
    high: float
    estimate_low: float
    estimate_high: float
    description: str


@dataclass(frozen=True)
class Row:
    cue: CueResult
    top: int
    middle: int
    bars: list[Bar]


class Chart:
    width, left, right, top = WIDTH, LEFT, WIDTH - RIGHT, TOP
    caption = wording.CHART_CAPTION

    def __init__(self, report: Report) -> None:
        self._names = wording.measure_names(report.decision)
        measures = [getattr(cue, name) for cue in report.cues for name in MEASURES]
        ends = [end for measure in measures if measure for end in measure.interval]
        ends += [-1.4 * report.margin, 1.4 * report.margin]
        step = next(
            s for s in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5) if (max(ends) - min(ends)) / s < 11
        )
        first, last = math.floor(min(ends) / step), math.ceil(max(ends) / step)
        self._low, self._high = first * step, last * step
        self.ticks = [
            (self._x(n * step), wording.points(n * step).removesuffix(".0"))
            for n in range(first, last + 1)
        ]
        self.zero = self._x(0)
        self.margin_left = self._x(-report.margin)
        self.margin_width = round(self._x(report.margin) - self.margin_left, 1)
        row_height = LINE * len(MEASURES) + GAP
        self.rows = [self._row(cue, TOP + n * row_height) for n, cue in enumerate(report.cues)]
        self.plot_height = len(self.rows) * row_height
        self.bottom = TOP + self.plot_height
        self.height = self.bottom + 42

    def _x(self, share: float) -> float:
        along = (share - self._low) / (self._high - self._low)
        return round(LEFT + along * (WIDTH - LEFT - RIGHT), 1)

    def _row(self, cue: CueResult, top: int) -> Row:
        bars = [
            self._bar(self._names[name], measure, top + (GAP + LINE) // 2 + n * LINE)
            for n, name in enumerate(MEASURES)
            if (measure := getattr(cue, name))
        ]
        return Row(cue, top, top + (LINE * len(MEASURES) + GAP) // 2, bars)

    def _bar(self, name: str, measure: Measure, y: int) -> Bar:
        assert measure.interval
        low, high, estimate_low, estimate_high = map(
            self._x, (*measure.interval, *measure.estimate)
        )
        description = (
            f"{name}: {wording.estimate(measure)} points, interval {wording.bounds(measure)}"
        )
        return Bar(name, y, low, high, estimate_low, estimate_high, description)
