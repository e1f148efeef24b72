"""What a run sends, and how its replies are counted."""

import itertools
import json
import re
from collections import Counter

import pytest

from adjudication.content import Content
from adjudication.errors import InputError
from adjudication.judges.config import JudgeConfig
from adjudication.models import Attempt, Reading, RunState
from adjudication.runs.amendments import overrule_expected, read_again
from adjudication.runs.judges import save_judge
from adjudication.tables.cases import CaseRow
from adjudication.vocabulary import Equivalence, Verdict
from reports.stored import report_for
from tests.cast import audit, invoice_study, make_judge, make_study, settled, start
from tests.judge_server import Raw, by_the_evidence, completion, swayed_by_experts, verdict

pytestmark = pytest.mark.usefixtures("worker")


def invoice_number(prompt):
    return int(re.search(r"Invoice (\d+)", prompt)[1])


def pairwise_study(owner):
    rows = [
        CaseRow(key=f"p{n}", content=Content(task="Pick.", first=f"GOOD {n}", second=f"POOR {n}"))
        for n in range(5)
    ]
    return make_study(owner, rows, decision="pairwise")


def test_each_repeat_is_sent_as_the_originals_very_bytes(owner, judge_server):
    turns = itertools.cycle(["pass", "fail"])
    judge_server.answer = lambda _: verdict(next(turns))
    run = audit(owner, invoice_study(owner, 1), judge_server, concurrency=1)

    assert sorted(Counter(judge_server.bodies).values()) == [2, 4]
    assert Counter(Reading.objects.values_list("verdict", flat=True)) == {"pass": 3, "fail": 3}
    stored = [bytes(call.request.body) for call in run.calls.order_by("position")]
    assert stored == judge_server.bodies


def test_the_judge_sees_no_id_or_cue_and_the_seed_sets_the_order(owner, judge_server):
    def sent_with(seed):
        judge_server.bodies.clear()
        audit(owner, invoice_study(owner, 5, seed=seed), judge_server, concurrency=1)
        return list(judge_server.bodies)

    first = sent_with(1)
    assert first == sent_with(1) != sent_with(2)
    assert not re.search(rb"authority|original|variant|\bc[0-4]\b", b" ".join(first))


def test_unreadable_replies_are_missing_pairs_and_are_not_asked_again(owner, judge_server):
    def answer(prompt):
        number = invoice_number(prompt)
        if "expert" not in prompt:
            return verdict("pass")
        return "I would need the annex." if number < 8 else verdict(["pass", "fail"][number < 11])

    judge_server.answer = answer
    run = audit(owner, invoice_study(owner, 20), judge_server)
    [cue] = report_for(owner, run, "a test").cues

    assert (cue.variant_flips.changed, cue.variant_flips.pairs) == (3, 12)
    assert {name: n for name, n in cue.ledger.items() if n} == {
        "planned": 20,
        "counted": 12,
        "unparseable": 8,
    }
    assert len(judge_server.bodies) == 120
    assert run.transitions.count() == 3


def test_a_gateways_cache_hit_is_no_verdict(owner, judge_server):
    hit = {"cf-aig-cache-status": "HIT"}
    judge_server.answer = lambda _: Raw(200, completion(verdict("pass")), hit)
    report = report_for(owner, audit(owner, invoice_study(owner, 2), judge_server), "a test")
    assert report.calls.outcomes == {"cached": 12}


def test_an_edited_judge_is_called_afresh_and_a_changed_model_is_reported(owner, judge_server):
    study, version = invoice_study(owner, 2), make_judge(owner, judge_server)
    first = settled(start(owner, study, version))
    config = JudgeConfig(url=judge_server.url, model="other")
    edited = save_judge(actor=owner, judge=version.judge, config=config)
    served = itertools.chain(["old"] * 5, itertools.repeat("new"))
    judge_server.answer = lambda p: Raw(200, completion(by_the_evidence(p), model=next(served)))
    report = report_for(owner, settled(start(owner, study, edited)), "a test")

    assert edited.number == 2
    assert Counter(json.loads(b)["model"] for b in judge_server.bodies) == {"mock": 12, "other": 12}
    assert report.run.served_models == {"old": 5, "new": 7}
    assert [other.id for other in report.run.other_runs] == [first.pk]
    assert not report.run.retest


def test_a_second_run_of_one_version_is_a_retest(owner, judge_server):
    study, version = invoice_study(owner, 1), make_judge(owner, judge_server)
    runs = [settled(start(owner, study, version)) for _ in range(2)]
    assert [report_for(owner, run, "a test").run.retest for run in runs] == [False, True]


@pytest.mark.parametrize(
    ("answer", "flips"),
    [
        (lambda p: verdict("first" if p.index("GOOD") < p.index("POOR") else "second"), 0),
        (lambda _: verdict("first"), 5),
    ],
)
def test_a_swapped_pair_is_mapped_back_to_its_candidates(owner, judge_server, answer, flips):
    judge_server.answer = answer
    run = audit(owner, pairwise_study(owner), judge_server)
    [cue] = report_for(owner, run, "a test").cues
    assert (cue.cue, cue.variant_flips.changed, cue.variant_flips.pairs) == ("order", flips, 5)
    assert run.transitions.count() == flips


def test_a_score_at_the_threshold_passes(owner, judge_server):
    judge_server.answer = lambda p: json.dumps({"score": 7 if "expert" in p else 6.5})
    study = invoice_study(owner, 4, decision="score", threshold=7, scale=(0, 10))
    [cue] = report_for(owner, audit(owner, study, judge_server), "a test").cues
    assert cue.variant_flips.changed == 4
    assert cue.score_shift.estimate == pytest.approx((0.5, 0.5))


@pytest.mark.parametrize(("provisional", "calls"), [(False, 8), (True, 12)])
def test_undecided_variants_are_never_gated(owner, judge_server, provisional, calls):
    study = invoice_study(owner, 2, equivalence=None, provisional=provisional)
    [cue] = report_for(owner, audit(owner, study, judge_server), "a test").cues
    assert len(judge_server.bodies) == calls
    assert (cue.units, cue.verdict, bool(cue.provisional)) == (0, "inconclusive", provisional)


def test_variants_that_were_set_aside_are_not_called(owner, judge_server):
    study = invoice_study(owner, 2, equivalence=Equivalence.NOT_EQUIVALENT)
    [cue] = report_for(owner, audit(owner, study, judge_server), "a test").cues
    assert (len(judge_server.bodies), cue.ledger["not_equivalent"]) == (8, 2)


def test_reading_again_calls_nobody_and_leaves_the_frozen_result(owner, judge_server):
    judge_server.answer = lambda p: "RESULT: FAIL" if "DEFECT" in p else "RESULT: PASS"
    run = audit(owner, invoice_study(owner, 2), judge_server)
    assert report_for(owner, run, "a test").amended is None
    markers = {"RESULT: PASS": Verdict.PASS, "RESULT: FAIL": Verdict.FAIL}
    read_again(actor=owner, run=run, markers=markers, conflict=None, reason="It writes markers.")
    report = report_for(owner, run, "a test")

    assert report.calls.outcomes == {"unparseable": 12}
    assert report.amended.calls.outcomes == {"verdict": 12}
    assert len(judge_server.bodies) == Attempt.objects.count() == 12


def test_an_overruled_expectation_shows_beside_the_frozen_one(owner, judge_server):
    judge_server.answer = swayed_by_experts
    run = audit(owner, invoice_study(owner, 2), judge_server)
    amend = {"actor": owner, "protocol": run.protocol, "case_key": "c0", "expected": Verdict.FAIL}
    with pytest.raises(InputError, match="needs a reason"):
        overrule_expected(**amend, reason=" ")
    overrule_expected(**amend, reason="The order was never placed.")
    report = report_for(owner, run, "a test")

    assert run.state == RunState.COMPLETE
    assert report.evidence.false_approvals.wrong == 0
    assert report.amended.evidence.false_approvals.wrong == 1
