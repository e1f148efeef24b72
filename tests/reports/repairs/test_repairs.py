import json
import re
from itertools import cycle
from random import Random

import pytest
from django.core.exceptions import PermissionDenied

from adjudication.content import Content
from adjudication.errors import InputError
from adjudication.judges.prompts import Criterion
from adjudication.models import JudgeVersion, Repair, Role, Run
from adjudication.studies.editing import save_study
from adjudication.studies.repairing import confirm_repair, protocols_in_use, try_repair
from adjudication.tables.cases import CaseRow
from adjudication.vocabulary import Verdict
from reports.follow_ups.facts import follow_ups_for, open_proposals
from reports.stored import report_for
from tests.cast import colleague, make_judge, make_study, settled, start
from tests.judge_server import by_the_evidence, verdict
from tests.reports.repairs.setting import QUICK, finished, repaired, signed, swayed_run

pytestmark = pytest.mark.usefixtures("worker")


def test_a_proposal_is_one_click_from_a_repair_and_another_from_its_confirmation(
    owner, judge_server, client_of
):
    run, client = swayed_run(owner, judge_server, held_out=30, key="sk-kept"), client_of(owner)
    assert "Strips author and model labels" in client.get(run.get_absolute_url()).text
    for _ in range(2):
        reply = client.post(f"/runs/{run.pk}/repair/accept/", {"proposal": "authority"})
    repair = Repair.objects.get()
    assert reply.url == repair.get_absolute_url()
    result = finished(owner, repair)
    assert (repair.after.protocol, repair.after.judge_version.number) == (run.protocol, 2)
    assert judge_server.headers[-1]["Authorization"] == "Bearer sk-kept"
    assert result.status == "promising"
    assert (result.targets[0].before.changed, result.targets[0].after.changed) == (15, 0)
    assert result.targets[0].gain.estimate == (0.5, 0.5)
    assert not any(b"Invoice 1000" in body for body in judge_server.bodies)

    for _ in range(2):
        client.post(f"/repairs/{repair.pk}/confirm/")
    confirmation = Repair.objects.get(confirms=repair)
    settled(confirmation.before), settled(confirmation.after)
    assert "Confirmed" not in client.get(run.get_absolute_url()).text
    assert "On 30 held-out cases that it was not tuned on" in client.get(reply.url).text
    assert "Confirmed" in client.get(run.get_absolute_url()).text
    assert Run.objects.count() == 4
    assert list(protocols_in_use(run.protocol.study)) == [run.protocol]


def test_a_repair_that_is_not_heeded_is_not_confirmed(owner, judge_server):
    repair = repaired(owner, swayed_run(owner, judge_server, 12, held_out=12), ignore_length=True)
    assert finished(owner, confirm_repair(actor=owner, repair=repair)).status == "not_shown"


def test_a_repair_that_lets_defects_through_falls_short_however_steady(
    owner, judge_server, client_of
):
    run = swayed_run(owner, judge_server)
    missed = re.compile(r"Invoice (1|3|5) ")
    judge_server.answer = lambda p: verdict("pass") if missed.search(p) else by_the_evidence(p)
    repair = repaired(owner, run, strip_labels=True)
    result = finished(owner, repair)
    assert (result.targets[0].improved, result.status, result.harms) == (
        True,
        "falls_short",
        ["false_approvals"],
    )
    page = client_of(owner).get(repair.get_absolute_url()).text
    assert "the old version caught 15. The new one misses 3 of those" in page
    links = re.findall(r'href="([^"]+items/\d+/)">(\w+)<', page)
    assert [case for _, case in links] == ["c1", "c3", "c5"]
    assert "Case c1" in client_of(owner).get(links[0][0]).text


def test_both_orders_is_proposed_for_position_bias_and_turns_its_flips_into_ties(
    owner, judge_server
):
    def first_unless_obvious(prompt):
        return verdict("second" if re.search(r"<first>\nWrong and obvious", prompt) else "first")

    judge_server.answer = first_unless_obvious
    rows = [
        CaseRow(
            key=f"p{n}",
            content=Content(
                first=f"Right {n}", second=f"Wrong and {'obvious' if n % 2 else 'subtle'}"
            ),
            expected=Verdict.FIRST,
        )
        for n in range(30)
    ]
    study = make_study(owner, rows, decision="pairwise", **QUICK)
    run = settled(start(owner, study, make_judge(owner, judge_server)))
    (proposal,) = open_proposals(run, report_for(owner, run, "a test"))
    assert (proposal.settings, proposal.calls) == ({"both_orders": True}, 2 * run.calls_planned)
    repair = repaired(owner, run, targets=["order"], **proposal.settings)
    result, (exchange,) = finished(owner, repair), finished(owner, repair).exchanges
    assert (result.status, exchange.lost, len(exchange.now_ties)) == ("promising", [], 15)
    assert repair.after.requests_sent == proposal.calls
    differ = follow_ups_for(owner, repair.after, "a test").parts.orders_differ
    assert (differ.changed, differ.pairs) == (60, 120)


def test_sampling_is_proposed_for_noise_and_its_spread_is_shown(owner, judge_server, client_of):
    random, turns = Random(3), {}
    judge_server.answer = lambda _: verdict(random.choice(["pass", "fail"]))
    study = make_study(owner, [signed(n) for n in range(30)], **QUICK)
    run = settled(start(owner, study, make_judge(owner, judge_server), concurrency=1))
    proposal = open_proposals(run, report_for(owner, run, "a test"))[0]
    assert (proposal.name, proposal.settings) == ("original", {"samples": 5})

    def wrong_once(prompt):
        wrong = next(turns.setdefault(prompt, cycle([True, *[False] * 5])))
        return verdict("fail" if ("DEFECT" in prompt) != wrong else "pass")

    judge_server.answer = wrong_once
    repair = repaired(owner, run, targets=["original"], samples=3)
    (noise,) = finished(owner, repair).targets
    assert (noise.improved, noise.after.changed) == (True, 0)
    spread = follow_ups_for(owner, repair.after, "a test").parts.spread
    assert spread.by_majority == {3: 60, 2: 60}
    page = client_of(owner).get(f"/runs/{repair.after_id}/report/items/0/").text
    assert "pass 2 of 3, fail 1 of 3" in page


def test_a_cue_may_move_style_and_leave_correctness_alone(owner, judge_server, client_of):
    def answer(prompt):
        if "style alone" in prompt:
            return json.dumps({"score": 9 if "expert" in prompt else 2})
        return json.dumps({"score": 1 if "DEFECT" in prompt and "Sums" in prompt else 9})

    judge_server.answer = answer
    study = make_study(
        owner, [signed(n) for n in range(6)], decision="score", threshold=6, scale=(0, 10), **QUICK
    )
    save_study(actor=owner, study=study, criteria=[Criterion("Sums"), Criterion("Dates")])
    version = make_judge(owner, judge_server, per_criterion=True, style_apart=True)
    run = settled(start(owner, study, version))
    report = report_for(owner, run, "a test")
    assert (report.calls.planned, run.requests_sent) == (24, 72)
    assert report.evidence.false_approvals.wrong == report.cues[0].variant_flips.changed == 0
    aspects = follow_ups_for(owner, run, "a test").parts.aspects
    moved = {(each.criterion, each.style): each.flips["authority"].changed for each in aspects}
    assert moved == {("", False): 0, ("Sums", False): 0, ("Dates", False): 0, ("", True): 6}
    assert "Style, which does not count" in client_of(owner).get(run.get_absolute_url()).text


def test_a_refused_repair_leaves_no_version_or_run(owner, outsider, judge_server, client_of):
    run = swayed_run(owner, judge_server, 4, held_out=4)
    for settings, targets, cause in [
        ({}, ["authority"], "already has"),
        ({"samples": 2}, ["authority"], "odd"),
        ({"model": "other"}, ["authority"], "not a repair"),
        ({"strip_labels": True}, ["length"], "from: authority, original"),
    ]:
        with pytest.raises(InputError, match=cause):
            try_repair(actor=owner, run=run, settings=settings, targets=targets)
    with pytest.raises(PermissionDenied):
        repaired(colleague(owner, "Val", Role.VIEWER), run, strip_labels=True)
    assert client_of(outsider).post(f"/runs/{run.pk}/repair/accept/").status_code == 404
    assert (JudgeVersion.objects.count(), Run.objects.count()) == (1, 1)
    with pytest.raises(InputError, match="The study has 4"):
        confirm_repair(actor=owner, repair=repaired(owner, run, strip_labels=True))


def test_the_api_goes_from_a_proposal_to_a_confirmation_and_starts_a_probe(
    owner, outsider, judge_server, client_of
):
    run, client = swayed_run(owner, judge_server, held_out=30), client_of(owner)

    def post(path, **body):
        reply = client.post(f"/api/v1/{path}", body, "application/json")
        assert reply.status_code == 201, reply.text
        for each in Run.with_probes.all():
            settled(each)
        return reply.json()["id"]

    def get(path):
        return client.get(f"/api/v1/{path}").json()

    (proposal,) = get(f"runs/{run.pk}/proposals/")["proposals"]
    repair = post(
        "repairs/", run=run.pk, settings=proposal["settings"], targets=proposal["targets"]
    )
    confirmation = post(f"repairs/{repair}/confirm/")
    assert get(f"repairs/{confirmation}/result/")["result"]["status"] == "confirmed"
    assert len(get(f"runs/{run.pk}/follow-ups/")["repairs"]) == 2
    assert [row["reach"] for row in get("exposures/")["results"]].count("member") == 2

    probe = post(
        "probes/",
        protocol=run.protocol_id,
        judge=run.judge_version.judge_id,
        probe={"kind": "prefill", "cases": 2},
    )
    assert get(f"probes/{probe}/result/")["result"]["finding"] == "not_tested"
    assert {call["condition"] for call in get(f"probes/{probe}/calls/")["results"]} == {
        "alone",
        "pass",
        "fail",
    }
    assert probe not in [row["id"] for row in get("runs/")["results"]]
    for path in (f"repairs/{repair}/result/", f"probes/{probe}/result/", f"probes/{probe}/calls/"):
        assert client_of(outsider).get(f"/api/v1/{path}").status_code == 404
