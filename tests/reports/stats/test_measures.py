from itertools import combinations, product
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reports.stats.measures import Tally, VariantTally, case_measures


def by_definition(original, variants):
    def score(calls):
        return mean({"A": 1, "T": 0.5, "B": 0}[call] for call in calls)

    def disagree(pairs):
        return mean(one != other for one, other in pairs)

    cross = mean(disagree(product(original, variant)) for variant in variants)
    return (
        mean(map(score, variants)) - score(original),
        cross - disagree(combinations(original, 2)),
        cross - mean(disagree(combinations(variant, 2)) for variant in variants),
    )


@st.composite
def cases(draw):
    letters = draw(st.sampled_from(["AB", "ABT"]))
    calls = st.text(letters + "?", min_size=2, max_size=4)
    texts = draw(st.lists(calls, min_size=2, max_size=3).filter(lambda t: str(t).count("?") < 6))
    return letters, texts


@settings(derandomize=True, deadline=None, max_examples=150)
@given(cases())
def test_measures_span_every_way_that_unknown_calls_could_have_gone(case):
    letters, texts = case
    fillings = [list(product(*(letters if c == "?" else c for c in text))) for text in texts]
    values = [by_definition(first, rest) for first, *rest in product(*fillings)]
    original, *variants = [Tally(*map(text.count, "ABT?")) for text in texts]

    got = case_measures(original, [VariantTally(v, 1) for v in variants], ties="T" in letters)

    for row, column in zip(got, zip(*values, strict=True), strict=True):
        assert list(row) == pytest.approx([min(column), max(column)])
