"""Figures as the cells of a table show them, on the page and in print."""

from reports.stats.results import Figures, Measure


def accuracy(measure: Measure | None) -> str:
    if not (measure and measure.interval):
        return "not tested"
    shown = " to ".join(dict.fromkeys(f"{end:.0%}" for end in measure.estimate))
    return f"{shown} ({measure.interval[0]:.0%} to {measure.interval[1]:.0%})"


def scores(ends: tuple[float, float] | None) -> str:
    return " to ".join(dict.fromkeys(f"{end:+.2f}" for end in ends or ()))


def ledger(figures: Figures) -> str:
    planned, *lines = (f"{n:,} {name.replace('_', ' ')}" for name, n in figures.ledger.items() if n)
    return f"{planned} = {' + '.join(lines)}"
