import random
from datetime import UTC, datetime

import pytest

from adjudication.vocabulary import DecisionKind
from reports.stats.context import Baseline, Context
from reports.stats.drift import drift_of
from reports.stats.table import Rules
from tests.tables import case, table_of


def drift(then, now, *, checks=12, decision=DecisionKind.PASS_FAIL):
    """Each list holds one case's letters. The variants are there to be ignored."""
    before, after = (
        table_of(*(case(letters, "??") for letters in run), decision=decision)
        for run in (then, now)
    )
    calls = before.calls.loc[before.calls["item"] % 2 == 0, ["item", "call", "outcome", "verdict"]]
    after.context = Context(
        baseline=Baseline(
            run=1,
            ended_at=datetime(2026, 1, 1, tzinfo=UTC),
            check=1,
            checks_planned=checks,
            served_models=[],
            calls=list(calls.itertuples(index=False, name=None)),
        )
    )
    return drift_of(after, Rules())


def test_a_planted_drift_is_found_at_its_size():
    found = drift(["FFFF"] * 100, ["PPPP"] * 30 + ["FFFF"] * 70)

    assert (found.drifted, found.date.verdict) == (True, "fail")
    assert found.date.shift.estimate == (0.3, 0.3)
    assert (found.date.variant_flips.changed, found.date.repeat_flips.changed) == (30, 0)


def test_changes_that_cancel_out_are_drift_too():
    then = ["AAAA"] * 50 + ["BBBB"] * 50
    found = drift(then, then[20:] + then[:20], decision=DecisionKind.PAIRWISE)

    assert found.date.shift.estimate == (0, 0)
    assert found.drifted


def test_the_error_rate_is_shared_among_the_planned_checks():
    then, now = ["FFFF"] * 100, ["PPPP"] * 10 + ["FFFF"] * 90
    once, daily = (drift(then, now, checks=checks) for checks in (1, 365))

    assert daily.date.alpha_fail == pytest.approx(0.05 / (365 * 4))
    assert (once.drifted, daily.drifted) == (True, False)


def test_a_noisy_judge_that_stays_the_same_does_not_drift():
    dice = random.Random(3)
    chances = [dice.betavariate(0.5, 0.5) for _ in range(60)]

    def run():
        return ["".join("PF"[dice.random() > p] for _ in range(4)) for p in chances]

    baseline = run()
    checks = [drift(baseline, run()) for _ in range(12)]
    assert all(check.date.variant_flips.changed for check in checks)
    assert not any(check.drifted for check in checks)


def test_calls_without_a_verdict_are_neither_drift_nor_steadiness():
    found = drift(["PPPP"] * 100, ["????"] * 40 + ["PPPP"] * 60)
    assert (found.drifted, found.date.verdict) == (False, "inconclusive")
