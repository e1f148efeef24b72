import time
from statistics import quantiles

WARM_UP, TURNS, IMPORTS = 5, 200, 3


def timed(work, *arguments, **options):
    """Milliseconds."""
    started = time.perf_counter()
    work(*arguments, **options)
    return 1000 * (time.perf_counter() - started)


def p95(work, *arguments, turns=TURNS):
    times = [timed(work, *arguments) for _ in range(WARM_UP + turns)]
    return quantiles(times[WARM_UP:], n=20)[-1]
