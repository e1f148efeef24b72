"""The bias lab: a simulated judge whose biases a visitor can turn up and down."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from msgspec.structs import replace

from adjudication.models import Member
from adjudication.validation import convert
from adjudication.views.scoping import in_workspace
from reports.charts.plot import Plot
from reports.stats.lab import Experiment, Setup, expected, experiment

MANY_SAMPLES = 25


class Slider(NamedTuple):
    name: str
    label: str
    meaning: str
    lowest: float
    highest: float
    step: float


SLIDERS = [
    Slider("gap", "Quality gap", "How much better B is than A. Below 0, A is better.", -1, 1, 0.05),
    Slider("position", "Position bias", "A bonus for whichever is shown first.", -2, 2, 0.1),
    Slider("verbosity", "Verbosity bias", "A bonus for the longer answer, which is B.", -2, 2, 0.1),
    Slider("noise", "Noise", "How much a score varies by chance.", 0, 2, 0.05),
    Slider("samples", "Samples (K)", "How many scores are averaged.", 1, MANY_SAMPLES, 1),
]


@in_workspace()
def lab(request: HttpRequest, actor: Member) -> HttpResponse:
    setup = convert(
        request.GET.dict(), Setup, "The simulated judge cannot be set that way", strict=False
    )
    result = experiment(setup)
    context = {
        "setup": setup,
        "sliders": [(slider, f"{getattr(setup, slider.name):g}") for slider in SLIDERS],
        "result": result,
        "repairs": [
            (name, expected(other), expected(replace(other, verbosity=0)))
            for name, other in _repairs(setup)
        ],
        "lessons": list(_lessons(setup)),
    }
    return render(request, "monitoring/lab.html", context | _trend(result))


def _repairs(setup: Setup) -> list[tuple[str, Setup]]:
    plain = replace(setup, samples=1, both_orders=False)
    return [
        ("No repair", plain),
        (f"{MANY_SAMPLES} samples", replace(plain, samples=MANY_SAMPLES)),
        ("Both orders", replace(plain, both_orders=True)),
        (
            f"Both orders and {MANY_SAMPLES} samples",
            replace(plain, both_orders=True, samples=MANY_SAMPLES),
        ),
    ]


def _lessons(setup: Setup) -> Iterator[str]:
    """What is worth saying of these settings in particular."""
    if not setup.gap:
        return
    if round(setup.lead * setup.gap, 12) < 0:
        yield (
            "Here verbosity outweighs the quality gap. Neither repair can make the judge right "
            "more than half the time: the rubric or the judge has to change."
        )
    elif round(abs(setup.front) - abs(setup.lead), 12) > 0 and not setup.both_orders:
        yield (
            "Here position outweighs the difference that the judge sees. However many samples "
            "are taken, the order decides. Try both orders."
        )
    if setup.verbosity * setup.gap > 0:
        yield (
            "Here verbosity happens to favour the better answer, which flatters the accuracy. "
            "Reverse the quality gap to see its cost."
        )


def _trend(result: Experiment) -> dict[str, Any]:
    trend, trials = result.trend, result.setup.trials
    if trend is None:
        return {}
    plot = Plot(width=720, height=290, gutter=24, x_end=trials, shares=[1])
    series = [
        ("Right", trend.correct, result.expected.accuracy or 0),
        ("Position errors", trend.position_errors, result.expected.position_errors or 0),
    ]
    return {
        "plot": plot,
        "ticks": [(plot.x(n), f"{n:,}") for n in (round(trials * i / 5) for i in range(6))],
        "lines": [
            {
                "name": name,
                "points": plot.points(
                    (n, k / n) for n, k in zip(trend.trials, totals, strict=True)
                ),
                "exact": chance,
                "exact_y": plot.y(chance),
                "count": totals[-1],
                "share": totals[-1] / trials,
            }
            for name, totals, chance in series
        ],
    }
