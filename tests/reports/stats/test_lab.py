import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from reports.stats.lab import MAX_TRIALS, Setup, exact, expected, experiment, simulate
from tests.tables import vectors

(VECTOR,) = vectors("model")
NAMES = {
    "accuracy_counterbalanced": "accuracy_both_orders",
    "accuracy_counterbalanced_single_noise_draw": "accuracy_both_orders_one_draw",
    "counterbalanced_flip": "both_orders_flip",
}


@pytest.mark.parametrize(
    ("written", "want"), list(zip(VECTOR["input"], VECTOR["expected"], strict=True))
)
def test_worked_examples(written, want):
    got = exact(
        Setup(
            gap=written["gap"],
            position=written["pos"],
            verbosity=written["verb"],
            noise=written["sigma"],
            samples=written["K"],
        )
    )
    assert {name: getattr(got, NAMES.get(name, name.lower())) for name in want} == pytest.approx(
        want, abs=1e-6
    )


def steps(lowest, highest):
    return st.integers(lowest * 10, highest * 10).map(lambda tenths: tenths / 10)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.builds(
        Setup,
        gap=steps(-1, 1).filter(bool),
        position=steps(-2, 2),
        verbosity=steps(-2, 2),
        noise=steps(0, 2),
        samples=st.integers(1, 25),
        both_orders=st.booleans(),
        trials=st.just(MAX_TRIALS),
        seed=st.integers(0, 1000),
    )
)
def test_the_trials_tend_to_the_exact_values(setup):
    trend, rates = simulate(setup), expected(setup)
    within = 5 * math.sqrt(0.25 / MAX_TRIALS)

    assert trend.trials[-1] == MAX_TRIALS
    assert trend.correct[-1] / MAX_TRIALS == pytest.approx(rates.accuracy, abs=within)
    assert trend.position_errors[-1] / MAX_TRIALS == pytest.approx(
        rates.position_errors, abs=within
    )


def test_samples_leave_both_biases_and_both_orders_leave_verbosity():
    ordered = Setup(gap=0.2, position=2, noise=0.2)
    wordy = Setup(gap=-0.2, position=0, verbosity=2, noise=0.2)

    assert expected(replace(ordered, samples=25)).position_errors > 0.49
    assert simulate(replace(ordered, both_orders=True)).position_errors[-1] == 0
    assert expected(replace(wordy, samples=25, both_orders=True)).accuracy < 0.01


def test_without_a_gap_nothing_is_right_or_wrong():
    result = experiment(Setup(gap=0, position=0, noise=0))

    assert (result.trend, result.expected.accuracy) == (None, None)
    assert result.exact.b_wins_shown_first == 0.5
