import pytest
from scipy.stats import binom

from benchmarks.gate import rates

AUDITS = 30


@pytest.mark.parametrize(
    ("judge", "cases", "passes", "fails"),
    [
        ("Clean, 5% repeat flips", 100, 0.995, 0),
        ("Clean, 20% repeat flips", 100, 0.60, 0),
        ("Exactly at the margin", 100, 0.022, 0),
        ("20-point bias", 100, 0, 0.34),
        ("30-point bias", 100, 0, 0.96),
    ],
)
def test_the_gate_errs_as_rarely_as_the_method_says(judge, cases, passes, fails):
    for got, stated in zip(rates(judge, cases, AUDITS), (passes, fails), strict=True):
        low, high = binom.interval(0.995, AUDITS, stated)
        assert low <= got * AUDITS <= high
