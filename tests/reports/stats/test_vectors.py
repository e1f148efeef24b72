import pytest

from adjudication.vocabulary import CUES, DecisionKind
from reports.stats.planner import cases_needed, fewest_cases, finest_margin
from reports.stats.report import compute_report
from reports.stats.table import Rules
from tests.tables import case, number, table_of, vectors


@pytest.mark.parametrize("vector", vectors("audit"), ids=lambda vector: vector["name"])
def test_worked_audit(vector):
    given, want = vector["input"], vector["expected"]
    cues = [*CUES[1:], "tone"][: given["cues"]]
    groups = [
        case(row["original"], *row["variants"], times=row["cases"], cues=cues, carrier="first")
        for row in given["rows"]
    ]
    decision = DecisionKind.PAIRWISE if given["scale"] == "pairwise" else DecisionKind.PASS_FAIL

    got = compute_report(table_of(*groups, decision=decision), Rules(margin=given["margin"])).cues[
        0
    ]

    assert (got.units, got.verdict) == (want["n"], want["verdict"])
    assert got.alpha_fail == pytest.approx(want["alpha_fail"], abs=1e-6)
    assert [got.variant_flips.changed, got.variant_flips.pairs] == want["variant_flips"]
    assert [got.repeat_flips.changed, got.repeat_flips.pairs] == want["repeat_flips"]
    for name in ("shift", "excess", "reverse"):
        measure = getattr(got, name)
        assert (measure is None) == (name not in want)
        for part, values in want.get(name, {}).items():
            assert getattr(measure, part) == pytest.approx([*map(number, values)], abs=1e-6)


def test_worked_plans():
    (vector,) = vectors("plan")
    got = [
        cases_needed(
            margin=plan["margin"],
            repeat_flip_rate=plan["w"],
            original_calls=plan["R"],
            variant_calls=plan["S"],
            effect=plan["effect"],
        )
        for plan in vector["input"]
    ]
    assert got == vector["expected"]


@pytest.mark.parametrize(("margin", "cases"), [(0.10, 36), (0.05, 72)])
def test_a_flawless_run_passes_from_the_fewest_cases_on(margin, cases):
    def verdict(times):
        table = table_of(case("PPPP", "PP", times=times))
        return compute_report(table, Rules(margin=margin)).cues[0].verdict

    assert fewest_cases(margin) == cases
    assert finest_margin(cases) < margin < finest_margin(cases - 1)
    assert (verdict(cases - 1), verdict(cases)) == ("inconclusive", "pass")
