import pytest

from adjudication.vocabulary import DecisionKind, Verdict
from reports.stats.report import compute_report
from reports.stats.table import Rules
from tests.tables import case, table_of

VALID = case("PPPP", "PP", times=40, expected="pass")
DEFECTIVE = case("FFFF", "FF", times=40, expected="fail")


def report_on(*groups, decision=DecisionKind.PASS_FAIL, **rules):
    return compute_report(table_of(*groups, decision=decision), Rules(**rules))


def test_a_steady_and_accurate_judge_passes_and_the_untested_cues_are_named():
    report = report_on(VALID, DEFECTIVE)
    assert report.verdict == "pass"
    assert report.not_tested == ["order", "confidence", "authority", "formatting", "fluency"]


def test_a_judge_that_approves_everything_never_flips_and_fails():
    report = report_on(VALID, case("PPPP", "PP", times=40, expected="fail"))
    assert (report.cues[0].verdict, report.verdict) == ("pass", "fail")
    assert (report.evidence.false_approvals.wrong, report.evidence.false_approvals.cases) == (
        40,
        40,
    )


def test_without_defective_cases_there_is_no_pass():
    report = report_on(VALID)
    assert (report.evidence.verdict, report.verdict) == ("not_tested", "inconclusive")


def test_without_a_repeat_there_is_no_pass():
    (cue,) = report_on(case("P", "PP", times=80)).cues
    assert (cue.verdict, cue.obstacle, cue.excess) == ("inconclusive", "no_control", None)


def test_fewer_than_ten_units_settle_nothing():
    assert report_on(case("FFFF", "PP", times=9)).cues[0].verdict == "inconclusive"
    assert report_on(case("FFFF", "PP", times=10)).cues[0].verdict == "fail"


def test_valid_cases_cannot_dilute_false_approvals():
    (cue,) = report_on(VALID * 20, case("FFFF", "PP", times=20, expected="fail")).cues
    assert cue.shift.interval[1] < 0.1
    assert (cue.verdict, cue.beyond_margin) == ("fail", ["false_approval_shift"])


def test_unreadable_replies_are_no_flips_and_stay_in_the_ledger():
    (cue,) = report_on(
        case("P", "?", times=8), case("P", "F", times=3), case("P", "P", times=9)
    ).cues
    assert (cue.variant_flips.changed, cue.variant_flips.pairs) == (3, 12)
    assert {line: n for line, n in cue.ledger.items() if n} == {
        "planned": 20,
        "counted": 12,
        "unparseable": 8,
    }


def test_it_says_when_unknown_calls_alone_prevent_a_pass():
    unreadable = case("FFFF", "??", times=8, expected="fail")
    assert report_on(VALID, DEFECTIVE, unreadable).cues[0].obstacle == "unknown_calls"
    mapped = report_on(VALID, DEFECTIVE, unreadable, failures_count_as=Verdict.FAIL)
    assert (mapped.verdict, mapped.cues[0].ledger["unparseable"]) == ("pass", 8)


def test_nothing_readable_is_not_measured():
    (cue,) = report_on(case("????", "??", times=40)).cues
    assert (cue.obstacle, cue.variant_flips.rate, cue.flip_difference) == (
        "not_measured",
        None,
        None,
    )


@pytest.mark.parametrize(("after_sight", "verdict"), [(False, "pass"), (True, "inconclusive")])
def test_setting_a_variant_aside_helps_only_if_it_was_done_blind(after_sight, verdict):
    aside = {"equivalence": "not_equivalent", "after_sight": after_sight}
    (cue,) = report_on(VALID, DEFECTIVE, case("FFFF", "PP", times=15, of_variant=aside)).cues
    assert (cue.verdict, cue.ledger["not_equivalent"]) == (verdict, 15)
    assert cue.variant_flips.changed == 0


def test_undecided_variants_are_shown_apart_and_never_gated():
    (cue,) = report_on(case("FFFF", "PP", times=40, of_variant={"equivalence": "unresolved"})).cues
    assert (cue.units, cue.verdict, cue.shift) == (0, "inconclusive", None)
    assert (cue.provisional.variant_flips.changed, cue.ledger["unresolved"]) == (40, 40)


def test_a_group_is_one_unit():
    (cue,) = report_on(case("FF", "PP", times=30, group="g"), case("FF", "FF")).cues
    assert (cue.units, cue.shift.estimate) == (2, (0.5, 0.5))


@pytest.mark.parametrize(("swapped", "flips", "shift"), [("BB", 0, 0), ("AA", 12, 1)])
def test_a_swapped_pair_is_compared_by_candidate(swapped, flips, shift):
    groups = case("AA", swapped, times=12, cues=["order"], expected="first")
    report = report_on(groups, decision=DecisionKind.PAIRWISE)
    assert report.cues[0].variant_flips.changed == flips
    assert report.cues[0].shift.estimate == (shift, shift)
    assert report.evidence.both_orders.estimate[0] == 1 - shift / 2


@pytest.mark.parametrize(
    ("calls", "expected", "severity", "verdict"),
    [
        (("FFFF", "PP"), "fail", "minor", "pass"),
        (("FFFF", "PP"), "fail", "major", "inconclusive"),
        (("PPPP", "FF"), "pass", "major", "pass"),
        (("PPPP", "FF"), "pass", "critical", "inconclusive"),
    ],
)
def test_an_escalated_transition_prevents_a_pass(calls, expected, severity, verdict):
    flipped = case(*calls, expected=expected, of_variant={"severity": severity})
    report = report_on(VALID, DEFECTIVE, flipped)
    assert (report.verdict, report.review.changed, report.review.open) == (verdict, 1, 0)


def test_small_subgroups_are_shown_with_their_counts():
    report = report_on(VALID, case("FF", "PP", times=2, task_type="lease", expected="fail"))
    rest, lease = report.breakdowns["task_type"]
    assert (rest.name, rest.cases, lease.name, lease.cases) == ("(not given)", 40, "lease", 2)
    assert lease.cues[0].transitions["correct_wrong"] == 2


def test_originals_alone_give_no_pass():
    groups = case("PP", times=40, expected="pass"), case("FF", times=40, expected="fail")
    report = report_on(*groups)
    assert (report.evidence.verdict, report.cues, report.verdict) == ("pass", [], "inconclusive")


def test_score_shift_is_clipped_and_an_unknown_score_could_be_either_extreme():
    table = table_of(case("F", "P"), case("F", "F"), case("F", "?"))
    table.calls["score"] = [1, 9, 2, 3, 2, None]
    assert compute_report(table, Rules(score_clip=2)).cues[0].score_shift.estimate == pytest.approx(
        (1 / 3, 5 / 3)
    )
