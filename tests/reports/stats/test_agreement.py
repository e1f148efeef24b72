import pytest

from reports.stats.agreement import agreement


def test_skewed_opinions_agree_less_than_the_raw_share_suggests():
    found = agreement([("yes", "yes")] * 36 + [("yes", "no")] * 2 + [("no", "no")] * 2)
    assert (found.pairs, found.split, found.unanimous) == (40, 2, {"yes": 36, "no": 2})
    assert found.alpha == pytest.approx(143 / 222)
    assert found.interval == pytest.approx((-0.204193897, 0.956488461), abs=1e-6)


def test_one_opinion_throughout_cannot_be_told_from_chance():
    assert agreement([("yes", "yes")] * 5).alpha is None


def test_three_reviewers_get_an_alpha_and_no_interval():
    found = agreement([("a", "a", "a"), ("b", "b", "b"), ("a", "a", "b")])
    assert (found.alpha, found.interval) == (pytest.approx(0.6), None)
