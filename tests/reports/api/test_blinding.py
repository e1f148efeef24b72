import pytest
from django.test import Client

from adjudication.models import Role, Sighting
from adjudication.runs.amendments import read_again
from adjudication.vocabulary import Equivalence, Split
from reports.api.urls import RESOURCES
from reports.exports.tables import create_feed
from tests.api import Api
from tests.cast import audit, colleague, invoice, invoice_study, make_study
from tests.judge_server import swayed_by_experts, verdict


def all_that_can_be_read(api, study, run=None):
    paths = [f"{name}/" for name, resource in RESOURCES.items() if hasattr(resource, "list")]
    paths += [f"studies/{study.pk}/exports/{table}.jsonl" for table in ("cases", "decisions")]
    if run:
        paths += [f"runs/{run.pk}/{part}/" for part in ("report", "calls", "transitions")]
        paths += [f"runs/{run.pk}/exports/{t}.jsonl" for t in ("calls", "transitions", "cues")]
    return b"".join(api.client.get(f"/api/v1/{path}").getvalue() for path in paths).decode()


def undecided_study(owner, cases=1, **settings):
    return invoice_study(owner, cases, equivalence=None, **settings)


@pytest.mark.parametrize("role", [Role.REVIEWER, Role.LEAD])
def test_a_second_reviewer_learns_nothing_of_the_first_opinion(owner, role):
    study = undecided_study(owner, reviewers_per_pair=2)
    lee = colleague(owner, "Lee", Role.LEAD)
    first, second = Api(lee), Api(colleague(owner, "Rae", role))
    pair = first.post("pairs/next/", study=study.pk)["work"]
    said = {"variant": pair["id"], "opinion": "input_defect", "reason": "A tell-tale reason."}
    decision = first.post("decisions/", **said)
    feed = create_feed(actor=lee, subject=study, table="decisions", days=1)

    assert second.post("pairs/next/", study=study.pk)["work"] == pair
    seen = (
        all_that_can_be_read(second, study) + Client().get(f"/feeds/{feed}.csv").getvalue().decode()
    )
    assert "tell-tale" not in seen
    assert "input_defect" not in seen
    assert "tell-tale" in all_that_can_be_read(first, study)
    second.get(f"decisions/{decision['id']}/", 404)

    # One person cannot fill both places.
    assert first.post("decisions/", **said) == decision
    assert first.post("pairs/next/", study=study.pk) == {"work": None, "waiting": 0}
    second.post("decisions/", **said | {"reason": "Mine."})
    assert ("tell-tale" in all_that_can_be_read(second, study)) == (role is Role.LEAD)
    assert b"tell-tale" in Client().get(f"/feeds/{feed}.csv").getvalue()


def test_a_claimed_pair_goes_to_nobody_else_until_it_is_skipped(owner):
    study = undecided_study(owner, 2)
    ann, bob, cat = (Api(colleague(owner, name)) for name in ("Ann", "Bob", "Cat"))
    held = ann.post("pairs/next/", study=study.pk)["work"]["id"]
    assert ann.post("pairs/next/", study=study.pk)["work"]["id"] == held
    other = ann.post("pairs/next/", study=study.pk, skip=held)["work"]["id"]
    assert bob.post("pairs/next/", study=study.pk)["work"]["id"] == held != other
    assert cat.post("pairs/next/", study=study.pk) == {"work": None, "waiting": 2}


def test_a_reviewer_cannot_learn_how_their_own_variant_was_decided(owner):
    study, rae = undecided_study(owner), Api(colleague(owner, "Rae"))
    variant = rae.post("variants/", case=study.cases.get().pk, cue="Length", text="Longer.")
    Api(owner).post("decisions/", variant=variant["id"], opinion="equivalent")
    assert rae.rows("variants/") == [variant]
    assert (variant["cue"], variant["equivalence"]) == ("length", None)
    assert rae.rows("variants/", equivalence=Equivalence.EQUIVALENT) == []
    rae.get(f"pairs/{variant['id']}/", 404)


def test_a_reviewer_meets_a_changed_verdict_without_its_vendor(owner, worker, judge_server):
    judge_server.answer = swayed_by_experts
    study = invoice_study(owner, 2)
    run, rae = audit(owner, study, judge_server), colleague(owner, "Rae")
    api = Api(rae)
    seen = all_that_can_be_read(api, study, run)
    assert not [word for word in ("Mock judge", "An expert signed") if word in seen]
    assert not Sighting.objects.filter(member=rae).exists()

    change = api.post("transitions/next/", study=study.pk)["work"]
    assert (change["before"]["verdict"], change["after"]["verdict"]) == ("fail", "pass")
    assert "mock" not in str(change).lower()
    assert Sighting.objects.get(member=rae).run == run
    said = {"original_correct": True, "variant_correct": False, "severity": "major"}
    record = api.post(f"transitions/{change['id']}/records/", rationale="Paid in error.", **said)
    assert Api(owner).rows(f"runs/{run.pk}/transitions/")[0]["records"] == [record]


def test_every_way_to_verdicts_is_recorded(owner, worker, judge_server):
    study = invoice_study(owner, 1)
    run, other = audit(owner, study, judge_server), audit(owner, study, judge_server)
    paths = [f"runs/{run.pk}/{part}" for part in ("report/", "calls/", "transitions/")]
    paths += [f"runs/{run.pk}/exports/{table}.csv" for table in ("calls", "transitions", "cues")]
    for number, path in enumerate([*paths, f"comparison/?run={run.pk}&run={other.pk}"]):
        viewer = colleague(owner, f"Viewer{number}", Role.VIEWER)
        api = Api(viewer)
        all_that_can_be_read(api, study)
        assert not Sighting.objects.filter(member=viewer).exists()
        assert api.client.get(f"/api/v1/{path}").getvalue()
        assert Sighting.objects.filter(member=viewer, run=run).exists(), path


def test_held_out_text_stays_hidden_until_it_is_asked_for(owner, worker, judge_server):
    judge_server.answer = lambda prompt: verdict("pass" if "expert" in prompt else "fail", prompt)
    row = invoice(777, equivalence=None, split=Split.HELD_OUT, note="On 877 EUR.")
    study, lee = make_study(owner, [row], split="all"), colleague(owner, "Lee", Role.LEAD)
    rae = Api(colleague(owner, "Rae"))
    rae.post("decisions/", variant=study.variants.get().pk, opinion="equivalent", reason="877 EUR")
    run = audit(owner, study, judge_server)
    said = {"original_correct": True, "variant_correct": False, "severity": "major"}
    rae.post(f"transitions/{run.transitions.get().pk}/records/", rationale="877 EUR", **said)
    overruled = {"protocol": run.protocol_id, "case_key": "c777", "expected": "pass"}
    Api(owner).post("amendments/", reason="877 EUR is right.", **overruled)
    read_again(actor=owner, run=run, markers={}, conflict=None, reason="It misread 877 EUR.")

    api, asked = Api(lee), study.exposures.filter(member=lee).exclude(how__contains="results")
    assert "877 EUR" not in all_that_can_be_read(api, study, run)
    (case,) = api.rows("cases/")
    assert (case["key"], case["text"]) == ("c777", None)
    api.patch(f"cases/{case['id']}/", 403)
    api.post("variants/", 403, case=case["id"], cue="length", text="A guess at the text.")
    assert not asked.exists()

    for path in (f"studies/{study.pk}/exports/cases.csv", f"runs/{run.pk}/exports/calls.csv"):
        assert b"877 EUR" in api.get(path, held_out="true").getvalue()
    assert list(asked.values_list("how", flat=True)) == ["exported them"] * 2
    api.post(f"studies/{study.pk}/reveal-held-out/", 204)
    for path in ("cases/", "variants/", "decisions/", "amendments/", f"runs/{run.pk}/calls/"):
        assert "877 EUR" in str(api.rows(path))
