"""Lists, counts and shares, as a sentence or a cell gives them."""

from collections.abc import Sequence

from reports.stats.results import Flips, Measure


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def in_100(share: float) -> str:
    return f"{share * 100:.3g} in 100"


def points(share: float | None) -> str:
    if share is None:
        return "not measured"
    return f"{round(share * 100, 1) + 0:+.1f}".replace("+0.0", "0.0").replace("-", "−")


def fraction(flips: Flips) -> str:
    return f"{flips.changed:,}/{flips.pairs:,}" if flips.pairs else "not measured"


def estimate(measure: Measure | None) -> str:
    """Two figures when unknown calls leave it open."""
    if measure is None:
        return "not measured"
    return " to ".join(dict.fromkeys(map(points, measure.estimate)))


def bounds(measure: Measure | None) -> str:
    return " to ".join(map(points, measure.interval)) if measure and measure.interval else ""
