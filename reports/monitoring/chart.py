"""Each check's distance from the baseline, over time."""

from typing import Any

from adjudication.models import Schedule
from reports import wording
from reports.charts.plot import Plot
from reports.monitoring.history import Entry
from reports.stats.measures import MEASURES
from reports.stats.results import Drift, Measure

LABEL_WIDTH = 90
_NAMES = {"shift": "lean", "excess": "beyond the noise then", "reverse": "beyond the noise now"}


def largest(drift: Drift) -> tuple[str, Measure]:
    """The measure that has moved furthest. Only shift can count in either direction."""

    def size(name: str) -> float:
        low, high = getattr(drift.date, name).estimate
        return max(low, -high, 0) if name == "shift" else low

    name = max((name for name in MEASURES if getattr(drift.date, name)), key=size)
    return name, getattr(drift.date, name)


def drift_chart(schedule: Schedule, entries: list[Entry]) -> dict[str, Any]:
    margin, start = schedule.baseline.protocol.terms.settings.margin, schedule.baseline.started_at
    checks = [(entry, *largest(entry.finding.drift)) for entry in entries if entry.finding]
    span = entries[-1].run.started_at - start
    ends = [end for _, _, measure in checks for end in measure.interval or ()]
    plot = Plot(width=900, height=280, gutter=40, x_end=1, shares=[*ends, -margin, margin * 1.3])
    marks, ticks, trail = [], [(plot.x(0), "Baseline")], [(0.0, 0.0)]
    models = entries[0].finding.drift.baseline_models if entries[0].finding else []
    for entry, name, measure in checks:
        assert entry.finding
        assert measure.interval
        when, served = entry.run.started_at, entry.finding.served_models
        trail.append(((when - start) / span, sum(measure.estimate) / 2))
        x = plot.x(trail[-1][0])
        marks.append(
            {
                "x": x,
                "y": plot.y(trail[-1][1]),
                "ends": [plot.y(end) for end in measure.interval],
                "drift": entry.finding.drift,
                "new_model": bool(served and models and served != models),
                "description": f"Check {entry.number}, {_NAMES[name]}: "
                f"{wording.estimate(measure)} points, interval {wording.bounds(measure)}",
            }
        )
        models = served or models
        if x - ticks[-1][0] >= LABEL_WIDTH:
            ticks.append((x, f"{when.day} {when:%b}" + f" {when:%H:%M}" * (span.days < 3)))
    return {
        "plot": plot,
        "marks": marks,
        "ticks": ticks,
        "trail": plot.points(trail),
        "band": {
            "y": plot.y(margin),
            "width": plot.right - plot.left,
            "height": round(plot.y(-margin) - plot.y(margin), 1),
        },
    }
