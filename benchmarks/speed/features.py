"""Each feature through each interface, at three sizes.

A shared machine's speed drifts, so the three servers run together and take turns at each feature.
"""

import sys
from collections import Counter
from contextlib import ExitStack
from itertools import pairwise
from statistics import median

from benchmarks.speed.processes import mock_judge
from benchmarks.speed.site import serving
from benchmarks.speed.tour import Tour

SIZES = (100, 1000, 10_000)
MOST_GROWTH = 12


def compare(bench):
    for database in bench.databases:
        growth, lines = Counter(), []
        with ExitStack() as servers:
            judge = servers.enter_context(mock_judge(0))
            sites = {n: servers.enter_context(serving(*bench.fresh(database))) for n in SIZES}
            tours = [Tour(bench, database, site, judge, n).steps() for n, site in sites.items()]
            for steps in zip(*tours, strict=True):
                name = steps[0].name
                growth[name], cells = _measure(steps)
                lines.append(f"| {name} | {' | '.join(cells)} | {growth[name]:.1f} |")
                print(lines[-1], file=sys.stderr)
        print(f"\n| {database}: ms (peak MB) |", *(f"{n:,} cases |" for n in SIZES), "Growth |")
        print("|---|---|---|---|---|", *lines, sep="\n", flush=True)
        [(worst, most)] = growth.most_common(1)
        work = f"Ten times the input, at worst ({worst}), {database}"
        yield bench.within(work, most, "the smaller", 1, MOST_GROWTH, unit="×")


def _measure(steps):
    """The larger of the two tenfold steps' costs, and each size's milliseconds and megabytes."""
    rounds = [[step.take() for step in steps] for _ in range(steps[0].turns)]
    sizes = [list(zip(*turns, strict=True)) for turns in zip(*rounds, strict=True)]
    growth = max(
        median(large / small for small, large in zip(smaller, larger, strict=True))
        for (smaller, _), (larger, _) in pairwise(sizes)
    )
    return growth, [f"{median(times):,.0f} ({max(peaks):,.0f})" for times, peaks in sizes]
