import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from reports.stats.intervals import interval, upper_bound

samples = st.lists(st.integers(-12, 12).map(lambda n: n / 12), min_size=1, max_size=30)


def exact_tail(knots, y):
    """P(flat-Dirichlet mean of knots > y), by Varsi's recurrence for a cut simplex."""
    below, above = [k - y for k in knots if k < y], [k - y for k in knots if k >= y]
    volumes = [1.0] + [0.0] * len(below)
    for high in above:
        for index, low in enumerate(below, 1):
            volumes[index] = (high * volumes[index - 1] - low * volumes[index]) / (high - low)
    return volumes[-1]


@settings(derandomize=True, deadline=None)
@given(samples.filter(lambda values: min(values) < 1), st.sampled_from([0.025, 0.001]))
def test_the_bound_is_the_exact_quantile(values, alpha):
    bound = upper_bound(values, alpha)
    knots = [*values, 1]
    assert exact_tail(knots, bound + 1e-6) <= alpha <= exact_tail(knots, bound - 1e-6)


@pytest.mark.parametrize(("events", "units"), [(0, 40), (8, 40), (40, 40), (3, 100_000)])
def test_it_is_clopper_pearson_on_yes_or_no(events, units):
    values = np.arange(units) < events
    assert interval(values * 1.0, span=(0, 1)) == pytest.approx(
        binomtest(events, units).proportion_ci(), abs=1e-9
    )


@pytest.mark.parametrize("units", [1_000, 1_000_000])
def test_rare_events_among_very_many_units_stay_accurate(units):
    two_values = np.zeros(units)
    three_values = np.append(two_values[1:], 1e-9)
    assert upper_bound(three_values, 0.002) == pytest.approx(
        upper_bound(two_values, 0.002), rel=1e-3
    )


@pytest.mark.parametrize("units", [12, 40, 200])
@pytest.mark.parametrize(
    ("values", "chances"),
    [([0, 1], [0.97, 0.03]), ([-1, 0, 0.5, 1], [0.02, 0.85, 0.08, 0.05]), ([-1, 1], [0.5, 0.5])],
)
def test_intervals_cover_the_true_mean(units, values, chances):
    random = np.random.default_rng(units)
    truth = np.dot(values, chances)
    bounds = np.array([interval(random.choice(values, units, p=chances)) for _ in range(400)])
    # 2.5% a side, plus three standard errors of the simulation.
    assert (bounds[:, 0] > truth).mean() <= 0.048
    assert (bounds[:, 1] < truth).mean() <= 0.048
