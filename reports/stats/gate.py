"""Decides whether a cue passes, fails or is left open."""

import numpy as np
from msgspec.structs import asdict

from reports.stats.figures import FALSE_APPROVAL_SHIFT
from reports.stats.intervals import interval
from reports.stats.measures import MEASURES
from reports.stats.planner import cases_needed
from reports.stats.results import CueResult, Figures, Obstacle, Range, Result
from reports.stats.samples import Sample

MIN_UNITS = 10
FAMILY_ALPHA = 0.05


def gate(
    figures: Figures,
    samples: dict[str, Sample],
    *,
    margin: float,
    cues_counted: int,
    provisional: Figures | None = None,
) -> CueResult:
    checks = len(samples) + ("shift" in samples)  # shift is checked in both directions
    alpha = FAMILY_ALPHA / (cues_counted * checks) if checks else None
    proven: dict[str, float] = {}
    for name, sample in samples.items():
        assert alpha is not None
        low, high = getattr(figures, name).fail_interval = sample.interval(alpha)
        proven[name] = max(low, -high) if name == "shift" else low

    effect_shown = [name for name, size in proven.items() if size > 0]
    beyond = [name for name, size in proven.items() if size > margin]
    failed = bool(beyond) and figures.units >= MIN_UNITS
    obstacle = None if failed else _obstacle(figures, samples, effect_shown, margin)
    return CueResult(
        **asdict(figures),
        verdict=Result.FAIL if failed else Result.INCONCLUSIVE if obstacle else Result.PASS,
        alpha_fail=alpha,
        effect_shown=effect_shown,
        beyond_margin=beyond if failed else [],
        screening=bool(samples) and "reverse" not in samples,
        obstacle=obstacle,
        cases_needed=(
            _cases_needed(figures, margin, cues_counted)
            if obstacle is Obstacle.TOO_FEW_CASES
            else None
        ),
        provisional=provisional,
    )


def _obstacle(
    figures: Figures, samples: dict[str, Sample], effect_shown: list[str], margin: float
) -> Obstacle | None:
    if not figures.units:
        return Obstacle.UNDECIDED
    measures = {name: getattr(figures, name) for name in MEASURES if name in samples}
    within = _within({name: measure.interval for name, measure in measures.items()}, margin)
    if not within and not figures.variant_flips.pairs:
        return Obstacle.NOT_MEASURED
    if "excess" not in samples:
        return Obstacle.NO_CONTROL
    if "shift" not in samples:
        return Obstacle.NO_CARRIER
    if FALSE_APPROVAL_SHIFT in effect_shown:
        return Obstacle.FALSE_APPROVALS_RISE
    if figures.units < MIN_UNITS:
        return Obstacle.TOO_FEW_CASES
    if within:
        return None
    at_best = {name: _at_best(name, samples[name]) for name in measures}
    return Obstacle.UNKNOWN_CALLS if _within(at_best, margin) else Obstacle.TOO_FEW_CASES


def _within(intervals: dict[str, Range], margin: float) -> bool:
    return all(
        high < margin and (name != "shift" or low > -margin)
        for name, (low, high) in intervals.items()
    )


def _at_best(name: str, sample: Sample) -> Range:
    """The interval had every unknown call gone the judge's way."""
    return interval(np.clip(0, sample.low, sample.high) if name == "shift" else sample.low)


def _cases_needed(figures: Figures, margin: float, cues_counted: int) -> int | None:
    """None when the effect already looks as large as the margin: no audit would pass it."""
    assert figures.shift
    sizes = [0.0, figures.shift.estimate[0], -figures.shift.estimate[1]]
    sizes += [measure.estimate[0] for measure in (figures.excess, figures.reverse) if measure]
    if max(sizes) >= margin:
        return None
    needed = cases_needed(
        margin=margin,
        repeat_flip_rate=figures.repeat_flips.rate or 0,
        effect=max(sizes),
        several_cues=cues_counted > 1,
    )
    return max(needed, round(figures.units * 1.5), MIN_UNITS)
