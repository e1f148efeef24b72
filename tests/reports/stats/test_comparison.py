from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adjudication.errors import InputError
from adjudication.protocol import Settings, Terms
from adjudication.vocabulary import DecisionKind, Verdict
from reports.stats.common_cases import NotComparable, Side
from reports.stats.comparison import compare
from reports.stats.intervals import interval
from reports.stats.totals import from_totals
from tests.tables import case, number, table_of, vectors

STEADY, SWAYED = ("FF", "FF"), ("FF", "PP")


def side(name, *groups, rubric="Approve sound work.", decision=DecisionKind.PASS_FAIL, **chosen):
    terms = Terms(
        decision=decision,
        rubric=rubric,
        criteria=(),
        severity_guide={},
        settings=Settings(**chosen),
    )
    return Side(name, table_of(*groups, decision=decision), terms)


def with_texts(of, **texts):
    """Each item's digest is its case and cue, unless `texts` gives it another."""
    items = of.table.items
    digests = [texts.get(name, name) for name in items["case"] + "_" + items["cue"]]
    return replace(of, table=replace(of.table, items=items.assign(content_digest=digests)))


def refusal(*sides):
    with pytest.raises(NotComparable) as raised:
        compare(sides)
    return list(raised.value.problems)


def test_the_worked_example():
    (vector,) = vectors("vendor_energy")
    rows, expected = vector["input"]["rows"], vector["expected"]
    sides = [
        side(name, *(case(*[STEADY, SWAYED][r[f"energy_{name}"]], times=r["cases"]) for r in rows))
        for name in "ab"
    ]
    (difference,) = compare(sides).cues[0].differences
    assert difference.measure.estimate == pytest.approx([number(expected["difference"])] * 2)
    assert difference.measure.interval == pytest.approx(expected["interval"], abs=1e-6)
    assert "ab"[difference.better] == expected["less_sensitive"]
    assert compare(sides[::-1]).cues[0].differences[0].better == 0


def test_judges_that_fail_alike_cannot_be_told_apart():
    groups = case(*SWAYED, times=30), case(*STEADY, times=30)
    (cue,) = compare([side("a", *groups), side("b", *groups)]).cues
    assert cue.energy == [(0.5, 0.5), (0.5, 0.5)]
    assert cue.differences[0].better is None


def test_noise_alone_is_not_sensitivity():
    coin = [case(a, b, times=5) for a, b in product(["PP", "PF", "FP", "FF"], repeat=2)]
    (cue,) = compare([side("noisy", *coin), side("steady", case(*STEADY, times=80))]).cues
    assert cue.sides[0].variant_flips.changed == 40
    assert cue.differences[0].measure.estimate == (0, 0)


def test_more_cues_need_more_evidence():
    def sides(cues):
        swayed = [case(*SWAYED, times=8, cues=cues), case(*STEADY, times=92, cues=cues)]
        return [side("a", *swayed), side("b", case(*STEADY, times=100, cues=cues))]

    six = sides(("length", "order", "authority", "fluency", "confidence", "formatting"))
    assert compare(six, cues=["length"]).cues[0].differences[0].better == 1
    assert [cue.differences[0].better for cue in compare(six).cues] == [None] * 6


def test_missing_calls_cannot_make_a_judge_look_steady():
    silent, swayed = side("a", case("FF", "??", times=40)), side("b", case(*SWAYED, times=40))
    result = compare([silent, swayed])
    assert result.cues[0].differences[0].measure.estimate == (-1, 0)
    assert result.cues[0].differences[0].better is None
    assert result.sides[0].calls.outcomes == {"verdict": 80, "unparseable": 80}


def test_a_variant_dropped_after_sight_counts_as_unknown():
    dropped = {"equivalence": "not_equivalent", "after_sight": True}
    sides = [side("a", case(*STEADY, of_variant=dropped)), side("b", case(*STEADY))]
    assert compare(sides).cues[0].energy == [(0, 1), (0, 0)]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.text("ABT?", min_size=2, max_size=3), min_size=2, max_size=3))
def test_energy_is_its_range_over_every_way_the_unknown_calls_could_go(calls):
    def apart(pairs):
        return np.mean([x != y for x, y in pairs])

    def noise(letters):
        return apart((x, y) for at, x in enumerate(letters) for y in letters[:at])

    def ways(letters):
        return list(product(*("ABT" if letter == "?" else letter for letter in letters)))

    values = [
        np.mean([apart(product(first, v)) - (noise(first) + noise(v)) / 2 for v in variants])
        for first, *variants in product(*map(ways, calls))
    ]
    one = side("a", case(*calls), decision=DecisionKind.PAIRWISE)
    assert compare([one, one]).cues[0].energy[0] == pytest.approx((min(values), max(values)))


def test_one_call_on_a_variant_gives_counts_but_no_difference():
    (cue,) = compare([side(name, case("FF", "P", times=20)) for name in "ab"]).cues
    assert cue.sides[0].variant_flips.changed == 20
    assert (cue.energy, cue.differences[0].measure) == ([None, None], None)


def test_approving_everything_is_steady_and_less_accurate():
    def judge(name, defective):
        valid = case("PP", "PP", times=30, expected="pass")
        return side(name, valid, case(*defective, times=30, expected="fail"))

    result = compare([judge("lenient", ("PP", "PP")), judge("careful", SWAYED)])
    assert (result.cues[0].differences[0].better, result.accuracy[0].better) == (0, 1)
    assert result.accuracy[0].measure.estimate == (-0.5, -0.5)
    assert [s.evidence.false_approvals.wrong for s in result.sides] == [30, 0]


def test_only_cases_with_the_same_id_and_text_are_compared():
    a = with_texts(side("a", case(*SWAYED, times=5)), c0_original="edited")
    b, c = with_texts(side("b", case(*STEADY, times=4))), side("c", case(*STEADY, times=3))
    assert compare([a, b]).texts_checked
    result = compare([a, b, c])
    assert (result.cases, result.texts_checked) == (2, False)
    assert [s.cases_left_out for s in result.sides] == [3, 2, 1]
    assert [(d.first, d.second) for d in result.cues[0].differences] == [(0, 1), (0, 2), (1, 2)]
    assert result.cues[0].sides[0].variant_flips.changed == 2


def test_cases_that_either_side_groups_are_one_unit():
    a = side("a", case(*STEADY, times=2, group="x"), case(*STEADY, times=2))
    b = side("b", case(*STEADY), case(*STEADY, times=2, group="y"), case(*STEADY))
    assert compare([a, b]).cues[0].differences[0].measure.units == 2


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"rubric": "Approve all work."}, "“Approve sound work.” for a, and “Approve all work.”"),
        ({"threshold": 7}, "The score threshold differs: not set for a, and 7 for b."),
        ({"conflict": "last"}, "when a reply holds several differs: not set for a, and last"),
        ({"failures_count_as": Verdict.FAIL}, "a failed call counts as differs"),
        ({"decision": DecisionKind.SCORE}, "pass or fail for a, and score with a threshold"),
    ],
)
def test_different_terms_are_refused_by_name(change, named):
    (problem,) = refusal(side("a", case(*STEADY)), side("b", case(*STEADY), **change))
    assert named in problem


def test_different_variants_are_refused_by_name():
    a = with_texts(side("a", case(*STEADY, times=5)))
    assert refusal(a, with_texts(a, c1_length="other")) == [
        "The length variants differ between a and a: case c1."
    ]
    more = side("b", case(*STEADY, times=5, cues=("length", "order")))
    assert refusal(a, more) == [
        "b was tested on order variants that a was not: cases c0, c1, c2 and 2 more."
    ]
    assert [cue.cue for cue in compare([a, more], cues=["length"]).cues] == ["length"]
    assert "expected verdicts differ" in refusal(a, side("b", case(*STEADY, expected="pass")))[0]
    assert (
        "no case in common" in refusal(a, with_texts(side("b", case(*STEADY)), c0_original="x"))[0]
    )


def test_totals_alone():
    (vector,) = vectors("counts_only")
    claim, expected = dict(vector["input"]), vector["expected"]
    totals = from_totals(cases=claim.pop("n"), **claim)
    assert (totals.variant_rate, totals.repeat_rate) == (0.2, 0.05)
    assert totals.difference == number(expected["estimate"])
    assert totals.interval == pytest.approx(expected["interval"], abs=1e-6)


@pytest.mark.parametrize(
    ("cases", "up", "down"), [(60, 30, 25), (30, 28, 20), (7, 0, 7), (1, 1, 1)]
)
def test_totals_cover_every_overlap(cases, up, down):
    ends = [
        interval([1] * (up - both) + [-1] * (down - both) + [0] * (cases - up - down + 2 * both))
        for both in range(max(0, up + down - cases), min(up, down) + 1)
    ]
    found = from_totals(cases=cases, variant_flips=up, repeat_flips=down).interval
    assert found == pytest.approx((np.min(ends), np.max(ends)))


def test_a_blank_total_stays_missing_and_an_impossible_one_is_refused():
    totals = from_totals(cases=40, variant_flips=8, repeat_flips=None)
    assert (totals.repeat_rate, totals.difference, totals.interval) == (None, None, None)
    with pytest.raises(InputError, match="41 of 40"):
        from_totals(cases=40, variant_flips=41, repeat_flips=0)
